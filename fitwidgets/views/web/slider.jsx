// A native range input, whose every stop can be drawn ahead.

import { useRef } from "preact/hooks";
import { useView } from "./context.js";
import { SIDEWAYS_PX } from "./handle.jsx";

/** @param {{field: import("./scene").Field, children: any}} props `children` is its typed twin. */
export function Slider({ field, children }) {
  const { link, target: targetOf, typeInto } = useView();
  const target = targetOf(field.action, { stop: field.stop, steps: field.steps });
  const stop = link.entered(target)?.stop ?? field.stop;
  /** A browser moves the thumb at a finger's first touch, which may only be starting a scroll. */
  const touch = useRef(
    /** @type {{x: number, y: number, stop?: number} | undefined} */ (undefined),
  );
  const keyIsDown = useRef(false);
  const typeIn = () => typeInto(`${field.label}, typed`);

  const acceptTouch = () => {
    const touched = touch.current?.stop;
    touch.current = undefined;
    if (touched !== undefined) link.move(target, { stop: touched });
  };
  const onInput = (/** @type {any} */ { currentTarget: input }) => {
    if (!touch.current) return link.move(target, { stop: Number(input.value) });
    touch.current.stop = Number(input.value);
    input.value = stop;
  };
  const onTouchMove = (/** @type {TouchEvent} */ { touches: [finger] }) => {
    if (!touch.current) return;
    const [right, down] = [finger.clientX - touch.current.x, finger.clientY - touch.current.y].map(
      Math.abs,
    );
    if (right > Math.max(SIDEWAYS_PX, down)) acceptTouch();
    else if (down > SIDEWAYS_PX) touch.current = { x: NaN, y: NaN };
  };
  const onTouchEnd = () => {
    if (Number.isNaN(touch.current?.x)) touch.current = undefined;
    acceptTouch();
    link.release();
  };
  return (
    <div class="fw-slider">
      <span aria-hidden="true">
        {field.label} {field.remark && <small>{field.remark}</small>}
      </span>
      {children || (
        <b aria-hidden="true" title="Click to type a number" onClick={typeIn}>
          {field.value}
        </b>
      )}
      <input
        type="range"
        min={0}
        max={field.steps}
        value={stop}
        aria-label={field.label}
        aria-valuetext={String(field.value)}
        {...link.offer(target)}
        onInput={onInput}
        onChange={() => !keyIsDown.current && link.release()}
        onPointerDown={({ pointerType, clientX: x, clientY: y }) => {
          touch.current = pointerType === "touch" ? { x, y } : undefined;
        }}
        onPointerUp={() => link.release()}
        onTouchMove={onTouchMove}
        onTouchEnd={onTouchEnd}
        onKeyDown={(event) => {
          keyIsDown.current = true;
          if (event.key === "Enter" && !event.shiftKey) typeIn();
        }}
        onKeyUp={() => ((keyIsDown.current = false), link.release())}
        onBlur={() => ((keyIsDown.current = false), link.leave(target))}
      />
    </div>
  );
}
