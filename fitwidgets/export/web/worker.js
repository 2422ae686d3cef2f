// Runs the page's Python. The first message brings the cells and files. The runtime's parts follow
// as they load, and after them JSON for Session.answer.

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
lambda cells: Session(json.loads(cells))
`;

/**
 * @param {string[]} names
 * @param {(packed: string) => Promise<Response>} unpack
 * @returns {(name: string) => Promise<Response>} gives a part of the runtime once it has come
 */
function receiveRuntime(names, unpack) {
  const deliver = {};
  const parts = new Map(names.map((name) => [name, new Promise((done) => (deliver[name] = done))]));
  self.onmessage = ({ data }) => deliver[data.name](data.content);
  return async (name) => {
    const content = await parts.get(name);
    parts.delete(name);
    const body = typeof content === "string" ? (await unpack(content)).body : content;
    const type = name.endsWith(".wasm") ? "application/wasm" : "text/javascript";
    return new Response(body, { headers: { "Content-Type": type } });
  };
}

async function startPyodide(part) {
  const network = self.fetch;
  self.fetch = (address) => part(String(address).slice(HERE.length));
  const load = async (name) => import(URL.createObjectURL(await (await part(name)).blob()));
  const [loader, core] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  self.postMessage({ underWay: true });
  // Pyodide only logs WebAssembly that it cannot compile, and then waits for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...parts) => instantiateStreaming(...parts).catch(fail);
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

function fail(error) {
  console.error(error);
  const lines = String(error.message ?? error)
    .trim()
    .split("\n");
  self.postMessage({ error: lines.at(-1) });
}

self.onmessage = async ({ data: { names, parcels, cells, folder, sizes, files } }) => {
  try {
    const opener = import(parcels);
    const part = receiveRuntime(names, async (packed) => (await opener).unpack(packed));
    const pyodide = await startPyodide(part);
    const wheel = await part(names.find((name) => name.endsWith(".whl")));
    pyodide.FS.writeFile("/numpy.whl", new Uint8Array(await wheel.arrayBuffer()));
    writeFiles(pyodide.FS, sizes, await (await opener).unpack(files).arrayBuffer());
    pyodide.FS.mkdirTree(`/page/${folder}`);
    pyodide.FS.chdir(`/page/${folder}`);
    const session = pyodide.runPython(START)(JSON.stringify(cells));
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
