// scene: {marks: Mark[], ticks, overview, spans: Span[], noise, spread, tools, caption}

import { Frame, chart, clamp, hatched, label, line, rectangle } from "./kit/chart.js";
import { shorten, spreadInRows, textWidth, tickLabels } from "./kit/chart.js";
import { h } from "./kit/dom.js";
import { footer, inputs } from "./kit/fields.js";
import { defineView } from "./kit/view.js";

/** @typedef {{name: string, detail: string, role: string, at: number, beyond: number}} Mark */
/**
 * @typedef {object} Span
 * @property {string} name
 * @property {string} words
 * @property {string} numbers
 * @property {string} result
 * @property {string} role
 * @property {number[] | null} part
 * @property {number[] | null} whole
 */

const EDGE = 14;
const LABEL_ROW = 36;
const TEXT_ROW = 19;

/**
 * @param {Frame} track
 * @param {number[] | null} noise
 */
function trackShapes(track, noise) {
  const start = noise ? track.x(clamp(noise[0])) : track.right;
  return [
    rectangle(track.left, track.top, track.right, track.bottom, "fw-well"),
    start < track.right && hatched(start, track.top, track.right, track.bottom),
  ];
}

/**
 * A mark's shape tells its role, as well as its colour does.
 * @param {Frame} track
 * @param {Mark} mark
 */
function pin(track, { at, role, beyond }) {
  const [x, y, r] = [track.x(at), track.y(0.5), track.height / 2 - 2];
  const kind = `fw-${role} ${role.includes("fresh") ? "fw-hollow" : "fw-solid"}`;
  if (beyond)
    return h("path", { d: `M${x},${y - r}l${beyond * 11},${r}L${x},${y + r}z`, class: kind });
  const shapes = {
    true: `M${x},${y - r - 1}l${r},${r + 1}l${-r},${r + 1}l${-r},${-r - 1}z`,
    mine: `M${x - r},${y - r}h${2 * r}L${x},${y + r}z`,
    other: `M${x - 5},${y - 5}h10v10h-10z`,
  };
  return [
    rectangle(x - 1, track.top - 3, x + 1, track.bottom + 3, `fw-${role} fw-solid`),
    role in shapes && h("path", { d: shapes[/** @type {keyof shapes} */ (role)], class: kind }),
    role.startsWith("model") && h("circle", { cx: x, cy: y, r, class: kind }),
  ];
}

/**
 * The whole bar, small, when only a part of it is shown below.
 * @param {any} overview
 * @param {number} width
 */
function overviewShapes(overview, width) {
  const strip = new Frame(EDGE, 18, width - 2 * EDGE, 8);
  const [from, to] = overview.window.map(strip.x);
  const lens = `M${from},${strip.bottom + 3}H${to}L${strip.right},44H${strip.left}z`;
  return [
    label(strip.left - 2, 11, "whole bar: constant", "fw-tick"),
    label(strip.right + 2, 11, overview.marks.at(-1).name, "fw-tick fw-end"),
    trackShapes(strip, overview.noise),
    h("path", { d: lens, class: "fw-shade" }),
    overview.marks.map((/** @type {Mark} */ { at, role }) =>
      rectangle(strip.x(at) - 1, 15, strip.x(at) + 1, 29, `fw-${role} fw-solid`),
    ),
    label(strip.x(0.5), 42, overview.label, "fw-tick fw-middle fw-halo"),
  ];
}

/**
 * The part (thick) against the whole it is divided by (thin). An open end runs on out of view.
 * @param {Frame} track
 * @param {Span} span
 * @param {number} y
 */
function spanShapes(track, { part, whole, role }, y) {
  if (!part || !whole) return [];
  const x = (/** @type {number} */ at) => track.x(clamp(at));
  const caps = whole.map((at) =>
    at === clamp(at)
      ? `M${x(at)},${y - 7}v14`
      : `M${x(at)},${y - 5}l${at > 1 ? 7 : -7},5L${x(at)},${y + 5}`,
  );
  const [from, to] = [Math.min(...part.map(x)), Math.max(...part.map(x))];
  return [
    rectangle(from - 0.75, y - 4, to + 0.75, y + 4, `fw-${role} fw-solid`),
    h("path", { d: `M${x(whole[0])},${y}H${x(whole[1])}${caps.join("")}`, class: "fw-thin" }),
  ];
}

