// Loads the widget libraries' front ends, which are AMD bundles built for the classic notebook.

const BASE = "@jupyter-widgets/base";

/**
 * @param {Record<string, string>} sources each bundle, by module name
 * @returns {Promise<(name: string) => object>} gives a module, running its bundle on first use
 */
export async function openLibraries(sources) {
  const modules = { module: { uri: "https://unused.invalid/" } };

  function library(wanted) {
    // One bundle holds the base classes and the stock controls.
    const name = wanted.startsWith("@jupyter-widgets/") ? BASE : wanted;
    if (name in modules) return modules[name];
    if (!(name in sources)) throw new Error(`This page has no front end for ${name}.`);
    const define = (...parts) => {
      const needs = parts.find(Array.isArray) ?? [];
      modules[name] = parts.at(-1)(...needs.map(library));
    };
    define.amd = {};
    new Function("define", sources[name])(define);
    return modules[name];
  }

  // The base bundle adds its style sheets while it hooks into a notebook, so it is shown an
  // empty one.
  const ignore = () => {};
  const notebook = { version: "6.5.0", notebook: { container: { on: ignore } } };
  const outputArea = { OutputArea: { prototype: { register_mime_type: ignore } } };
  window.Jupyter = notebook;
  window.requirejs = Object.assign(() => {}, { config: ignore });
  const base = library(BASE);
  window.requirejs = (needs, loaded) => loaded(notebook, { on: ignore }, outputArea);
  await base.load_ipython_extension();
  delete window.requirejs;
  delete window.Jupyter;
  return library;
}
