// Connects a drawing function to its Python view.
//
// In:  scene   = {ack, error, summary, blank?, …what the view draws}, as JSON text
// Out: gesture = {actions: [{n, do, with, key?, drag?, held?}]}, all those numbered after `ack`

import { h, patch } from "./dom.js";
import { announce, keepKeys } from "./host.js";
import { download } from "./save.js";

/**
 * @typedef {object} Action
 * @property {string} do Python runs `_on_<do>`.
 * @property {Record<string, any>} [with] Its keyword arguments.
 * @property {string} [key] Of consecutive actions with one key, only the last matters.
 * @property {string} [drag] Shared by all the steps of one drag.
 * @property {boolean} [held] The pointer is still down.
 */

/**
 * @typedef {object} View
 * @property {any} scene
 * @property {HTMLElement} root
 * @property {number} width In pixels.
 * @property {Record<string, any>} local State that only this copy of the view needs.
 * @property {(action: Action) => void} act
 * @property {(key: string) => any} latest The arguments of a key's action, while it is held or
 *   unanswered: draw the handle from these, so that it neither lags nor jumps back.
 * @property {() => void} redraw
 */

const AT_REST_MS = 25;
const MOST_HURRIED = 3;
const SLOW_AFTER_MS = 4000;

/**
 * @param {string} name Becomes the class `fw-<name>`.
 * @param {(view: View) => any} draw
 * @returns {{render: (context: {model: any, el: HTMLElement}) => () => void}}
 */
export function defineView(name, draw) {
  return {
    render({ model, el }) {
      const root = el.appendChild(document.createElement("div"));
      root.className = `fw fw-${name}`;
      const releaseKeys = keepKeys(root);
      /** @type {Action | undefined} */
      let held;
      /** @type {any} */
      let slowTimer;
      let slow = false;
      /** @type {any} */
      let restTimer;
      /** @type {number[]} */
      let hurried = [];

      const unanswered = () =>
        (model.get("gesture")?.actions ?? []).filter(
          (/** @type {{n: number}} */ action) => action.n > view.scene.ack,
        );

      // When the hand comes to rest, its last move need not wait a round trip behind the update in
      // flight. Only a few such messages may be unanswered, so they cannot pile up.
      const hurry = () => {
        const actions = unanswered();
        hurried = hurried.filter((n) => n > view.scene.ack);
        if (!actions.length || hurried.length >= MOST_HURRIED) return;
        hurried.push(actions.at(-1).n);
        model.send({ actions });
      };

      /** @type {View} */
      const view = {
        scene: JSON.parse(model.get("scene")),
        root,
        width: 0,
        local: {},
        act(action) {
          const actions = unanswered();
          const last = actions.at(-1);
          if (action.key && last?.key === action.key) actions.pop();
          held = action.held ? action : undefined;
          if (action.do === "save_csv") view.local.awaitsFile = true;
          const n = (last?.n ?? view.scene.ack) + 1;
          model.set("gesture", { actions: [...actions, { ...action, n }] });
          model.save_changes();
          clearTimeout(restTimer);
          if (last) restTimer = setTimeout(hurry, AT_REST_MS);
          slowTimer ??= setTimeout(() => ((slow = true), view.redraw()), SLOW_AFTER_MS);
          view.redraw();
        },
        latest: (key) => [...unanswered(), held].findLast((action) => action?.key === key)?.with,
        redraw() {
          root.toggleAttribute("data-waiting", unanswered().length > 0);
          if (!view.width) return;
          const waiting = slow && "Waiting for Python, which is busy, starting or stopped.";
          const parts = [
            !view.scene.blank && draw(view),
            h("p", { key: "error", class: "fw-error", role: "alert" }, view.scene.error || waiting),
            h("p", { key: "news", class: "fw-unseen", role: "status", "data-unmanaged": "" }),
          ];
          patch(root, parts.flat(Infinity).filter(Boolean));
        },
      };

      const follow = () => {
        const before = view.scene;
        view.scene = JSON.parse(model.get("scene"));
        if (view.scene.ack !== before.ack) {
          slowTimer = clearTimeout(slowTimer);
          slow = false;
        }
        view.redraw();
        if (view.scene.summary !== before.summary) announce(root.lastElementChild, view.scene);
      };
      const save = (/** @type {{filename: string, text: string}} */ file) => {
        // Every copy of the view hears this; only the one that asked saves it.
        if (!view.local.awaitsFile) return;
        view.local.awaitsFile = false;
        download(file.filename, new Blob([file.text], { type: "text/csv" }));
      };
      const resize = () => {
        if (root.clientWidth && root.clientWidth !== view.width) {
          view.width = root.clientWidth;
          view.redraw();
        }
      };
      // Drawing changes the height, which an observer may not do within its own callback.
      const sizes = new ResizeObserver(() => requestAnimationFrame(resize));
      sizes.observe(root);
      resize();
      model.on("change:scene", follow);
      model.on("msg:custom", save);
      return () => {
        releaseKeys();
        sizes.disconnect();
        clearTimeout(slowTimer);
        clearTimeout(restTimer);
        model.off("change:scene", follow);
        model.off("msg:custom", save);
        root.remove();
      };
    },
  };
}