/**
 * A formula on as few lines as fit: the score first, then how it comes about.
 * @param {Span} span
 * @param {number} room
 */
function formulaLines({ name, words, numbers, result, role }, room) {
  const lead = [
    h("tspan", { class: `fw-name fw-large fw-${role}` }, `${name} `),
    h("tspan", { class: "fw-name fw-large", "data-readout": name }, result),
  ];
  const lines = [{ parts: lead, used: textWidth(`${name} ${result}`, 15, 600) }];
  for (const step of [`  = ${words}`, `  = ${numbers}`]) {
    const needed = textWidth(step, 13);
    if (lines[lines.length - 1].used + needed > room) lines.push({ parts: [], used: 0 });
    const last = lines[lines.length - 1];
    last.parts.push(h("tspan", { class: "fw-tick" }, step));
    last.used += needed;
  }
  return lines.map(({ parts }) => parts);
}

export default defineView("spectrum", (view) => {
  const { scene, width } = view;
  /** @type {Mark[]} */
  const marks = scene.marks.map((/** @type {Mark} */ mark) => ({
    ...mark,
    name: shorten(mark.name, 150, 600),
    detail: mark.beyond < 0 ? `← ${mark.detail}` : mark.beyond ? `${mark.detail} →` : mark.detail,
  }));
  const inner = width - 2 * EDGE;
  const places = spreadInRows(
    marks.map(({ name, detail, at, beyond }) => ({
      at: EDGE + at * inner + beyond,
      size: Math.max(textWidth(name, 14, 600), textWidth(detail, 13)) + 12,
    })),
    width,
  );
  const rows = Math.max(0, ...places.map(({ row }) => row + 1));
  const top = scene.overview ? 46 : 0;
  const track = new Frame(EDGE, top + rows * LABEL_ROW + 12, inner, 20);
  const labelTop = (/** @type {number} */ index) => top + places[index].row * LABEL_ROW;

  let y = marks.length ? track.bottom + 18 : 0;
  const spans = scene.spans.map((/** @type {Span} */ span) => {
    const lines = formulaLines(span, inner).map((parts) => label(EDGE, (y += TEXT_ROW), parts));
    y += 13;
    return h("g", {}, lines, spanShapes(track, span, y - 3));
  });
  const gained = scene.spans[0]?.part?.map((/** @type {number} */ at) => track.x(clamp(at)));
  const noiseStart = scene.noise ? track.x(clamp(scene.noise[0])) : track.right;

  const bar = [
    trackShapes(track, scene.noise),
    gained &&
      rectangle(gained[0], track.top, gained[1], track.bottom, `fw-tint fw-${scene.spans[0].role}`),
    track.right - noiseStart > 70 &&
      label(track.right - 12, track.bottom - 5, "noise", "fw-end fw-halo"),
    scene.spread.map((/** @type {number} */ at, /** @type {number} */ index) =>
      h("circle", {
        cx: track.x(at),
        cy: track.y(0.1 + ((index * 0.618) % 1) * 0.8),
        r: 1.6,
        class: "fw-solid",
      }),
    ),
    tickLabels(track, scene.ticks, EDGE),
    marks.map(({ at, role }, index) =>
      line(places[index].x, labelTop(index) + 33, track.x(at), track.top - 3, `fw-thin fw-${role}`),
    ),
    marks.toReversed().map((mark) => pin(track, mark)),
    marks.map(({ name, detail, role }, index) =>
      h(
        "g",
        { "data-mark": name },
        label(places[index].x, labelTop(index) + 13, name, `fw-name fw-middle fw-halo fw-${role}`),
        label(places[index].x, labelTop(index) + 29, detail, "fw-tick fw-middle fw-halo"),
      ),
    ),
  ];
  return [
    chart(width, y + 5, scene.summary, [
      h("g", {}, scene.overview && overviewShapes(scene.overview, width)),
      h("g", {}, marks.length > 0 && bar),
      spans,
    ]),
    footer(view, "spectrum bar", inputs(view, scene.tools)),
  ];
});
