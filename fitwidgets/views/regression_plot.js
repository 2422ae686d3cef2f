// Everything around the bqplot figure, which lies between this view's two SVG layers.
// scene: {height, x, y, panel, line, labels, residuals, points, numbers, tools, caption}

import { Frame, chart, clamp, grid, label, line, shorten, spread } from "./kit/chart.js";
import { h } from "./kit/dom.js";
import { box, inputs, readouts, toolbar } from "./kit/fields.js";
import { handle, pointerInChart } from "./kit/handle.js";
import { saveButtons } from "./kit/save.js";
import { defineView } from "./kit/view.js";

/** @typedef {import("./kit/view.js").View} View */

const STEP = 0.01;

/**
 * @param {Frame} frame
 * @param {{style: string, role: string, marks: number[][]}} residuals
 */
function residualShapes(frame, { style, role, marks }) {
  const outlines = marks.map(([across, point, model]) => {
    const [x, from, to] = [frame.x(across), frame.y(point), frame.y(clamp(model))];
    if (style === "sticks") return `M${x},${from}V${to}`;
    const side = Math.abs(point - model) * frame.height;
    const far = clamp(x + (across > 0.5 ? -side : side), frame.left, frame.right);
    return `M${x},${Math.min(from, to)}H${far}V${Math.max(from, to)}H${x}z`;
  });
  const kind = style === "sticks" ? "fw-thin" : "fw-wash";
  return outlines.map((d) => h("path", { d, class: `${kind} fw-${role}` }));
}

/**
 * @param {View} view
 * @param {Frame} frame
 */
function myLine(view, frame) {
  /** @type {{x: number, y: number, field: any}[]} */
  const ends = view.scene.line.map((/** @type {any} */ end, /** @type {number} */ index) => ({
    ...end,
    y: view.latest(`end ${index}`)?.y ?? end.y,
  }));
  const [left, right] = ends.map(({ x, y }) => [frame.x(x), frame.y(y)]);
  return {
    shape: line(left[0], left[1], right[0], right[1], "fw-stroke fw-mine"),
    handles: ends.map(({ x, y, field }, end) =>
      handle(view, {
        key: `end ${end}`,
        do: "move_end",
        label: `My line, ${field.label.toLowerCase()}`,
        text: field.value,
        now: y,
        x: frame.x(x),
        y: frame.y(y),
        kind: "fw-mine fw-vertical",
        at: (_, pixel) => ({ end, y: frame.up(pixel) }),
        nudged: (right, up) => ({ end, y: clamp(y + (right + up) * STEP) }),
      }),
    ),
    boxes: inputs(
      view,
      ends.map(({ field }) => field),
    ),
  };
}

/**
 * One point at a time is chosen: it alone is a tab stop, and the boxes below show it.
 * @param {View} view
 * @param {Frame} frame
 */
function pointEditor(view, frame) {
  /** @type {{x: number, y: number, typed: Record<string, string>}[]} */
  const points = view.scene.points;
  const chosen = Math.min(view.local.chosen ?? 0, points.length - 1);
  const choose = (/** @type {number} */ index) => {
    view.local.chosen = index;
    view.redraw();
  };
  const add = (/** @type {number} */ x, /** @type {number} */ y) => {
    view.local.chosen = points.length;
    view.act({ do: "add_point", with: { x, y } });
  };
  const remove = (/** @type {number} */ index) => view.act({ do: "remove_point", with: { index } });
  const handles = points.map((point, index) => {
    const { x, y } = view.latest(`point ${index}`) ?? point;
    return handle(view, {
      key: `point ${index}`,
      do: "move_point",
      label: `Point ${index + 1}`,
      text: `x ${point.typed.x}, y ${point.typed.y}`,
      now: y,
      x: frame.x(x),
      y: frame.y(y),
      size: [32, 32],
      kind: index === chosen ? "fw-point fw-chosen" : "fw-point",
      at: (across, up) => ({ index, x: frame.across(across), y: frame.up(up) }),
      nudged: (right, up) => ({ index, x: clamp(x + right * STEP), y: clamp(y + up * STEP) }),
      props: {
        tabindex: index === chosen ? 0 : -1,
        onfocus: () => index !== chosen && choose(index),
        ondblclick: () => remove(index),
        onkeydown: (/** @type {KeyboardEvent} */ event) =>
          ["Delete", "Backspace"].includes(event.key) && remove(index),
      },
    });
  });
  const surface = h("div", {
    key: "surface",
    class: "fw-surface",
    style: `left:${frame.left}px;top:${frame.top}px;width:${frame.width}px;height:${frame.height}px;touch-action:auto`,
    onclick(/** @type {MouseEvent} */ event) {
      const [x, y] = pointerInChart(event);
      add(frame.across(x), frame.up(y));
    },
  });
  const onchange = (/** @type {any} */ event) => choose(Number(event.target.value));
  const boxes = [
    h(
      "label",
      { key: "which" },
      "Point",
      h(
        "select",
        { value: chosen, "aria-label": "Point to edit", onchange },
        points.map((_, index) => h("option", { value: index }, `${index + 1}`)),
      ),
    ),
    ["x", "y"].map((name) => {
      const field = {
        do: "type_point",
        with: { index: chosen, name },
        value: points[chosen].typed[name],
      };
      return h("label", { key: name }, name, box(view, field, { "aria-label": `Point's ${name}` }));
    }),
    h("button", { type: "button", onclick: () => remove(chosen) }, "Remove"),
    h("button", { type: "button", onclick: () => add(0.5, 0.5) }, "Add point"),
  ];
  return { handles: [surface, handles], boxes };
}

