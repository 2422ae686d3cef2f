// The page's side of the line to Python, which runs in a worker.

import { packedParcel, parcel, toBase64 } from "./parcels.js";
import { Cause, blockedByPolicy } from "./status.js";

/** Load a runtime file that an offline folder holds as a script. */
async function fromScript(name, address) {
  await new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = resolve;
    script.onerror = () => reject(missingFile(address));
    document.head.append(script);
  });
  const packed = self.fitwidgetsRuntime?.[name];
  if (!packed) throw new Cause(`the file ${address} is damaged`);
  delete self.fitwidgetsRuntime[name];
  return packed;
}

function missingFile(address) {
  const inSandbox = location.protocol === "file:" && parent !== window;
  return new Cause(
    `the file ${address} did not load. The connection may have dropped, or the runtime folder ` +
      "is not beside this page" +
      (inSandbox ? ". A sandboxed frame opened from disk also needs allow-same-origin" : ""),
  );
}

/** WebKit's worker cannot read a posted Blob, so this gives an ArrayBuffer. */
async function fromNetwork(address) {
  let detail = "The connection is down, or this network blocks that site";
  try {
    const response = await fetch(address);
    if (response.ok) return await response.arrayBuffer();
    detail = `It answered with status ${response.status}`;
  } catch (error) {
    console.error(error);
  }
  throw new Cause(`Python could not be downloaded from ${new URL(address).host}. ${detail}`);
}

/** @returns {Promise<Worker>} once its script runs */
function launchWorker(address) {
  return new Promise((resolve, reject) => {
    const worker = new Worker(address, { type: "module" });
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => (event.preventDefault(), reject(blockedByPolicy()));
  });
}

export class Python {
  #worker;
  #waiting = [];
  #inFlight = [];
  #unread = [];
  #receive = (messages) => void this.#unread.push(messages);
  #isConnected = false;
  #crash;

  /**
   * Start Python and run the cells.
   * @param {Record<string, string> | null} stored what the browser keeps for this page
   * @param {() => void} underWay called once the worker no longer needs this thread to launch
   * @returns {Promise<object>} the snapshot after the last cell
   */
  async start(stored, underWay) {
    const { worker, runtime, plain, session, ...program } = await parcel("program").json();
    const loads = Object.entries(runtime).map(async ([name, address]) => {
      const content = await (/^https?:/.test(address)
        ? fromNetwork(address)
        : fromScript(name, address));
      return { name, content };
    });
    const loaded = Promise.all(loads);
    loaded.catch(() => {}); // reported below
    try {
      // Not a blob address, which Chromium refuses for a page opened from disk.
      this.#worker = await launchWorker(`data:text/javascript,${encodeURIComponent(worker)}`);
    } catch {
      if (!plain) throw blockedByPolicy();
      const whole = Object.entries(plain).map(([name, at]) => [name, new URL(at, location).href]);
      program.plain = Object.fromEntries(whole);
      this.#worker = await launchWorker(plain.worker).catch(() =>
        Promise.reject(blockedByPolicy()),
      );
    }
    // All unpacking is left to the worker, since this thread is busy drawing.
    const [names, files] = [Object.keys(runtime), packedParcel("files")];
    this.#worker.postMessage({ ...program, names, files, session: { ...session, stored } });
    const forward = (part) =>
      this.#worker.postMessage(part, part.content instanceof ArrayBuffer ? [part.content] : []);
    for (const load of loads) load.then(forward, () => {});

    let stop;
    this.#crash = new Promise((resolve) => (stop = resolve));
    this.#crash.then(() => this.#worker.terminate());
    loaded.catch(stop);
    return new Promise((resolve, reject) => {
      this.#crash.then(reject);
      this.#worker.onerror = ({ message }) => stop(new Error(message));
      this.#worker.onmessage = ({ data }) => {
        if (data.underWay) underWay();
        else if (data.cause) stop(new Cause(data.cause));
        else if (data.error) stop(new Error(data.error));
        else if (data.snapshot) resolve(JSON.parse(data.snapshot));
        else if (data.news) this.#receive(JSON.parse(data.news));
        else this.#receive(JSON.parse(data.answer)).finally(this.#inFlight.shift());
      };
    });
  }

  /**
   * Exchange the messages that have waited, and from now on pass them at once.
   * @param {(messages: object[]) => Promise<void>} receive
   * @returns {Promise<Error>} settles only if Python stops
   */
  connect(receive) {
    this.#receive = receive;
    this.#isConnected = true;
    this.#unread.splice(0).forEach((messages) => receive(messages));
    for (const [message, answered] of this.#waiting.splice(0)) this.post(message, answered);
    return this.#crash;
  }

  /** Drop what widgets have said so far, because others are about to take their ids. */
  forgetWidgetMessages() {
    this.#waiting = this.#waiting.filter(([{ type }]) => type !== "comm_msg");
  }

  sendToWidget(id, data, buffers, answered) {
    this.post({ type: "comm_msg", id, data, buffers: buffers.map(toBase64) }, answered);
  }

  post(message, answered = () => {}) {
    if (!this.#isConnected) return void this.#waiting.push([message, answered]);
    this.#inFlight.push(answered);
    this.#worker.postMessage(JSON.stringify(message));
  }
}
