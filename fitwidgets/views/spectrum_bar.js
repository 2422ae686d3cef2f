// scene: {marks: Mark[], ticks, overview, spans: Span[], noise, spread, tools, caption}

import { Frame, chart, clamp, hatched, label, line, rectangle } from "./kit/chart.js";
import { fitInRow, shorten, spread, textWidth, tickLabels } from "./kit/chart.js";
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
const LIST_ROW = 18;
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
 * The word "noise", in the widest free stretch of the hatching if it fits there.
 * @param {Frame} track
 * @param {number} start
 * @param {number[]} taken
 */
function noiseLabel(track, start, taken) {
  const stops = [start, ...taken.filter((at) => at > start), 1].sort((a, b) => a - b);
  const gaps = stops.slice(1).map((at, index) => at - stops[index]);
  const widest = gaps.indexOf(Math.max(...gaps));
  const x = track.x(stops[widest] + gaps[widest] / 2);
  return (
    gaps[widest] * track.width > 60 && label(x, track.bottom - 5, "noise", "fw-middle fw-halo")
  );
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
    true: `M${x},${y - 12}l11,12l-11,12l-11,-12z`,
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
 * Each mark's name and score, with a leader down to it: side by side if they fit, else as steps.
 * @param {Mark[]} marks
 * @param {Frame} above The track's extent, at the height where the labels start.
 * @param {number} width
 */
function markLabels(marks, above, width) {
  const wishes = marks.map(({ name, detail, at, beyond }) => ({
    at: above.x(at) + beyond,
    size: Math.max(textWidth(name, 14, 600), textWidth(detail, 13)) + 12,
  }));
  if (fitInRow(wishes, width)) {
    const shapes = spread(wishes, 0, width).map((x, index) => {
      const { name, detail, at, role } = marks[index];
      return h(
        "g",
        { "data-mark": name },
        line(x, above.top + 33, above.x(at), above.top + 45, `fw-thin fw-${role}`),
        label(x, above.top + 13, name, `fw-name fw-middle fw-${role}`),
        label(x, above.top + 29, detail, "fw-tick fw-middle"),
      );
    });
    return { height: 48, shapes };
  }
  // In this order, a label runs away from the leaders that come down past it.
  const order = (/** @type {Mark} */ { at }) => (at <= 0.5 ? at : 2 - at);
  const height = marks.length * LIST_ROW + 8;
  const steps = marks.toSorted((a, b) => order(a) - order(b));
  const leaders = steps.map(({ at, role }, row) =>
    line(
      above.x(at),
      above.top + row * LIST_ROW + 3,
      above.x(at),
      above.top + height,
      `fw-thin fw-${role}`,
    ),
  );
  const names = steps.map(({ name, detail, at, role }, row) => {
    const needed = textWidth(name, 14, 600) + textWidth(` ${detail}`, 13);
    const x = clamp(above.x(at) + (at <= 0.5 ? 5 : -5 - needed), 0, width - needed);
    const parts = [
      h("tspan", { class: `fw-name fw-${role}` }, name),
      h("tspan", { class: "fw-tick" }, ` ${detail}`),
    ];
    return label(x, above.top + row * LIST_ROW + 14, parts, "fw-halo", { "data-mark": name });
  });
  return { height, shapes: [leaders, names] };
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
    rectangle(
      strip.left,
      strip.top,
      strip.x(overview.marks[1].at),
      strip.bottom,
      `fw-tint fw-${overview.marks[1].role}`,
    ),
    h("path", { d: lens, class: "fw-wash fw-constant" }),
    overview.marks.map((/** @type {Mark} */ { at, role }) =>
      rectangle(strip.x(at) - 1, 15, strip.x(at) + 1, 29, `fw-${role} fw-solid`),
    ),
    label(strip.x(0.5), 42, overview.label, "fw-name fw-middle fw-halo"),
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
    h("path", { d: `M${x(whole[0])},${y}H${x(whole[1])}${caps.join("")}`, class: "fw-thin" }),
    rectangle(from - 0.75, y - 3.5, to + 0.75, y + 3.5, `fw-${role} fw-solid`),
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
  const steps = [`  = ${words}`, `  = ${numbers}`].flatMap((step) =>
    textWidth(step, 13) > room ? step.split(/(?= \/ )/) : [step],
  );
  for (const step of steps) {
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
    name: shorten(mark.name, 190, 600),
    detail: mark.beyond < 0 ? `← ${mark.detail}` : mark.beyond ? `${mark.detail} →` : mark.detail,
  }));
  const inner = width - 2 * EDGE;
  const top = scene.overview ? 47 : 0;
  const labels = markLabels(marks, new Frame(EDGE, top, inner, 0), width);
  const track = new Frame(EDGE, top + labels.height, inner, 20);

  let y = marks.length ? track.bottom + 18 : 0;
  const spans = scene.spans.map((/** @type {Span} */ span) => {
    const lines = formulaLines(span, inner).map((parts) => label(EDGE, (y += TEXT_ROW), parts));
    y += 15;
    return h("g", {}, lines, spanShapes(track, span, y - 5));
  });
  const gained = scene.spans[0]?.part?.map((/** @type {number} */ at) => track.x(clamp(at)));

  const bar = [
    trackShapes(track, scene.noise),
    gained &&
      rectangle(gained[0], track.top, gained[1], track.bottom, `fw-tint fw-${scene.spans[0].role}`),
    scene.noise &&
      noiseLabel(track, clamp(scene.noise[0]), [...scene.spread, ...marks.map(({ at }) => at)]),
    scene.spread.map((/** @type {number} */ at, /** @type {number} */ index) =>
      h("circle", {
        cx: track.x(at),
        cy: track.y(0.1 + ((index * 0.618) % 1) * 0.8),
        r: 1.6,
        class: "fw-solid",
      }),
    ),
    tickLabels(track, scene.ticks, EDGE - 2),
    labels.shapes,
    marks.toReversed().map((mark) => pin(track, mark)),
  ];
  return [
    chart(width, y + 3, scene.summary, [
      h("g", {}, scene.overview && overviewShapes(scene.overview, width)),
      h("g", {}, marks.length > 0 && bar),
      spans,
    ]),
    footer(view, "spectrum bar", inputs(view, scene.tools)),
  ];
});
