// Living in a browser tab or in another page's frame: theme, height and the reader's place.

const REMEMBER_AFTER_MS = 400;

export function followTheme() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => (document.documentElement.dataset.fwTheme = dark.matches ? "dark" : "light");
  dark.addEventListener("change", apply);
  apply();
}

/** Tell the page around this one how high it is, in the form that LTI platforms use. */
export function fitFrame() {
  if (parent === window) return;
  const { body } = document;
  const report = () => {
    const height = Math.max(Math.ceil(body.getBoundingClientRect().height), body.scrollHeight);
    if (!body.clientWidth || document.fullscreenElement) return;
    parent.postMessage({ subject: "lti.frameResize", height }, "*");
  };
  new ResizeObserver(report).observe(body);
  // An open menu can hang below the page without changing its size.
  addEventListener("click", () => requestAnimationFrame(report), true);
  // The page around this one does the scrolling, and would stay at the foot of the next lesson.
  for (const link of document.querySelectorAll("main > nav a, .page-index a")) {
    link.addEventListener("click", () => body.scrollIntoView());
  }
}

/**
 * Remember the reader's place and open folds across a reload. The browser's own attempt comes
 * before the widgets have their heights.
 * @returns {() => void} goes back to that place, unless the reader has already moved on
 */
export function keepPlace() {
  const blocks = [...document.querySelector("main").children];
  const folds = [...document.querySelectorAll("main details")];
  const place = history.state?.place;
  history.scrollRestoration = "manual";
  folds.forEach((fold, index) => (fold.open = place?.open[index] ?? fold.open));

  let timer;
  let isRestored = false;
  let hasMoved = false;
  const remember = () => {
    if (!isRestored) return;
    const block = blocks.findIndex((one) => one.getBoundingClientRect().bottom > 0);
    const top = blocks[block]?.getBoundingClientRect().top;
    history.replaceState({ place: { block, top, open: folds.map(({ open }) => open) } }, "");
  };
  const rememberSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(remember, REMEMBER_AFTER_MS);
  };
  for (const type of ["scroll", "toggle"]) addEventListener(type, rememberSoon, true);
  addEventListener("beforeunload", remember);
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => (hasMoved = true), { capture: true, passive: true });
  }
  return () => {
    isRestored = true;
    if (hasMoved) return;
    const block = blocks[place?.block];
    if (block) scrollBy(0, block.getBoundingClientRect().top - place.top);
    else document.querySelector(":target")?.scrollIntoView();
  };
}
