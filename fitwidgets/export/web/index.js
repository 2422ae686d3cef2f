// Shows on a course's index how far the student has come in each lesson.

import { fitFrame } from "./host.js";
import { storedTexts } from "./storage.js";

function showProgress() {
  for (const card of document.querySelectorAll(".page-index li")) {
    const stored = storedTexts(card.querySelector("a").href, "progress") ?? {};
    const records = Object.values(stored).map((text) => JSON.parse(text));
    const [value, max] = [0, 1].map((i) => records.reduce((sum, record) => sum + record[i], 0));
    const bar = Object.assign(document.createElement("progress"), { max, value });
    bar.ariaHidden = "true";
    const text = value === max ? `✓ All ${max} done` : `${value} of ${max} done`;
    card.querySelector(".page-progress").replaceChildren(...(max ? [bar, text] : []));
  }
}

addEventListener("pageshow", showProgress);
addEventListener("storage", showProgress);
showProgress();
fitFrame();
