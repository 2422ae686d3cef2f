// Frames, axes, curves and labels. Python gives positions from 0 to 1; these turn them into pixels.

import { h } from "./dom.js";

/** @typedef {[number, string][]} Ticks */

/** A rectangle of the chart, with y running upwards. */
export class Frame {
  /**
   * @param {number} left
   * @param {number} top
   * @param {number} width
   * @param {number} height
   */
  constructor(left, top, width, height) {
    this.left = left;
    this.top = top;
    this.width = width;
    this.height = height;
    this.right = left + width;
    this.bottom = top + height;
  }
  x = (/** @type {number} */ position) => this.left + position * this.width;
  y = (/** @type {number} */ position) => this.bottom - position * this.height;
  across = (/** @type {number} */ x) => clamp((x - this.left) / this.width);
  up = (/** @type {number} */ y) => clamp((this.bottom - y) / this.height);
}

/** @type {(value: number, low?: number, high?: number) => number} */
export const clamp = (value, low = 0, high = 1) => Math.max(low, Math.min(high, value));

/** @type {(x1: number, y1: number, x2: number, y2: number, kind: string) => any} */
export const line = (x1, y1, x2, y2, kind) => h("line", { x1, y1, x2, y2, class: kind });

/** @type {(x: number, y: number, words: any, kind?: string, props?: object) => any} */
export const label = (x, y, words, kind = "", props = {}) =>
  h("text", { x, y, class: kind, ...props }, words);

/** @type {(x1: number, y1: number, x2: number, y2: number, kind: string) => any} */
export const rectangle = (x1, y1, x2, y2, kind) =>
  h("rect", {
    x: Math.min(x1, x2),
    y: Math.min(y1, y2),
    width: Math.abs(x2 - x1),
    height: Math.abs(y2 - y1),
    class: kind,
  });

/**
 * A hatched rectangle: noise, or chance. Plain strokes, since a pattern would need a page-wide id.
 * @type {(left: number, top: number, right: number, bottom: number) => any}
 */
export function hatched(left, top, right, bottom) {
  const tall = bottom - top;
  let d = "";
  for (let x = right - 4; x > left - tall; x -= 7) {
    const [from, to] = [Math.max(0, left - x), Math.min(tall, right - x)];
    d += `M${x + from},${bottom - from}L${x + to},${bottom - to}`;
  }
  return [rectangle(left, top, right, bottom, "fw-shade"), h("path", { d, class: "fw-hatch" })];
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string} summary What a screen reader says in its place.
 * @param {any} shapes
 * @param {...any} above Handles and further layers.
 */
export const chart = (width, height, summary, shapes, ...above) =>
  h(
    "div",
    { key: "chart", class: "fw-chart", style: `width:${width}px;height:${height}px` },
    h("svg", { width, height, role: "img", "aria-label": summary }, shapes),
    above,
  );

/**
 * @param {Frame} frame
 * @param {string} points As `axes.polyline` writes them.
 */
export function pathOf(frame, points) {
  let [d, pen, lastX, lastY] = ["", "M", NaN, NaN];
  const draw = (/** @type {number} */ x, /** @type {number} */ y) => {
    d += `${pen}${frame.x(x).toFixed(1)},${frame.y(y).toFixed(1)}`;
    pen = "L";
  };
  for (const point of points.split(" ")) {
    const [x, y] = point.split(",").map((part) => Number(part) / 1e4);
    const inside = y === clamp(y);
    // A step across the frame's edge is cut there.
    if (inside !== (lastY === clamp(lastY)) && !Number.isNaN(y + lastY)) {
      const edge = clamp(inside ? lastY : y);
      draw(lastX + ((x - lastX) * (edge - lastY)) / (y - lastY), edge);
    }
    if (inside) draw(x, y);
    else pen = "M";
    [lastX, lastY] = [x, y];
  }
  return d;
}

/**
 * Tick labels under a line, thinned until they fit.
 * @param {Frame} frame
 * @param {Ticks} ticks
 * @param {number} [overhang] How far a label may reach past the ends of the line.
 */
