// scene: {fields}

import { h } from "./kit/dom.js";
import { inputs, toolbar } from "./kit/fields.js";
import { defineView } from "./kit/view.js";

export default defineView("controls", (view) => {
  /** @type {import("./kit/fields.js").Field[]} */
  const fields = view.scene.fields;
  const settings = fields.filter(({ kind }) => kind !== "button");
  return [
    h("div", { class: "fw-settings" }, inputs(view, settings)),
    toolbar(
      view,
      fields.filter(({ kind }) => kind === "button"),
    ),
  ];
});
