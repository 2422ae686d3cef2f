// Draws fitwidgets' own widgets with no widget library, through anywidget's front-end interface.
// It has the same public methods as Manager, which a page with other widgets uses.

import { importModule } from "./modules.js";
import { dataViews } from "./parcels.js";

function withBuffers({ state, buffer_paths = [] }, buffers) {
  const whole = structuredClone(state);
  dataViews(buffers).forEach((buffer, index) => {
    const path = buffer_paths[index];
    path.slice(0, -1).reduce((part, key) => part[key], whole)[path.at(-1)] = buffer;
  });
  return whole;
}

class LabModel {
  #listeners = [];
  #unsaved = {};
  #send;
  closed = new AbortController();

  constructor(state, send) {
    this.state = state;
    this.#send = send;
  }

  /** What a widget's module sees. Its listeners last until `signal` is aborted. */
  face(signal) {
    const drop = (test) => (this.#listeners = this.#listeners.filter((one) => !test(one)));
    signal.addEventListener("abort", () => drop((one) => one.signal === signal));
    return {
      get: (key) => this.state[key],
      set: (key, value) => {
        this.#unsaved[key] = value;
        this.update({ [key]: value });
      },
      save_changes: () => {
        this.#send({ method: "update", state: this.#unsaved, buffer_paths: [] }, []);
        this.#unsaved = {};
      },
      send: (content, _, buffers) => this.#send({ method: "custom", content }, buffers ?? []),
      on: (event, call) => void this.#listeners.push({ event, call, signal }),
      off: (event, call) =>
        void drop(
          (one) =>
            one.signal === signal &&
            one.event === (event ?? one.event) &&
            one.call === (call ?? one.call),
        ),
    };
  }

  update(state) {
    const changed = Object.keys(state).filter((key) => state[key] !== this.state[key]);
    Object.assign(this.state, state);
    for (const key of changed) this.emit(`change:${key}`);
    if (changed.length) this.emit("change");
  }

  emit(event, ...details) {
    for (const one of this.#listeners.filter((one) => one.event === event)) one.call(...details);
  }
}

/** Run a module's `initialize` or `render`, and its clean-up when `signal` is aborted. */
async function runHook(hook, model, signal, more) {
  const cleanUp = await hook?.({ model: model.face(signal), signal, ...more });
  if (typeof cleanUp !== "function") return;
  if (signal.aborted) cleanUp();
  else signal.addEventListener("abort", () => cleanUp());
}

export class LabManager {
  #models = new Map();
  #styles = new Set();
  #send;

  /** @param {(id: string, data: object, buffers: Array) => void} send */
  constructor(send) {
    this.#send = send;
  }

  open(id, opening) {
    const send = (data, buffers) => this.#send(id, data, buffers);
    this.#models.set(id, new LabModel(withBuffers(opening, opening.buffers), send));
  }

  async deliver(id, data, buffers) {
    const model = this.#models.get(id);
    if (data.method === "update") model?.update(withBuffers(data, buffers));
    if (data.method === "custom") model?.emit("msg:custom", data.content, dataViews(buffers));
  }

  async close(id) {
    this.#models.get(id)?.closed.abort();
    this.#models.delete(id);
  }

  has_model(id) {
    return this.#models.has(id);
  }

  async display(id, host) {
    const model = this.#models.get(id);
    const widget = await (model.widget ??= this.#load(model));
    const el = host.appendChild(document.createElement("div"));
    const shown = new AbortController();
    const remove = () => (shown.abort(), el.remove());
    model.closed.signal.addEventListener("abort", remove);
    this.#followLayout(model, el, shown.signal);
    await runHook(widget.render, model, shown.signal, { el });
    return { remove };
  }

  async #load(model) {
    const { _esm: source, _css: textContent } = model.state;
    if (textContent && !this.#styles.has(textContent)) {
      this.#styles.add(textContent);
      document.head.append(Object.assign(document.createElement("style"), { textContent }));
    }
    const exported = (await importModule(source)).default;
    const widget = typeof exported === "function" ? await exported() : exported;
    await runHook(widget.initialize, model, model.closed.signal);
    return widget;
  }

  #followLayout(model, el, signal) {
    const layout = this.#models.get(model.state.layout?.replace("IPY_MODEL_", ""));
    const apply = () => {
      for (const [key, value] of Object.entries(layout?.state ?? {})) {
        if (key[0] !== "_") el.style.setProperty(key.replaceAll("_", "-"), value);
      }
      el.className = model.state._dom_classes?.join(" ") ?? "";
    };
    layout?.face(signal).on("change", apply);
    model.face(signal).on("change:_dom_classes", apply);
    apply();
  }
}
