// Makes widget models and views. Methods in snake_case are the ones that widgets call.

import { outputWidget } from "./outputs.js";
import { dataViews } from "./parcels.js";

/** @typedef {{state: object, buffer_paths: Array, buffers: string[]}} State */

/** Stock sliders have a visible label but no name for a screen reader. */
function nameSliders({ el, model }) {
  for (const handle of el?.querySelectorAll?.(":scope > .slider-container [role=slider]") ?? []) {
    handle.setAttribute("aria-label", model.get("description") || "Slider");
  }
}

export class Manager {
  #library;
  #base;
  #output;
  #send;
  #models = new Map();
  #shown = new Set();

  /**
   * @param {(name: string) => object} library
   * @param {(id: string, data: object, buffers: Array, answered: () => void) => void} send
   */
  constructor(library, send) {
    this.#library = library;
    this.#send = send;
    this.#base = library("@jupyter-widgets/base");
    this.#output = outputWidget(this.#base);
    const resized = this.#base.JupyterLuminoWidget.ResizeMessage.UnknownSize;
    addEventListener("resize", () => {
      for (const view of this.#shown) view.luminoWidget.processMessage(resized);
    });
  }

  /** @param {string} id @param {State} opening */
  open(id, { state, buffer_paths, buffers }) {
    const whole = structuredClone(state);
    this.#base.put_buffers(whole, buffer_paths, dataViews(buffers));
    this.#models.set(id, this.#makeModel(id, whole));
  }

  /** Hand a model a message from Python. */
  async deliver(id, data, buffers) {
    const model = await this.#models.get(id);
    await model?._handle_comm_msg({ content: { data }, buffers: dataViews(buffers) });
  }

  async close(id) {
    const model = this.#models.get(id);
    this.#models.delete(id);
    (await model)?._handle_comm_closed();
  }

  /** Draw a widget inside `host`, and return its view. */
  async display(id, host) {
    const view = await this.create_view(await this.get_model(id));
    if (host.isConnected) this.#base.JupyterLuminoWidget.attach(view.luminoWidget, host);
    this.#shown.add(view);
    view.once("remove", () => this.#shown.delete(view));
    return view;
  }

  has_model(id) {
    return this.#models.has(id);
  }

  async get_model(id) {
    if (!this.has_model(id)) throw new Error(`The widget ${id} is closed.`);
    return this.#models.get(id);
  }

  create_view(model, options = {}) {
    const made = model.state_change.then(async () => {
      const View = this.#find(model.get("_view_module"), model.get("_view_name"));
      const view = new View({ model, options });
      view.listenTo(model, "destroy", view.remove);
      await view.render();
      nameSliders(view);
      view.once("remove", () => delete model.views?.[key]);
      return view;
    });
    const key = this.#base.uuid();
    // Updates wait for the view, so that it misses none.
    model.state_change = made.catch(console.error);
    if (model.views) model.views[key] = made;
    return made;
  }

  callbacks() {
    return {};
  }

  async resolveUrl(address) {
    return address;
  }

  /** Called only for descriptions whose author has asked for HTML. */
  inline_sanitize(html) {
    return html;
  }

  #find(module, name) {
    return (module === "@jupyter-widgets/output" ? this.#output : this.#library(module))[name];
  }

  async #makeModel(id, state) {
    await null; // models that open together may refer to each other
    const Model = this.#find(state._model_module, state._model_name);
    const ignore = () => {};
    const comm = {
      comm_id: id,
      on_msg: ignore,
      on_close: ignore,
      close: ignore,
      send: (data, callbacks, metadata, buffers = []) => {
        const idle = () => callbacks?.iopub?.status?.({ content: { execution_state: "idle" } });
        this.#send(id, data, buffers, idle);
        return "";
      },
    };
    const attributes = await Model._deserialize_state(state, this);
    return new Model(attributes, { widget_manager: this, model_id: id, comm });
  }
}
