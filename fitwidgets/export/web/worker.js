// Runs the page's Python. The first message brings the cells and files. The runtime's parts follow
// as they load, and after them JSON for Session.answer.

import { unpack } from "./parcels.js";

// Pyodide fetches its parts, and the page has already loaded them. Nothing is sent to this address.
const HERE = "https://runtime.invalid/";

// Starting makes many objects and little garbage, so collection waits until the cells have run.
// numpy is unzipped here because loadPackage would also write its tests and compile every extension.
const START = `
import gc, json, os, sys, zipfile
gc.disable()
with zipfile.ZipFile("/numpy.whl") as wheel:
    unused = (".pyi", ".h", ".c", ".a", ".pxd")
    names = [n for n in wheel.namelist() if "/tests/" not in n and not n.endswith(unused)]
    wheel.extractall("/page/site", names)
os.remove("/numpy.whl")
sys.dont_write_bytecode = True
sys.path[:0] = [os.getcwd(), "/page/site"]
from fitwidgets.export.kernel.session import Session
lambda arguments, send: Session(**json.loads(arguments), send=send)
`;

/**
 * @param {string[]} names
 * @returns {(name: string) => Promise<Response>} gives a part of the runtime once it has come
 */
function receiveRuntime(names) {
  const deliver = {};
  const parts = new Map(names.map((name) => [name, new Promise((done) => (deliver[name] = done))]));
  self.onmessage = ({ data }) => deliver[data.name](data.content);
  return async (name) => {
    const content = await parts.get(name);
    parts.delete(name);
    const body = typeof content === "string" ? unpack(content).body : content;
    const type = name.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    return new Response(body, { headers: { "Content-Type": type } });
  };
}

/** @param {Record<string, string>} [plain] the modules as files, where a policy allows no other */
async function startPyodide(part, plain) {
  const network = self.fetch;
  self.fetch = (address) => part(String(address).slice(HERE.length));
  // In WebKit a worker made from a data: address cannot import a blob.
  const asAddress = async (name) =>
    `data:text/javascript,${(await (await part(name)).text()).replace(/[%#?\n\r\t]/g, encodeURIComponent)}`;
  const load = async (name) => import(plain?.[name] ?? (await asAddress(name))).catch(unreadable);
  const [loader, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  self.postMessage({ underWay: true });
  // Pyodide only logs WebAssembly that it cannot compile, and then waits for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...parts) => instantiateStreaming(...parts).catch(unreadable);
  const pyodide = await loader.loadPyodide({
    indexURL: HERE,
    createPyodideModule: core.default,
    env: { PYTHONHASHSEED: "0" },
  });
  self.fetch = network;
  return pyodide;
}

function writeFiles(system, sizes, files) {
  let start = 0;
  for (const [name, size] of sizes) {
    const path = `/page/${name}`;
    system.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    system.writeFile(path, new Uint8Array(files, start, size));
    start += size;
  }
}

function unreadable(error) {
  const cause = /policy|CSP|unsafe-eval/i.test(error.message)
    ? "this site’s security policy does not let Python run (it needs 'unsafe-eval')"
    : "Python’s files did not arrive whole. The network may want you to log in first";
  self.postMessage({ cause });
  throw error;
}

function fail(error) {
  console.error(error);
  const lines = String(error.message ?? error)
    .trim()
    .split("\n");
  self.postMessage({ error: lines.at(-1) });
}

self.onmessage = async ({ data: { names, plain, session: options, folder, sizes, files } }) => {
  try {
    const part = receiveRuntime(names);
    const unpacked = unpack(files).arrayBuffer();
    const pyodide = await startPyodide(part, plain);
    const wheel = await part(names.find((name) => name.endsWith(".whl")));
    pyodide.FS.writeFile("/numpy.whl", new Uint8Array(await wheel.arrayBuffer()));
    writeFiles(pyodide.FS, sizes, await unpacked);
    pyodide.FS.mkdirTree(`/page/${folder}`);
    pyodide.FS.chdir(`/page/${folder}`);
    const send = (news) => self.postMessage({ news });
    const session = pyodide.runPython(START)(JSON.stringify(options), send);
    const { answer } = session;
    self.onmessage = ({ data }) => {
      try {
        self.postMessage({ answer: answer(data) });
      } catch (error) {
        fail(error);
      }
    };
    self.postMessage({ snapshot: session.start() });
    pyodide.runPython("gc.freeze(); gc.enable()");
  } catch (error) {
    fail(error);
  }
};
// Python can also die in a timer's callback.
self.onunhandledrejection = ({ reason }) => reason?.pyodide_fatal_error && fail(reason);
self.postMessage({ launched: true });
