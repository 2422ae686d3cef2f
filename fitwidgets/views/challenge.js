// scene: {goal, hint, met, status, progress}

import { h } from "./kit/dom.js";
import { defineView } from "./kit/view.js";

export default defineView("challenge", ({ scene }) =>
  h(
    "div",
    { class: scene.met ? "fw-card fw-met" : "fw-card" },
    h("p", { class: "fw-goal" }, h("b", {}, "Challenge: "), scene.goal),
    h(
      "p",
      {},
      h("b", { role: "status", class: scene.met && "fw-true" }, scene.status),
      " ",
      scene.progress,
    ),
    scene.hint && h("details", {}, h("summary", {}, "Hint"), h("p", {}, scene.hint)),
  ),
);
