// Draws a list of notebook outputs: those of a cell, or of an ipywidgets Output.

const WIDGET = "application/vnd.jupyter.widget-view+json";

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function nodeFor(output) {
  const text = (textContent, kind) => element("pre", { textContent, className: `page-${kind}` });
  if (output.output_type === "stream") return text(output.text, output.name);
  if (output.output_type === "error") return text(output.evalue, "stderr");
  const { data } = output;
  if (WIDGET in data) return element("div", { className: "page-widget" });
  if ("text/html" in data) return element("div", { innerHTML: data["text/html"] });
  const picture = Object.keys(data).find((mime) => mime.startsWith("image/"));
  if (!picture) return text(data["text/plain"] ?? "", "stdout");
  const content = data[picture];
  const body =
    picture === "image/svg+xml" ? `,${encodeURIComponent(content)}` : `;base64,${content}`;
  return element("img", { src: `data:${picture}${body}`, alt: "Picture made by the code" });
}

export class OutputArea {
  #host;
  #manager;
  #drawn = "";
  #views = [];

  /** @param {HTMLElement} host @param {import("./manager.js").Manager} manager */
  constructor(host, manager) {
    this.#host = host;
    this.#manager = manager;
  }

  /** Show `outputs`, unless they are what is there already. */
  async show(outputs) {
    const wanted = JSON.stringify(outputs);
    if (wanted === this.#drawn) return;
    this.clear();
    this.#drawn = wanted;
    for (const output of outputs) {
      const node = this.#host.appendChild(nodeFor(output));
      const id = output.data?.[WIDGET]?.model_id;
      if (id && this.#manager.has_model(id)) this.#views.push(this.#manager.display(id, node));
    }
    await Promise.all(this.#views);
  }

  redraw() {
    const outputs = JSON.parse(this.#drawn || "[]");
    this.clear();
    return this.show(outputs);
  }

  clear() {
    for (const view of this.#views.splice(0)) view.then((shown) => shown.remove());
    this.#host.replaceChildren();
    this.#drawn = "";
  }
}

/** The front end of ipywidgets.Output. Python has already gathered its `outputs`. */
export function outputWidget(base) {
  class OutputView extends base.DOMWidgetView {
    render() {
      this.el.classList.add("jupyter-widgets", "page-outputs");
      this.area = new OutputArea(this.el, this.model.widget_manager);
      const draw = () => this.area.show(this.model.get("outputs"));
      this.displayed.then(draw);
      this.listenTo(this.model, "change:outputs", () => this.displayed.then(draw));
    }

    remove() {
      this.area.clear();
      return super.remove();
    }
  }
  return { OutputModel: base.DOMWidgetModel, OutputView };
}
