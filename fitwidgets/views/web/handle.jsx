// Something to drag by mouse or finger, and to nudge with the arrow keys.

import { useRef } from "preact/hooks";
import { useView } from "./context.js";
import { clamp, lookOf } from "./geometry.js";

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
const SIZE = { point: 32, usual: 44, reach: 22 };
export const SIDEWAYS_PX = 8;
const DOUBLE_PRESS_MS = 500;

/**
 * Where a pointer is, in the pixels of the chart around it.
 * @param {any} event
 * @returns {[number, number]}
 */
export function pointerInChart(event) {
  const chart = event.currentTarget.closest(".fw-chart");
  const box = chart.getBoundingClientRect();
  // Present and slide shows scale their content.
  const scale = chart.offsetWidth / box.width;
  return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
}

/** @type {(left: number, top: number, width: number, height: number) => object} */
export const placed = (left, top, width, height) => ({
  left: `${left}px`,
  top: `${top}px`,
  width: `${width}px`,
  height: `${height}px`,
});

/** @param {{handle: import("./scene").Handle, frame: import("./geometry.js").Frame}} props */
export function Handle({ handle, frame }) {
  const { link, target: targetOf, act, typeInto } = useView();
  const { moves, steps = 0, stop = 0, span: [first, last] = [0, 1], look = "knob" } = handle;
  const target = targetOf(handle.action, { stop, steps });
  const knob = useRef(/** @type {HTMLDivElement | null} */ (null));
  const grip = useRef(/** @type {any} */ (undefined));
  const presses = useRef([-Infinity, -Infinity]);

  // Until a scene shows the last move, the knob alone goes where the hand is.
  const hand = link.unshown(target);
  const along = first + ((last - first) * hand?.stop) / steps;
  const across = hand && moves === "x" ? along : (hand?.x ?? handle.x);
  const up = hand && moves === "y" ? along : (hand?.y ?? handle.y);
  const [x, y] = [frame.x(across), frame.y(up)];

  const placeAt = (/** @type {number} */ pixelX, /** @type {number} */ pixelY) => {
    const place = { x: frame.across(pixelX), y: frame.up(pixelY) };
    if (moves === "xy") return place;
    return { stop: Math.round(clamp((place[moves] - first) / (last - first)) * steps) };
  };

  const follow = (/** @type {any} */ event) => {
    const held = grip.current;
    if (held?.pointer !== event.pointerId) return;
    const [pointerX, pointerY] = pointerInChart(event);
    const [right, down] = [pointerX - held.x, pointerY - held.y].map(Math.abs);
    // A finger that goes up or down from a sideways handle is scrolling the page.
    const mayScroll = event.pointerType === "touch" && moves === "x";
    held.moving ||= mayScroll ? right > Math.max(SIDEWAYS_PX, down) : right + down > 1;
    if (held.moving) link.move(target, placeAt(pointerX + held.dx, pointerY + held.dy));
  };

  const dragging = (/** @type {"knob" | "reach" | "surface"} */ part) => ({
    ...link.offer(target),
    onPointerDown(/** @type {any} */ event) {
      if (event.button || (part !== "knob" && event.pointerType === "touch")) return;
      event.preventDefault();
      event.currentTarget.setPointerCapture(event.pointerId);
      const [pointerX, pointerY] = pointerInChart(event);
      const jumps = part === "surface";
      const [dx, dy] = jumps ? [0, 0] : [x - pointerX, y - pointerY];
      grip.current = { pointer: event.pointerId, x: pointerX, y: pointerY, dx, dy, moving: jumps };
      presses.current = [presses.current[1], event.timeStamp];
      knob.current?.focus(
        /** @type {FocusOptions} */ ({ preventScroll: true, focusVisible: false }),
      );
      if (jumps) follow(event);
    },
    onPointerMove: follow,
    onLostPointerCapture() {
      if (grip.current) link.release();
      grip.current = undefined;
    },
  });

  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" && !event.shiftKey && handle.twin) typeInto(handle.twin);
    if (["Delete", "Backspace"].includes(event.key) && handle.remove) act(handle.remove);
    if (!(event.key in NUDGES)) return;
    event.preventDefault();
    const [right, upward] = NUDGES[event.key].map((count) => count * (event.shiftKey ? 10 : 1));
    const from = link.entered(target);
    if (moves !== "xy") {
      link.move(target, { stop: clamp((from?.stop ?? stop) + right + upward, 0, steps) });
      return;
    }
    const [stepX, stepY] = handle.nudge ?? [0.01, 0.01];
    link.move(target, {
      x: right ? clamp((from?.x ?? handle.x) + right * stepX) : (from?.x ?? null),
      y: upward ? clamp((from?.y ?? handle.y) + upward * stepY) : (from?.y ?? null),
    });
  };

  const size = look === "point" ? SIZE.point : SIZE.usual;
  return (
    <>
      {handle.jumps && (
        <div
          class="fw-surface"
          style={{ ...placed(frame.left, frame.top, frame.width, frame.height) }}
          {...dragging("surface")}
          onPointerUp={(event) => {
            // A touch that has not turned into a scroll is a tap.
            if (event.pointerType === "touch")
              act(handle.action, placeAt(...pointerInChart(event)));
          }}
        />
      )}
      {handle.reach && (
        <div
          class={`fw-reach fw-moves-${moves}`}
          style={alongLine(frame, handle.reach)}
          {...dragging("reach")}
        />
      )}
      <div
        ref={knob}
        class={`fw-handle fw-${look} fw-moves-${moves} ${lookOf(handle)}`}
        style={{ ...placed(x - size / 2, y - size / 2, size, size) }}
        role="slider"
        tabIndex={handle.choose ? -1 : 0}
        aria-label={handle.label}
        aria-valuemin={0}
        aria-valuemax={100}
        aria-valuenow={Math.round(100 * (moves === "x" ? across : up))}
        aria-valuetext={handle.text}
        aria-orientation={moves === "y" ? "vertical" : undefined}
        {...dragging("knob")}
        onClick={() => handle.choose && !link.pending.length && act(handle.choose)}
        onDblClick={(event) => {
          // Both presses must have been on it: the first of a double click may have added it.
          const both = event.timeStamp - presses.current[0] < 2 * DOUBLE_PRESS_MS;
          if (both && handle.remove) act(handle.remove);
        }}
        onKeyDown={onKeyDown}
        onKeyUp={(event) => event.key in NUDGES && link.release()}
        onBlur={() => !grip.current && link.leave(target)}
      />
    </>
  );
}

/**
 * @param {import("./geometry.js").Frame} frame
 * @param {number[]} line
 */
function alongLine(frame, [x1, y1, x2, y2]) {
  // Only the part inside the frame can be caught.
  const inside = (/** @type {number} */ x, /** @type {number} */ y) => [
    y1 === y2 ? x : x + ((clamp(y) - y) * (x2 - x1)) / (y2 - y1),
    clamp(y),
  ];
  const [[left, from], [right, to]] = [inside(x1, y1), inside(x2, y2)].map(([x, y]) => [
    frame.x(clamp(x)),
    frame.y(y),
  ]);
  return {
    ...placed(left, from - SIZE.reach / 2, Math.hypot(right - left, to - from), SIZE.reach),
    transform: `rotate(${Math.atan2(to - from, right - left)}rad)`,
  };
}
