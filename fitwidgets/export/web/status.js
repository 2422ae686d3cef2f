// Tells the reader how the page is doing, and holds the widgets while no Python is behind them.
// <html data-state> goes from "picture" to "live", or to "failed".

/** A failure whose message is a cause in plain words, to follow "because". */
export class Cause extends Error {}

const statusLine = () => document.querySelector(".page-status");

/** @param {string} text @param {"quiet" | "problem"} tone @param {boolean} offersRetry */
export function say(text, tone = "quiet", offersRetry = false) {
  const line = statusLine();
  line.textContent = text;
  line.dataset.tone = tone;
  if (!offersRetry) return;
  const retry = Object.assign(document.createElement("button"), { textContent: "Try again" });
  retry.onclick = () => location.reload();
  line.append(" ", retry);
}

export const isSaying = () => statusLine().textContent !== "";

/** A handle that moved with no Python to answer would stand beside the old numbers. */
export function hold(isHeld) {
  for (const area of document.querySelectorAll("[data-widgets]")) area.inert = isHeld;
  for (const button of document.querySelectorAll("[data-run]")) button.disabled = isHeld;
}

/** @param {"picture" | "live" | "failed"} state */
export function reach(state) {
  document.documentElement.dataset.state = state;
  hold(state !== "live");
  performance.mark(state);
}

/** @param {Error} error */
export function explainFailure(error) {
  console.error(error);
  if (document.fullscreenElement) document.exitFullscreen();
  const cause = error instanceof Cause ? error.message : `of an error (${error.message})`;
  say(`The widgets here are still pictures, because ${cause}.`, "problem", true);
  reach("failed");
}

export const blockedByPolicy = () =>
  new Cause(
    "this site’s security policy blocks their scripts. Save this page and open it from your " +
      "own computer. (For the teacher: export with --offline, upload the whole folder, and use " +
      "the iframe that the export prints)",
  );
