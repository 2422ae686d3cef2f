// Sharing a page with its notebook, its screen reader and other views.

const ANNOUNCE_AFTER_MS = 700;

/**
 * Reads out one summary once the page has been still for a moment. A change reaches several views,
 * and a drag makes many changes, so all views share the timer; the bar's summary wins.
 * @param {Element | null} region
 * @param {any} scene
 */
export function announce(region, scene) {
  /** @type {any} */
  const page = globalThis;
  const shared = (page.fitwidgetsAnnouncer ??= {});
  if (!shared.next?.scene.announces || scene.announces) shared.next = { region, scene };
  clearTimeout(shared.timer);
  shared.timer = setTimeout(() => {
    if (shared.next.region) shared.next.region.textContent = shared.next.scene.summary;
    shared.next = undefined;
  }, ANNOUNCE_AFTER_MS);
}

/**
 * Keeps plain keys from a notebook, where an arrow leaves the cell and d d deletes it.
 * @param {HTMLElement} root
 * @returns {() => void} Stops doing so.
 */
export function keepKeys(root) {
  const isOurs = (/** @type {KeyboardEvent} */ { key, shiftKey, ctrlKey, metaKey }) =>
    !ctrlKey && !metaKey && key !== "Escape" && !(key === "Enter" && shiftKey);
  // Notebook 7 takes keys on their way down, unless the focused element itself carries this mark.
  const mark = (/** @type {any} */ event) => {
    if (root.contains(event.target))
      event.target.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
  };
  window.addEventListener("keydown", mark, true);
  root.onkeydown = (event) => void (isOurs(event) && event.stopPropagation());
  return () => window.removeEventListener("keydown", mark, true);
}
