// scene: {contours, thumbnails, levels, x, y, marker: {x, y, steps, text, score}, tools, caption}

import { Frame, chart, clamp, grid, label, line, pathOf, rectangle } from "./kit/chart.js";
import { h } from "./kit/dom.js";
import { footer, inputs } from "./kit/fields.js";
import { handle } from "./kit/handle.js";
import { defineView } from "./kit/view.js";

const LARGEST_SIDE = 300;
const THUMBNAIL = 100;

/**
 * Bands are stacked washes of one colour, so the key stacks them in the same way.
 * @param {Frame} frame
 * @param {string[]} levels
 */
function key(frame, levels) {
  const [left, right] = [frame.right + 18, frame.right + 34];
  const y = (/** @type {number} */ index) => frame.y(index / (levels.length - 1));
  return [
    label(left - 8, frame.top - 12, "pseudo-R²", "fw-tick"),
    levels
      .slice(1, -1)
      .map((_, index) => rectangle(left, frame.top, right, y(index + 1), "fw-band fw-model")),
    rectangle(left, frame.top, right, frame.bottom, "fw-axis"),
    levels.map((level, index) => label(right + 5, y(index) + 4, level, "fw-tick")),
  ];
}

/**
 * Each contour's corner above the diagonal, and the same turned half a circle.
 * @param {Frame} frame
 * @param {string[]} contours
 */
function bands(frame, contours) {
  const turned = new Frame(frame.right, frame.bottom, -frame.width, -frame.height);
  return contours.map((points) =>
    h("path", {
      d: `${pathOf(frame, points)}H${frame.left}z${pathOf(turned, points)}H${frame.right}z`,
      class: "fw-band fw-model",
    }),
  );
}

/**
 * Small maps of other compositions, each a button. They never change, so they are drawn once.
 * @param {import("./kit/view.js").View} view
 */
function thumbnails(view) {
  const frame = new Frame(0, 0, THUMBNAIL, THUMBNAIL);
  return (view.local.thumbnails ??= view.scene.thumbnails.map(
    (/** @type {any} */ { name, stop, contours }) =>
      h(
        "button",
        {
          type: "button",
          "aria-label": `Composition ${name}`,
          onclick: () => view.act({ do: "share", with: { stop } }),
        },
        h(
          "svg",
          { viewBox: `0 0 ${THUMBNAIL} ${THUMBNAIL}`, "aria-hidden": "true" },
          bands(frame, contours),
        ),
        name,
      ),
  ));
}

export default defineView("map", (view) => {
  const { scene } = view;
  const side = clamp(view.width - 66 - 84, 100, LARGEST_SIDE);
  const frame = new Frame(66, 26, side, side);
  const { x, y } = view.latest("marker") ?? scene.marker;
  const shapes = [
    grid(frame, scene.x, scene.y),
    bands(frame, scene.contours),
    line(frame.left, frame.bottom, frame.right, frame.top, "fw-stroke fw-constant"),
    key(frame, scene.levels),
    h("circle", { cx: frame.x(x), cy: frame.y(y), r: 6, class: "fw-hollow fw-mine" }),
    label(
      frame.x(x) + (x > 0.7 ? -15 : 15),
      frame.y(y) + (y > 0.9 ? 20 : -9),
      scene.marker.score,
      `fw-name fw-large fw-halo${x > 0.7 ? " fw-end" : ""}`,
      { "data-readout": "marker" },
    ),
  ];
  const [stepX, stepY] = scene.marker.steps;
  const marker = handle(view, {
    key: "marker",
    do: "marker",
    label: "The two rates: left and right for one, up and down for the other",
    text: scene.marker.text,
    now: x,
    x: frame.x(x),
    y: frame.y(y),
    kind: "fw-mine",
    surface: frame,
    at: (across, up) => ({ x: frame.across(across), y: frame.up(up) }),
    nudged: (right, up) => ({ x: clamp(x + right * stepX), y: clamp(y + up * stepY) }),
  });
  return [
    h(
      "div",
      { class: "fw-split" },
      chart(frame.right + 84, frame.bottom + 40, `Heat map: ${scene.summary}`, shapes, marker),
      h(
        "div",
        { class: "fw-aside" },
        inputs(view, scene.tools),
        h("div", { class: "fw-thumbnails" }, thumbnails(view)),
      ),
    ),
    footer(view, "heat map"),
  ];
});
