// Panels of curves over one x axis, with one cursor through them all.
// scene: {name, x, panels: Panel[], cursor: {at, step, label, text}, tools, caption}

import { Frame, chart, clamp, grid, label, line, pathOf } from "./kit/chart.js";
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
const READING = 17;

/**
 * @param {Panel[]} panels
 * @param {number} width
 */
function layOut(panels, width) {
  const small = panels.filter(({ wide }) => !wide).length;
  const fits = clamp(Math.floor(width / NARROWEST_PANEL), 1, small);
  const columns = Math.ceil(small / Math.ceil(small / fits));
  let [column, top] = [0, 0];
  return panels.map((panel) => {
    const { wide } = panel;
    const across = wide ? 1 : columns;
    const tall = wide ? 210 : small < panels.length ? 100 : across === 1 ? 140 : 190;
    const frame = new Frame((column * width) / across + 54, top + ABOVE, width / across - 80, tall);
    column = (column + 1) % across;
    if (!column) top = frame.bottom + depthBelow(panel);
    return frame;
  });
}

/**
 * Each curve's dashes, name and value at the cursor. On the curves, they would hide one another.
 * @param {Frame} frame
 * @param {Panel["curves"]} curves
 */
function readings(frame, curves) {
  const [left, right] = [frame.left, Math.min(frame.right, frame.left + 230)];
  return curves.map(({ name, role, text }, index) => {
    const y = frame.bottom + BELOW + 10 + index * READING;
    return [
      line(left - 40, y - 5, left - 8, y - 5, `fw-stroke fw-${role}`),
      label(left, y, name, `fw-name fw-${role}`),
      label(right, y, text, "fw-name fw-end", { "data-readout": name }),
    ];
  });
}

/** @param {Panel} panel */
const depthBelow = ({ curves }) => BELOW + (curves[0].name ? curves.length * READING + 4 : 0);

export default defineView("curves", (view) => {
  const { scene, width } = view;
  const { cursor } = scene;
  const at = view.latest("cursor")?.at ?? cursor.at;
  const frames = layOut(scene.panels, width);
  const shapes = scene.panels.map((/** @type {Panel} */ panel, /** @type {number} */ index) => {
    const frame = frames[index];
    const left = frame.left - 48;
    const [first] = panel.curves;
    const alone = !first.name;
    return h(
      "g",
      { "data-panel": panel.title },
      label(
        left,
        frame.top - 29,
        [
          panel.title,
          alone && h("tspan", { class: "fw-mine fw-large", dx: 8, "data-readout": "" }, first.text),
        ],
        "fw-name",
      ),
      label(left, frame.top - 13, panel.remark, "fw-tick"),
      grid(frame, { ...scene.x, drop: 9 }, { ticks: panel.ticks }),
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
      panel.curves.map(
        ({ at: up, role }) =>
          up === clamp(up) &&
          h("circle", {
            cx: frame.x(cursor.at),
            cy: frame.y(up),
            r: 4.5,
            class: `fw-solid fw-${alone ? "mine" : role}`,
          }),
      ),
      !alone && readings(frame, panel.curves),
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
    chart(
      width,
      frames[frames.length - 1].bottom + depthBelow(scene.panels[0]) - 4,
      scene.summary,
      shapes,
      handles,
    ),
    footer(view, scene.name),
  ];
});
