// The buttons that every lab has: Present and Save.

import { useEffect, useRef, useState } from "preact/hooks";
import { savePicture } from "./save.js";

const PRESENTED = { width: 1040, height: 590 };

/**
 * Fills the screen with `frame`, or the page where that is not allowed.
 * @param {import("preact").RefObject<HTMLElement>} frame
 * @param {number} width
 * @param {number} height
 */
export function usePresenting(frame, width, height) {
  const [presenting, setPresenting] = useState(false);
  useEffect(() => {
    if (!presenting) return undefined;
    const stop = (/** @type {any} */ { key }) =>
      (key ? key === "Escape" : !document.fullscreenElement) && setPresenting(false);
    document.addEventListener("fullscreenchange", stop);
    window.addEventListener("keydown", stop, true);
    return () => {
      document.removeEventListener("fullscreenchange", stop);
      window.removeEventListener("keydown", stop, true);
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }, [presenting]);
  const toggle = (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) return;
    if (!presenting) frame.current?.requestFullscreen?.().catch(() => {});
    setPresenting(!presenting);
  };
  const scale = presenting
    ? Math.max(1, Math.min(width / PRESENTED.width, height / PRESENTED.height))
    : 1;
  return { presenting, toggle, scale };
}

/** @param {{pictured: boolean, children: any}} props `children` are the views' own entries. */
export function SaveMenu({ pictured, children }) {
  const [open, setOpen] = useState(false);
  const menu = useRef(/** @type {any} */ (null));
  useEffect(() => {
    if (!open) return undefined;
    const close = (/** @type {any} */ event) =>
      (event.key ? event.key === "Escape" : !event.composedPath().includes(menu.current)) &&
      setOpen(false);
    for (const type of ["pointerdown", "keydown"]) window.addEventListener(type, close, true);
    return () =>
      ["pointerdown", "keydown"].forEach((type) => window.removeEventListener(type, close, true));
  }, [open]);
  const chosen = (/** @type {any} */ { target, type }) => {
    // A file's button must stay until its file has been chosen.
    if (type === "click" && target.matches(".fw-chooser, input")) return;
    menu.current.firstChild.focus();
    setOpen(false);
  };
  const save = (/** @type {"svg" | "png"} */ format) =>
    savePicture(menu.current.closest(".fw-stage"), format);
  return (
    <div ref={menu} class="fw-save">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        Save
      </button>
      {open && (
        <div class="fw-menu" onClick={chosen} onChange={chosen}>
          {pictured && (
            <button type="button" onClick={() => save("png")}>
              Picture as PNG
            </button>
          )}
          {pictured && (
            <button type="button" onClick={() => save("svg")}>
              Picture as SVG
            </button>
          )}
          {children}
        </div>
      )}
    </div>
  );
}
