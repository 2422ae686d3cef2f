// What every part of a scene needs from around it.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * @typedef {object} Place
 * @property {import("./link.js").Link} link
 * @property {number} stage
 * @property {number} view
 * @property {(label: string) => void} typeInto Opens More at the box with this label.
 * @property {(problem: string) => void} refuse
 */

export const InView = createContext(/** @type {Place} */ ({}));

export function useView() {
  const place = useContext(InView);
  const { link, stage, view } = place;
  /** @type {(action: import("./scene").Action | undefined, more?: object) => import("./link.js").Target} */
  const target = (action, more) => ({ do: "", arguments: {}, ...action, stage, view, ...more });
  /** @type {(action: import("./scene").Action | undefined, entered?: object) => void} */
  const act = (action, entered) => link.act(target(action), entered);
  return { ...place, target, act };
}

/**
 * An element's size, which must not depend on what is drawn in it.
 * @returns {[import("preact").RefObject<any>, number, number]}
 */
export function useSize() {
  const element = useRef(/** @type {any} */ (null));
  const [[width, height], setSize] = useState([0, 0]);
  useLayoutEffect(() => {
    const measure = () => {
      const { clientWidth: wide, clientHeight: tall } = element.current ?? {};
      // A notebook hides cells that are out of sight, which is no reason to empty them.
      if (wide) setSize((old) => (old[0] === wide && old[1] === tall ? old : [wide, tall]));
    };
    const sizes = new ResizeObserver(() => setTimeout(measure));
    sizes.observe(element.current);
    measure();
    return () => sizes.disconnect();
  }, []);
  return [element, width, height];
}
