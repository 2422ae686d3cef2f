// Python gives positions from 0 to 1; these turn them into pixels and paths.

const GAP = -32768;

/** @type {(value: number, low?: number, high?: number) => number} */
export const clamp = (value, low = 0, high = 1) => Math.max(low, Math.min(high, value));

/** A rectangle of a chart, with y running upwards. */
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
    this.width = Math.max(width, 1);
    this.height = Math.max(height, 1);
    this.right = left + this.width;
    this.bottom = top + this.height;
  }
  x = (/** @type {number} */ position) => this.left + position * this.width;
  y = (/** @type {number} */ position) => this.bottom - position * this.height;
  across = (/** @type {number} */ x) => clamp((x - this.left) / this.width);
  up = (/** @type {number} */ y) => clamp((this.bottom - y) / this.height);
}

/**
 * The classes that give a mark its colour and its dashes.
 * @param {{role?: string, variant?: number}} mark
 */
export const lookOf = ({ role, variant }) =>
  role ? `fw-${role}${variant ? ` fw-variant-${((variant - 1) % 5) + 1}` : ""}` : "";

/**
 * Slanting strokes that fill a rectangle. A pattern would need an id that is unique in the page.
 * @type {(left: number, top: number, right: number, bottom: number) => string}
 */
export function hatching(left, top, right, bottom) {
  const tall = bottom - top;
  let d = "";
  for (let x = right - 4; x > left - tall; x -= 7) {
    const [from, to] = [Math.max(0, left - x), Math.min(tall, right - x)];
    d += `M${x + from},${bottom - from}L${x + to},${bottom - to}`;
  }
  return d;
}

/**
 * A shape's paths, in the pixels of a frame of this size. Squares get one each, so that overlaps show.
 * @param {import("./scene").Shape} shape
 * @param {number} width
 * @param {number} height
 */
export function pathsOf({ style, points }, width, height) {
  const text = atob(points);
  const number = (/** @type {number} */ at) =>
    ((text.charCodeAt(at) | (text.charCodeAt(at + 1) << 8)) << 16) >> 16;
  const paths = [];
  let [d, pen, lastX, lastY] = ["", "M", 0, 0];
  for (let at = 0; at < text.length; at += 4) {
    const [across, up] = [number(at), number(at + 2)];
    if (across === GAP || up === GAP) {
      pen = "M";
      continue;
    }
    const x = Math.round((across * width) / 1e3) / 10;
    const y = Math.round(((1e4 - up) * height) / 1e3) / 10;
    const second = at % 8 > 0;
    if (style === "dots") d += `M${x},${y}h0`;
    else if (style === "sticks") d += `${second ? "L" : "M"}${x},${y}`;
    else if (style === "squares") {
      const side = Math.abs(y - lastY) * (x > width / 2 ? -1 : 1);
      if (second) paths.push(`M${x},${y}h${side}V${lastY}H${x}z`);
    } else if (style === "hatch") {
      if (second) d += hatching(lastX, Math.min(y, lastY), x, Math.max(y, lastY));
    } else d += `${pen}${x},${y}`;
    [pen, lastX, lastY] = ["L", x, y];
  }
  return style === "squares" ? paths : [style === "wash" ? `${d}z` : d];
}
