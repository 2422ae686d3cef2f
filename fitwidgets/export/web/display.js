// What the page shows: first the saved snapshot, then whatever the live Python says.

import { OutputArea } from "./outputs.js";

/**
 * @typedef {object} Snapshot
 * @property {Record<string, object[]>} outputs by cell
 * @property {Record<string, import("./manager.js").State & {texts: object}>} models by id
 * @property {string[]} texts the long strings that models share
 */

const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Lets the browser paint and pass on the runtime. A timer would crawl in a background tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve));
}

/** @param {Snapshot} snapshot */
export function modelsOf({ models, texts }) {
  for (const model of Object.values(models)) {
    for (const [key, index] of Object.entries(model.texts)) model.state[key] = texts[index];
  }
  return models;
}

/** The update that turns one state of a model into another, or null if they are the same. */
function difference(before, after) {
  const binary = (model, key) => model.buffers.filter((_, i) => model.buffer_paths[i][0] === key);
  const keys = new Set([...Object.keys(after.state), ...after.buffer_paths.map(([key]) => key)]);
  const changed = [...keys].filter(
    (key) =>
      !same(before.state[key], after.state[key]) || !same(binary(before, key), binary(after, key)),
  );
  if (!changed.length) return null;
  const isChanged = (_, i) => changed.includes(after.buffer_paths[i][0]);
  const state = Object.fromEntries(changed.map((key) => [key, after.state[key]]));
  const data = { method: "update", state, buffer_paths: after.buffer_paths.filter(isChanged) };
  return { data, buffers: after.buffers.filter(isChanged) };
}

export class Display {
  #manager;
  #areas = new Map();
  #saved = {};
  #loadable;

  /**
   * @param {import("./manager.js").Manager} manager or a LabManager
   * @param {(state: object) => object} loadable see chooseModuleForm
   */
  constructor(manager, loadable) {
    this.#manager = manager;
    this.#loadable = loadable;
    for (const host of document.querySelectorAll("[data-cell]")) {
      this.#areas.set(host.dataset.cell, new OutputArea(host, manager));
    }
  }

  /** @param {Snapshot} snapshot */
  async draw(snapshot) {
    this.#saved = modelsOf(snapshot);
    for (const [id, model] of Object.entries(this.#saved)) this.#open(id, model);
    await this.#showOutputs(snapshot);
  }

  /**
   * Bring the saved widgets into line with the live ones. Only what differs is touched.
   * @param {Snapshot} snapshot
   * @param {() => void} beforeReplacing called if the live widgets are other ones altogether
   */
  async takeOver(snapshot, beforeReplacing) {
    const saved = this.#saved;
    const live = modelsOf(snapshot);
    const kind = (model) => [model?.state._model_name, model?.state._anywidget_id];
    const hasTwin = (id) => same(kind(saved[id]), kind(live[id]));
    if (!Object.keys(saved).every(hasTwin)) {
      // The code made other widgets this time, as code that draws unseeded numbers can.
      for (const area of this.#areas.values()) area.clear();
      await Promise.all(Object.keys(saved).map((id) => this.#manager.close(id)));
      beforeReplacing();
      return this.draw(snapshot);
    }
    const updates = [];
    for (const [id, model] of Object.entries(live)) {
      if (!(id in saved)) this.#open(id, model);
      else updates.push([id, difference(saved[id], model)]);
    }
    const needed = updates.filter(([, update]) => update);
    await Promise.all(
      needed.map(([id, { data, buffers }]) => this.#manager.deliver(id, data, buffers)),
    );
    await this.#showOutputs(snapshot);
  }

  /** Draw every widget afresh from its model. */
  redraw() {
    for (const area of this.#areas.values()) area.redraw();
  }

  /** Act on the messages that one input caused. */
  async apply(messages) {
    const manager = this.#manager;
    for (const { type, id, data, buffers } of messages) {
      if (type === "comm_open") this.#open(id, { ...data, buffers });
    }
    const steps = messages.map(({ type, id, data, buffers, cell, outputs }) => {
      if (type === "comm_msg") return manager.deliver(id, data, buffers);
      return type === "outputs" ? this.#areas.get(cell).show(outputs) : null;
    });
    await Promise.allSettled(steps);
    // Last, since an earlier message of the same answer may refer to a widget that closes.
    for (const { type, id } of messages) if (type === "comm_close") manager.close(id);
  }

  #open(id, model) {
    this.#manager.open(id, { ...model, state: this.#loadable(model.state) });
  }

  async #showOutputs({ outputs }) {
    for (const [cell, area] of this.#areas) {
      await area.show(outputs[cell]);
      await nextTask();
    }
  }
}
