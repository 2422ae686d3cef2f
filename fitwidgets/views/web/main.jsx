// The widget's entry point. `npm run build` bundles it into ../static, which is what Python sends.

import { options, render } from "preact";
import { Link } from "./link.js";
import { keepKeys, keepingFocus } from "./page.js";
import { download } from "./save.js";
import { Stage } from "./stage.jsx";
import "./style.css";

// A chart that has just been measured is then drawn before the browser paints.
options.debounceRendering = queueMicrotask;

/** @param {{text: string, close: () => void}} props Not every host may write to the clipboard. */
const TextToCopy = ({ text, close }) => (
  <div class="fw-copy">
    <textarea
      readOnly
      rows={6}
      aria-label="Text to copy"
      value={text}
      onFocus={(event) => event.currentTarget.select()}
    />
    <button type="button" onClick={close}>
      Close
    </button>
  </div>
);

export default {
  /** @param {{model: any, el: HTMLElement}} context */
  render({ model, el }) {
    const root = el.appendChild(document.createElement("div"));
    root.className = "fw";
    let toCopy = "";
    const paint = () => {
      root.toggleAttribute("data-waiting", link.pending.length > 0);
      const stages = link.screen.stages.map((_, index) => (
        <Stage key={index} link={link} index={index} />
      ));
      const copy = toCopy && <TextToCopy text={toCopy} close={() => ((toCopy = ""), paint())} />;
      keepingFocus(root, () => render([stages, copy], root));
    };
    const link = new Link(model, paint, ({ filename, text }) => {
      if (filename) return download(filename, new Blob([text]));
      toCopy = text;
      navigator.clipboard?.writeText(text).catch(() => {});
      paint();
      root.querySelector(".fw-copy")?.querySelector("textarea")?.focus();
    });
    const releaseKeys = keepKeys(root);
    paint();
    return () => {
      releaseKeys();
      link.close();
      render(null, root);
      root.remove();
    };
  },
};
