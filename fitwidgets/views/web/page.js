// Sharing a page with its notebook, its screen reader and other labs.

const ANNOUNCE_AFTER_MS = 700;

/**
 * Reads out one summary once the page has been still for a moment. A change may reach several
 * labs, and a drag makes many changes, so all share the timer; a summary from a bar wins.
 * @param {Element | null} region
 * @param {string} summary
 * @param {boolean} fromBar
 */
export function announce(region, summary, fromBar) {
  /** @type {any} */
  const page = globalThis;
  const shared = (page.fitwidgetsAnnouncer ??= {});
  if (!shared.next?.fromBar || fromBar) shared.next = { region, summary, fromBar };
  clearTimeout(shared.timer);
  shared.timer = setTimeout(() => {
    if (shared.next.region) shared.next.region.textContent = shared.next.summary;
    shared.next = undefined;
  }, ANNOUNCE_AFTER_MS);
}

/**
 * @param {KeyboardEvent} event
 * @returns {"undo" | "redo" | undefined}
 */
export function historyKey({ key, ctrlKey, metaKey, shiftKey }) {
  if (!ctrlKey && !metaKey) return undefined;
  if (key.toLowerCase() === "z") return shiftKey ? "redo" : "undo";
  return key === "y" ? "redo" : undefined;
}

/**
 * Keeps keys from a notebook, where an arrow leaves the cell, d d deletes it and Ctrl+Z undoes code.
 * @param {HTMLElement} root
 * @returns {() => void} Stops doing so.
 */
export function keepKeys(root) {
  const isOurs = (/** @type {KeyboardEvent} */ event) => {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    const plain = !ctrlKey && !metaKey && key !== "Escape" && !(key === "Enter" && shiftKey);
    return plain || Boolean(historyKey(event));
  };
  // A notebook takes keys on their way down, unless the focused element itself carries this mark.
  const mark = (/** @type {any} */ event) => {
    const [focused] = event.composedPath();
    if (root.contains(focused))
      focused.toggleAttribute("data-lm-suppress-shortcuts", isOurs(event));
  };
  window.addEventListener("keydown", mark, true);
  root.onkeydown = (event) => void (isOurs(event) && event.stopPropagation());
  return () => window.removeEventListener("keydown", mark, true);
}

/**
 * Paints, and if that takes away the focused element, focuses the nearest thing to it.
 * @param {HTMLElement} root
 * @param {() => void} paint
 */
export function keepingFocus(root, paint) {
  const focused = /** @type {Document} */ (root.getRootNode()).activeElement;
  const stage = root.contains(focused) && focused?.closest(".fw-stage");
  paint();
  if (!stage || !focused || focused.isConnected) return;
  const next = focused.matches(".fw-point") && stage.querySelector(".fw-point[tabindex='0']");
  /** @type {HTMLElement} */ (next || stage).focus({ preventScroll: true });
}
