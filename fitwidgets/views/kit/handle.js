// Something to drag by mouse or finger, and to nudge with the arrow keys.

import { h } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const NUDGES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  PageUp: [0, 10],
  PageDown: [0, -10],
  Home: [-1e6, 0],
  End: [1e6, 0],
};

/**
 * Where a pointer is, in the pixels of the chart around it.
 * @param {any} event
 * @returns {[number, number]}
 */
export function pointerInChart(event) {
  const chart = event.currentTarget.closest(".fw-chart");
  const box = chart.getBoundingClientRect();
  // Slide shows scale their content.
  const scale = chart.offsetWidth / box.width;
  return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
}

/**
 * @param {import("./view.js").View} view
 * @param {object} spec
 * @param {string} spec.key
 * @param {string} spec.do
 * @param {string} spec.label
 * @param {string} spec.text Its value in words.
 * @param {number} spec.now Its value from 0 to 1.
 * @param {number} spec.x
 * @param {number} spec.y
 * @param {string} spec.kind Classes.
 * @param {(x: number, y: number) => object} spec.at The action's arguments for a place.
 * @param {(right: number, up: number) => object} spec.nudged The same for a number of steps.
 * @param {[number, number]} [spec.size]
 * @param {import("./chart.js").Frame} [spec.surface] Pressing anywhere here takes the handle there.
 * @param {Record<string, any>} [spec.props]
 */
export function handle(view, spec) {
  const { key, x, y, size: [width, height] = [40, 40], surface } = spec;
  const move = (/** @type {any} */ event, /** @type {boolean} */ held) => {
    const grip = view.local.grip;
    if (grip?.key !== key || grip.pointer !== event.pointerId) return;
    if (event.type !== "lostpointercapture") {
      const [pointerX, pointerY] = pointerInChart(event);
      grip.last = spec.at(pointerX + grip.dx, pointerY + grip.dy);
    }
    if (!held) view.local.grip = undefined;
    if (grip.last) view.act({ do: spec.do, with: grip.last, key, drag: grip.drag, held });
  };
  const dragging = (/** @type {boolean} */ jumps) => ({
    onpointerdown(/** @type {any} */ event) {
      if (event.button) return;
      event.preventDefault();
      const target = event.currentTarget;
      target.setPointerCapture(event.pointerId);
      const [pointerX, pointerY] = pointerInChart(event);
      const [dx, dy] = jumps ? [0, 0] : [x - pointerX, y - pointerY];
      view.local.grip = { key, dx, dy, pointer: event.pointerId, drag: `drag ${event.timeStamp}` };
      (jumps ? target.nextSibling : target).focus({ preventScroll: true });
      // A finger may only be starting to scroll the page.
      if (jumps && event.pointerType !== "touch") move(event, true);
    },
    onpointermove: (/** @type {any} */ event) => move(event, true),
    onpointerup: (/** @type {any} */ event) => jumps && move(event, false),
    onlostpointercapture: (/** @type {any} */ event) => move(event, false),
  });
  const place = (/** @type {number[]} */ [left, top, wide, tall]) =>
    `left:${left}px;top:${top}px;width:${wide}px;height:${tall}px`;
  return [
    surface &&
      h("div", {
        key: `${key} surface`,
        class: "fw-surface",
        style: place([surface.left, surface.top, surface.width, surface.height]),
        ...dragging(true),
      }),
    h("div", {
      key,
      class: `fw-handle ${spec.kind}`,
      style: place([x - width / 2, y - height / 2, width, height]),
      role: "slider",
      tabindex: 0,
      "aria-label": spec.label,
      "aria-valuemin": 0,
      "aria-valuemax": 100,
      "aria-valuenow": Math.round(spec.now * 100),
      "aria-valuetext": spec.text,
      ...dragging(false),
      ...spec.props,
      onkeydown(/** @type {KeyboardEvent} */ event) {
        spec.props?.onkeydown?.(event);
        const nudge = NUDGES[event.key];
        if (!nudge || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        const stride = event.shiftKey ? 10 : 1;
        view.act({ do: spec.do, with: spec.nudged(nudge[0] * stride, nudge[1] * stride), key });
      },
    }),
  ];
}