/**
 * The style sheet places the bqplot figure, so it has the last word on the margins.
 * @param {View} view
 * @returns {Record<string, number>}
 */
function margins(view) {
  if (view.local.measuredAt !== view.width) {
    const style = getComputedStyle(view.root);
    const sides = ["top", "right", "bottom", "left"];
    view.local.measuredAt = view.width;
    view.local.margins = Object.fromEntries(
      sides.map((side) => [side, parseFloat(style.getPropertyValue(`--fw-${side}`)) || 0]),
    );
  }
  return view.local.margins;
}

/**
 * Names at the right-hand ends of the curves: in the margin, or without one just under the ends.
 * @param {Frame} frame
 * @param {{name: string, role: string, at: number}[]} ends
 * @param {number} room
 */
function endLabels(frame, ends, room) {
  const inside = room < 40;
  const wishes = ends.map(({ at }) => ({ at: frame.y(clamp(at)) + (inside ? 20 : 0), size: 16 }));
  const top = inside ? Math.min(...wishes.map(({ at }) => at)) - 8 : frame.top - 6;
  return spread(wishes, top, frame.bottom + (inside ? 0 : 6)).map((y, index) => {
    const { name, role } = ends[index];
    return inside
      ? label(frame.right, y + 5, name, `fw-name fw-end fw-halo fw-${role}`)
      : label(frame.right + 6, y + 5, shorten(name, room - 6, 600), `fw-name fw-${role}`);
  });
}

export default defineView("regression", (view) => {
  const { scene, width } = view;
  const { height } = scene;
  const margin = margins(view);
  const figure = new Frame(
    margin.left,
    margin.top,
    width - margin.left - margin.right,
    height - margin.top - margin.bottom,
  );
  const frameOf = (/** @type {number[]} */ [bottom, top]) =>
    new Frame(figure.left, figure.y(top), figure.width, (top - bottom) * figure.height);
  const frame = frameOf(scene.y.band);
  const panel = scene.panel && frameOf(scene.panel.band);
  const mine = scene.line && myLine(view, frame);
  const editor = scene.points && pointEditor(view, frame);
  const below = [
    grid(frame, { ...scene.x, unlabelled: Boolean(panel) }, scene.y),
    panel && grid(panel, scene.x, scene.panel),
    panel &&
      line(
        panel.left,
        panel.y(0.5),
        panel.right,
        panel.y(0.5),
        `fw-stroke fw-${scene.residuals.role}`,
      ),
    residualShapes(frame, scene.residuals),
  ];
  const above = [mine?.shape, endLabels(frame, scene.labels, margin.right)];
  return [
    chart(
      width,
      height,
      `Scatter plot: ${scene.summary}`,
      below,
      h("svg", { key: "top", class: "fw-top", width, height, "aria-hidden": "true" }, above),
      editor?.handles,
      mine?.handles,
    ),
    h(
      "div",
      { key: "numbers", class: "fw-numbers" },
      scene.numbers.map((/** @type {any} */ { name, role, readouts: numbers }) =>
        h(
          "div",
          { "data-model": name },
          h("span", { class: `fw-name fw-${role}` }, name),
          readouts(numbers),
        ),
      ),
      h("p", { class: "fw-caption" }, scene.caption),
    ),
    toolbar(view, scene.tools, saveButtons(view, "regression plot")),
    h("div", { key: "typed", class: "fw-tools" }, mine?.boxes, editor?.boxes),
  ];
});
