// scene: {verdict, rows: Row[], opened, tools, caption}

import { Frame, chart, hatched, label, rectangle, shorten } from "./kit/chart.js";
import { h } from "./kit/dom.js";
import { footer, inputs } from "./kit/fields.js";
import { defineView } from "./kit/view.js";

/**
 * @typedef {object} Row
 * @property {number} place
 * @property {string} name
 * @property {string} status
 * @property {string} remark
 * @property {boolean} suggested
 * @property {number[]} lengths Of chance and of raw.
 * @property {boolean} beyond Raw is off the scale.
 * @property {string[]} scores
 * @property {boolean} open
 */

const HEADINGS = ["score", "raw", "chance"];
const HEAD = 20;

export default defineView("board", (view) => {
  const { scene, width } = view;
  const narrow = width < 640;
  const [tall, column] = narrow ? [70, 92] : [38, 76];
  const columnX = (/** @type {number} */ index) => width - 8 - (2 - index) * column;
  const nameRoom = narrow ? width - 16 : Math.min(430, width * 0.42);
  const asked = view.latest("open")?.place;
  /** @type {Row[]} */
  const rows = scene.rows.map((/** @type {Row} */ row) => ({
    ...row,
    open: asked === undefined ? row.open : row.place === asked,
  }));
  const shapes = rows.map((row, index) => {
    const top = HEAD + index * tall;
    const bar = narrow
      ? new Frame(8, top + 56, width - 28, 9)
      : new Frame(nameRoom + 16, top + 11, width - nameRoom - 3 * column - 44, 16);
    const [chance, raw] = row.lengths.map(bar.x);
    const role = row.suggested ? "fw-model" : "fw-constant";
    const remark = `${row.suggested ? "✓ " : ""}${row.status} · ${row.remark}`;
    return h(
      "g",
      {},
      row.open && rectangle(0, top, width, top + tall, "fw-well"),
      label(
        8,
        top + 16,
        shorten(row.name, nameRoom, 600),
        row.suggested ? "fw-name fw-model" : "fw-name",
      ),
      label(8, top + 32, shorten(remark, nameRoom, 400, 13), "fw-tick"),
      hatched(bar.left, bar.top, chance, bar.bottom),
      raw > chance && rectangle(chance, bar.top, raw, bar.bottom, `fw-solid ${role}`),
      row.beyond &&
        h("path", {
          d: `M${bar.right + 2},${bar.top}l9,${bar.height / 2}l-9,${bar.height / 2}z`,
          class: `fw-solid ${role}`,
        }),
      row.scores.map((score, at) =>
        label(
          columnX(at),
          top + (narrow ? 49 : 24),
          score,
          at ? "fw-tick fw-end" : "fw-name fw-end",
        ),
      ),
    );
  });
  const buttons = rows.map(({ place, name, status, remark, scores, open }, index) =>
    h("button", {
      key: place,
      type: "button",
      class: "fw-row",
      style: `top:${HEAD + index * tall}px;height:${tall}px`,
      "aria-label": [
        name,
        ...HEADINGS.map((what, at) => `${what} ${scores[at]}`),
        status,
        remark,
      ].join(", "),
      "aria-pressed": String(open),
      onclick: () => view.act({ do: "open", with: { place }, key: "open" }),
    }),
  );
  const headings = HEADINGS.map((what, at) => label(columnX(at), 13, what, "fw-tick fw-end"));
  return [
    h("p", { key: "verdict", class: "fw-verdict" }, scene.verdict),
    chart(width, HEAD + rows.length * tall, "Groupings, best first", [headings, shapes], buttons),
    footer(view, "ranking", inputs(view, scene.tools)),
    h(
      "p",
      { key: "opened", class: "fw-verdict" },
      scene.opened && [h("b", {}, "Open: "), scene.opened],
    ),
  ];
});
