// Chooses the form in which widgets' own JavaScript is imported.

import { blockedByPolicy } from "./status.js";

const isAddress = (source) => /^https?:\/\//.test(source);
const blobOf = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
const imported = new Map();

/** @param {string} source a module's text or its address */
export function importModule(source) {
  if (!imported.has(source))
    imported.set(source, import(isAddress(source) ? source : blobOf(source)));
  return imported.get(source);
}

/**
 * A site's policy may forbid importing text. An offline folder then has each module as a file.
 * @param {Record<string, {state: object}>} models the saved ones, by id
 * @param {Record<string, string>} plain the file of each one's module
 * @returns {Promise<(state: object) => object>} gives a model's state with a module that can load
 */
export async function chooseModuleForm(models, plain) {
  const ids = Object.keys(models).filter((id) => models[id].state._esm);
  const refuse = () => Promise.reject(blockedByPolicy());
  try {
    if (ids.length) await importModule("");
    return (state) => state;
  } catch {
    if (!ids.every((id) => id in plain)) return refuse();
  }
  const files = new Map(
    ids.map((id) => [models[id].state._esm, new URL(plain[id], location).href]),
  );
  await Promise.all([...files.values()].map(importModule)).catch(refuse);
  return (state) => (files.has(state._esm) ? { ...state, _esm: files.get(state._esm) } : state);
}
