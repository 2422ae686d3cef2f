// Panels of curves over one x axis, with one cursor through them all.
// scene: {name, x, panels: Panel[], cursor: {at, step, label, text}, tools, caption}

import { Frame, chart, clamp, grid, label, line, pathOf } from "./kit/chart.js";
import { shorten, spread, textWidth } from "./kit/chart.js";
import { h } from "./kit/dom.js";
import { footer, toolbar } from "./kit/fields.js";
import { handle } from "./kit/handle.js";
import { defineView } from "./kit/view.js";

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {string} remark
 * @property {import("./kit/chart.js").Ticks} ticks
 * @property {{name: string, role: string, points: string, at: number, text: string}[]} curves
 * @property {{x: number, y: number, role: string}[]} peaks
 * @property {boolean} [wide] It takes a row of its own.
 */

const NARROWEST_PANEL = 250;
const ABOVE = 44;
const BELOW = 52;

/**
 * @param {Panel[]} panels
 * @param {number} width
 */
function layOut(panels, width) {
  const small = panels.filter(({ wide }) => !wide).length;
  const fits = clamp(Math.floor(width / NARROWEST_PANEL), 1, small);
  const columns = Math.ceil(small / Math.ceil(small / fits));
  let [column, top] = [0, 0];
  return panels.map(({ wide }) => {
    const across = wide ? 1 : columns;
    const tall = wide ? 210 : small < panels.length ? 100 : across === 1 ? 140 : 190;
    const frame = new Frame((column * width) / across + 54, top + ABOVE, width / across - 76, tall);
    column = (column + 1) % across;
    if (!column) top = frame.bottom + BELOW;
    return frame;
  });
}

/**
 * Each curve's name and value, beside the cursor.
 * @param {Frame} frame
 * @param {Panel["curves"]} curves
 * @param {number} x
 */
function readings(frame, curves, x) {
  const words = curves.map(({ name, text }) => `${name} ${text}`.trim());
  const widest = Math.max(...words.map((each) => textWidth(each, 14, 600)));
  const toLeft = x + 10 + widest > frame.right + 20;
  const anchor = toLeft ? Math.max(x - 10, frame.left + widest - 10) : x + 10;
  const wishes = curves.map(({ at }) => ({ at: frame.y(clamp(at)) + 11, size: 16 }));
  const heights = spread(wishes, frame.top, frame.bottom - 8);
  return curves.map(({ name, role, at }, index) => [
    at === clamp(at) &&
      h("circle", { cx: x, cy: frame.y(at), r: 4.5, class: `fw-solid fw-${role}` }),
    label(
      anchor,
      heights[index] + 5,
      words[index],
      `fw-name fw-halo fw-${role}${toLeft ? " fw-end" : ""}`,
      {
        "data-readout": name,
      },
    ),
  ]);
}

export default defineView("curves", (view) => {
  const { scene, width } = view;
  const { cursor } = scene;
  const at = view.latest("cursor")?.at ?? cursor.at;
  const frames = layOut(scene.panels, width);
  const shapes = scene.panels.map((/** @type {Panel} */ panel, /** @type {number} */ index) => {
    const frame = frames[index];
    const [left, room] = [frame.left - 48, frame.width + 66];
    return h(
      "g",
      { "data-panel": panel.title },
      label(left, frame.top - 29, shorten(panel.title, room, 600), "fw-name"),
      label(left, frame.top - 13, panel.remark, "fw-tick"),
      grid(frame, { ...scene.x, drop: 9 }, panel),
      panel.curves.map(({ points, role }) =>
        h("path", { d: pathOf(frame, points), class: `fw-stroke fw-${role}` }),
      ),
      panel.peaks.map(({ x, y, role }) =>
        h("path", {
          d: `M${frame.x(x)},${frame.y(y) - 7}l7,7l-7,7l-7,-7z`,
          class: `fw-hollow fw-${role}`,
        }),
      ),
      line(frame.x(at), frame.top, frame.x(at), frame.bottom, "fw-thin fw-mine"),
      readings(frame, panel.curves, frame.x(cursor.at)),
    );
  });
  const handles = frames.map((frame, index) =>
    h(
      "div",
      {},
      handle(view, {
        key: "cursor",
        do: "cursor",
        label: index ? `${cursor.label}, in ${scene.panels[index].title}` : cursor.label,
        text: cursor.text,
        now: at,
        x: frame.x(at),
        y: frame.bottom,
        kind: "fw-mine fw-horizontal",
        surface: frame,
        at: (x) => ({ at: frame.across(x) }),
        nudged: (right, up) => ({ at: clamp(at + (right + up) * cursor.step) }),
        props: { tabindex: index ? -1 : 0 },
      }),
    ),
  );
  return [
    toolbar(view, scene.tools),
    chart(width, frames[frames.length - 1].bottom + BELOW - 4, scene.summary, shapes, handles),
    footer(view, scene.name),
  ];
});
