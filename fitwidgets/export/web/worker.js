// Runs the page's Python. The first message brings the runtime, files and cells; each later one
// is JSON for Session.answer.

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

const text = (buffer) => new TextDecoder().decode(buffer);
const load = (buffer) => import(`data:text/javascript,${encodeURIComponent(text(buffer))}`);

async function startPyodide(runtime) {
  const network = self.fetch;
  self.fetch = async (address) => {
    const name = String(address).slice(HERE.length);
    const type = name.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(runtime[name], { headers: { "Content-Type": type } });
  };
  const [loader, core] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => load(runtime[name])),
  );
  // Pyodide only logs WebAssembly that it cannot compile, and then waits for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...parts) => instantiateStreaming(...parts).catch(fail);
  const pyodide = await loader.loadPyodide({
    indexURL: HERE,
    createPyodideModule: core.default,
    env: { PYTHONHASHSEED: "0" },
  });
  self.fetch = network;
  const wheel = Object.keys(runtime).find((name) => name.endsWith(".whl"));
  pyodide.FS.writeFile("/numpy.whl", new Uint8Array(runtime[wheel]));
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

self.onmessage = async ({ data: { runtime, cells, folder, sizes, files } }) => {
  try {
    const pyodide = await startPyodide(runtime);
    writeFiles(pyodide.FS, sizes, files);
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
