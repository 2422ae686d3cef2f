// Native labelled inputs and readouts, as views/fields.py describes them.

import { h } from "./dom.js";
import { saveButtons } from "./save.js";

/** @typedef {import("./view.js").View} View */
/** @typedef {{kind: string, do: string, with: Record<string, any>, label: string} & Record<string, any>} Field */

/** @param {Pick<Field, "do" | "with">} field */
const keyOf = (field) => field.do + JSON.stringify(field.with);

/**
 * @param {View} view
 * @param {Pick<Field, "do" | "with">} field
 * @param {object} entered
 * @param {object} [drag]
 */
function enter(view, field, entered, drag) {
  view.act({ do: field.do, with: { ...field.with, ...entered }, key: keyOf(field), ...drag });
}

/**
 * A box that sends its text on Enter or on leaving it.
 * @param {View} view
 * @param {Pick<Field, "do" | "with"> & Record<string, any>} field
 * @param {object} [props]
 */
export function box(view, field, props) {
  const commit = (/** @type {any} */ { target }) => {
    if (!target.fwTyping) return;
    target.fwTyping = false;
    enter(view, field, { value: target.value });
  };
  return h("input", {
    type: "number",
    step: "any",
    value: view.latest(keyOf(field))?.value ?? field.value,
    oninput: (/** @type {any} */ event) => (event.target.fwTyping = true),
    onchange: commit,
    onblur: commit,
    // In JupyterLab, Enter alone fires no change.
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && commit(event),
    ...props,
  });
}

/** @type {Record<string, (view: View, field: Field) => any>} */
const FIELDS = {
  button: (view, field) =>
    h(
      "button",
      {
        key: field.do + (field.with.name ?? ""),
        type: "button",
        // Unlike `disabled`, this lets the button keep the keyboard's focus.
        "aria-disabled": !field.enabled && "true",
        onclick: () => field.enabled && view.act({ do: field.do, with: field.with }),
      },
      field.label,
    ),

  check: (view, field) =>
    h(
      "label",
      { key: keyOf(field), class: "fw-check" },
      h("input", {
        type: "checkbox",
        checked: view.latest(keyOf(field))?.value ?? field.value,
        onchange: (/** @type {any} */ event) => enter(view, field, { value: event.target.checked }),
      }),
      field.label,
    ),

  select(view, field) {
    const chosen = field.options.indexOf(view.latest(keyOf(field))?.value ?? field.value);
    const onchange = (/** @type {any} */ event) =>
      enter(view, field, { value: field.options[event.target.value] });
    return h(
      "label",
      { key: keyOf(field), class: "fw-select" },
      h("span", {}, field.label),
      h(
        "select",
        { value: chosen, "aria-label": field.label, onchange },
        chosen < 0 && h("option", { key: "none", value: -1, disabled: true }, "Choose…"),
        field.options.map((/** @type {string} */ name, /** @type {number} */ index) =>
          h("option", { value: index }, name),
        ),
      ),
    );
  },

  number: (view, field) =>
    h(
      "label",
      { key: keyOf(field), class: "fw-number" },
      h("span", {}, field.label),
      box(view, field),
    ),

  slider(view, field) {
    const slide = (/** @type {any} */ event) => {
      const drag = view.local.slide;
      view.local.slid = true;
      enter(view, field, { stop: Number(event.target.value) }, drag && { drag, held: true });
    };
    const press = (/** @type {Event} */ event) =>
      Object.assign(view.local, { slide: `slide ${event.timeStamp}`, slid: false });
    const release = (/** @type {any} */ event) => {
      const { slide: drag, slid } = view.local;
      view.local.slide = undefined;
      if (drag && slid) enter(view, field, { stop: Number(event.target.value) }, { drag });
    };
    return h(
      "div",
      { key: keyOf(field), class: "fw-slider" },
      h("span", { "aria-hidden": "true" }, field.label, field.scale && h("small", {}, field.scale)),
      box(view, field, { "aria-label": `${field.label}, typed` }),
      h("input", {
        type: "range",
        min: 0,
        max: field.stops - 1,
        value: view.latest(keyOf(field))?.stop ?? field.stop,
        "aria-label": field.label,
        "aria-valuetext": field.value,
        oninput: slide,
        onpointerdown: press,
        onpointerup: release,
        // A finger's drag, which the browser takes over, ends with only a change.
        onchange: release,
        onblur: release,
      }),
    );
  },
};

/**
 * @param {View} view
 * @param {Field[]} fields
 */
export const inputs = (view, fields) => fields.map((field) => FIELDS[field.kind](view, field));

/**
 * @param {View} view
 * @param {Field[]} fields
 * @param {...any} more
 */
export const toolbar = (view, fields, ...more) =>
  h("div", { key: "tools", class: "fw-tools" }, inputs(view, fields), more);

/** @param {{name: string, text: string, role: string}[]} numbers */
export const readouts = (numbers) =>
  numbers.map(({ name, text, role }) =>
    h(
      "span",
      { class: "fw-readout" },
      h("span", { class: role && `fw-${role} fw-name` }, name),
      " ",
      h("b", { "data-readout": name }, text),
    ),
  );

/**
 * The caption under a chart, and the buttons that save it.
 * @param {View} view
 * @param {string} name
 * @param {...any} more
 */
export const footer = (view, name, ...more) =>
  h(
    "div",
    { key: "footer", class: "fw-footer" },
    h("p", { class: "fw-caption" }, view.scene.caption),
    more,
    saveButtons(view, name),
  );