export function tickLabels(frame, ticks, overhang = 60) {
  const widest = Math.max(0, ...ticks.map(([, words]) => textWidth(words, 13))) + 8;
  const gaps = ticks.slice(1).map(([at], index) => (at - ticks[index][0]) * frame.width);
  const every = Math.ceil(widest / Math.max(1, Math.min(widest, ...gaps)));
  return ticks
    .filter((_, index) => index % every === 0)
    .map(([at, words]) => {
      const inset = textWidth(words, 13) / 2 - overhang;
      const x = clamp(frame.x(at), frame.left + inset, frame.right - inset);
      return label(x, frame.bottom + 16, words, "fw-tick fw-middle");
    });
}

/**
 * A quiet grid with its tick labels and titles.
 * @param {Frame} frame
 * @param {{ticks: Ticks, title?: string, unlabelled?: boolean, drop?: number}} across `drop`
 *   lowers its labels, to clear a handle on the axis.
 * @param {{ticks: Ticks, title?: string}} up
 */
export function grid(frame, across, up) {
  const middle = frame.y(0.5);
  const foot = new Frame(frame.left, frame.bottom + (across.drop ?? 0), frame.width, 0);
  const rules = [
    ...across.ticks.map(([at]) => `M${frame.x(at)},${frame.top}V${frame.bottom}`),
    ...up.ticks.map(([at]) => `M${frame.left},${frame.y(at)}H${frame.right}`),
  ];
  return h(
    "g",
    {},
    h("path", { d: rules.join(""), class: "fw-grid" }),
    h("path", {
      d: `M${frame.left},${frame.top}V${frame.bottom}H${frame.right}`,
      class: "fw-axis",
    }),
    up.ticks.map(([at, words]) => label(frame.left - 6, frame.y(at) + 4, words, "fw-tick fw-end")),
    !across.unlabelled && tickLabels(foot, across.ticks),
    across.title &&
      !across.unlabelled &&
      label(frame.x(0.5), foot.bottom + 33, shorten(across.title, frame.width + 80), "fw-middle"),
    up.title &&
      label(0, 0, shorten(up.title, frame.height + 20), "fw-middle", {
        transform: `translate(${Math.max(12, frame.left - 50)},${middle}) rotate(-90)`,
      }),
  );
}

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @type {Map<string, number>} */
const widths = new Map();

/** @type {(words: string, size?: number, weight?: number) => number} */
export function textWidth(words, size = 14, weight = 400) {
  // Digits are all one width, so a number that changes in a drag is measured only once.
  const key = `${weight} ${size} ${words.replace(/\d/g, "0")}`;
  if (!widths.has(key)) {
    if (widths.size > 2000) widths.clear();
    ruler.font = `${weight} ${size}px system-ui, sans-serif`;
    widths.set(key, ruler.measureText(words.replace(/\d/g, "0")).width);
  }
  return widths.get(key) ?? 0;
}

/**
 * Cuts from the middle, since long names often differ only at one end.
 * @type {(words: string, room: number, weight?: number, size?: number) => string}
 */
export function shorten(words, room, weight = 400, size = 14) {
  const letters = [...words];
  let short = words;
  for (
    let kept = Math.min(letters.length, room / 4) >> 1;
    kept && textWidth(short, size, weight) > room;
    kept--
  ) {
    short = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  }
  return short;
}

/**
 * Centres for labels along a line: as near their wishes as can be, without overlapping.
 * @param {{at: number, size: number}[]} wishes
 * @param {number} low
 * @param {number} high
 * @returns {number[]}
 */
export function spread(wishes, low, high) {
  /** @type {{members: number[], size: number, pull: number, start: number}[]} */
  const runs = [];
  for (const index of [...wishes.keys()].sort((a, b) => wishes[a].at - wishes[b].at)) {
    const { at, size } = wishes[index];
    let run = { members: [index], size, pull: at - size / 2, start: 0 };
    for (;;) {
      run.start = clamp(run.pull / run.members.length, low, high - run.size);
      const before = runs.at(-1);
      if (!before || before.start + before.size <= run.start) break;
      runs.pop();
      run = {
        members: [...before.members, ...run.members],
        size: before.size + run.size,
        pull: before.pull + run.pull - before.size * run.members.length,
        start: 0,
      };
    }
    runs.push(run);
  }
  /** @type {number[]} */
  const centres = [];
  for (let { members, start } of runs) {
    for (const index of members) {
      centres[index] = start + wishes[index].size / 2;
      start += wishes[index].size;
    }
  }
  return centres;
}

/** @type {(wishes: {size: number}[], room: number) => boolean} */
export const fitInRow = (wishes, room) => wishes.reduce((sum, { size }) => sum + size, 0) <= room;
