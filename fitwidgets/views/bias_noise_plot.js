// scene: {noise: {length, text}, rows: Row[], formulas, caption}

import { Frame, chart, hatched, label, line, rectangle, textWidth } from "./kit/chart.js";
import { h } from "./kit/dom.js";
import { footer } from "./kit/fields.js";
import { defineView } from "./kit/view.js";

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} role
 * @property {number} length
 * @property {string} bias
 * @property {string} sample
 * @property {string} fresh
 */

const ROW = 44;
const COLUMN = 78;

/**
 * @param {string[][]} pieces
 * @param {number} room
 */
function wrapped(pieces, room) {
  /** @type {any[][]} */
  const lines = [[]];
  let used = 0;
  for (const [words, style] of pieces) {
    const needed = textWidth(words, 14, style === "name" ? 600 : 400);
    if (used && used + needed > room) [lines[lines.length], used] = [[], 0];
    lines[lines.length - 1].push(h("tspan", { class: style && `fw-${style}` }, words));
    used += needed;
  }
  return lines;
}

export default defineView("bias", (view) => {
  const { scene, width } = view;
  const frame = new Frame(4, 36, width - 2 * COLUMN - 12, scene.rows.length * ROW);
  const noiseEnd = frame.x(scene.noise.length);
  const columns = { sample: width - COLUMN - 4, fresh: width - 4 };
  const rows = scene.rows.map((/** @type {Row} */ row, /** @type {number} */ index) => {
    const top = frame.top + index * ROW + 20;
    return h(
      "g",
      { "data-model": row.name },
      hatched(frame.left, top, noiseEnd, top + 18),
      rectangle(
        noiseEnd,
        top,
        noiseEnd + row.length * frame.width,
        top + 18,
        `fw-solid fw-${row.role}`,
      ),
      label(frame.left, top - 5, [
        h("tspan", { class: `fw-name fw-${row.role}` }, row.name),
        h("tspan", { class: "fw-tick" }, `  ${row.bias}`),
      ]),
      line(noiseEnd, top - 1, noiseEnd, top + 19, "fw-thin"),
      label(columns.sample, top + 14, row.sample, "fw-name fw-end", { "data-readout": "sample" }),
      label(columns.fresh, top + 14, row.fresh, "fw-name fw-end", { "data-readout": "fresh" }),
    );
  });
  let y = frame.bottom + 2;
  const formulas = scene.formulas.map((/** @type {string[][]} */ pieces) =>
    wrapped(pieces, width - 8).map((parts) => label(frame.left, (y += 21), parts)),
  );
  const heading = [
    label(frame.left, 13, "Loss on fresh data", "fw-name"),
    hatched(frame.left, 20, frame.left + 18, 32),
    label(frame.left + 24, 31, scene.noise.text, "fw-tick"),
    Object.entries(columns).map(([name, x]) => [
      label(x, 13, "R²", "fw-name fw-end"),
      label(x, 31, name, "fw-tick fw-end"),
    ]),
  ];
  return [
    chart(width, y + 8, scene.summary, [heading, rows, formulas]),
    footer(view, "bias and noise"),
  ];
});
