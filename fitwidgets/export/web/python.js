// The page's side of the line to Python, which runs in a worker.

import { packedParcel, parcel, toBase64 } from "page/parcels.js";

const STALL_SECONDS = 60;

/** Load a runtime file that an offline folder holds as a script. */
async function fromScript(name, address) {
  await new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = resolve;
    script.onerror = () => reject(new Error(`${address} did not load`));
    document.head.append(script);
  });
  const packed = self.fitwidgetsRuntime?.[name];
  if (!packed) throw new Error(`${address} is damaged`);
  delete self.fitwidgetsRuntime[name];
  return packed;
}

async function fromNetwork(address) {
  try {
    const response = await fetch(address);
    if (response.ok) return await response.blob();
    throw new Error(`status ${response.status}`);
  } catch (error) {
    throw new Error(`${address} did not load (${error.message})`, { cause: error });
  }
}

export class Python {
  #worker;
  #waiting = [];
  #inFlight = [];
  #receive;

  /**
   * Start Python and run the cells.
   * @param {{underWay: () => void, slow: () => void, crashed: (error: Error) => void}} report
   * @returns {Promise<object>} the snapshot after the last cell
   */
  async start({ underWay, slow, crashed }) {
    const { worker, runtime, ...program } = await parcel("program").json();
    const timer = setTimeout(slow, STALL_SECONDS * 1000);
    try {
      // Not a blob address, which Chromium refuses for a page opened from disk.
      const source = `data:text/javascript,${encodeURIComponent(worker)}`;
      this.#worker = new Worker(source, { type: "module" });
      // All unpacking is left to the worker, since this thread is busy drawing.
      const parcels = import.meta.resolve("page/parcels.js");
      const [names, files] = [Object.keys(runtime), packedParcel("files")];
      this.#worker.postMessage({ ...program, names, files, parcels });
      const loads = Object.entries(runtime).map(async ([name, address]) => {
        const content = await (URL.canParse(address)
          ? fromNetwork(address)
          : fromScript(name, address));
        this.#worker.postMessage({ name, content });
      });
      return await new Promise((resolve, reject) => {
        let fail = reject;
        Promise.all(loads).catch(reject);
        this.#worker.onerror = ({ message }) => fail(new Error(message ?? "workers are blocked"));
        this.#worker.onmessage = ({ data }) => {
          if (data.underWay) return underWay();
          if (data.error) return fail(new Error(data.error));
          if (!data.snapshot) return this.#answered(JSON.parse(data.answer));
          fail = crashed;
          resolve(JSON.parse(data.snapshot));
        };
      });
    } catch (error) {
      this.#worker?.terminate();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * Send on what the reader has done so far, and from now on send at once.
   * @param {(messages: object[]) => Promise<void>} receive
   * @param {(message: object) => boolean} stillApplies
   */
  async connect(receive, stillApplies) {
    this.#receive = receive;
    const early = this.#waiting.splice(0).filter(stillApplies);
    await Promise.all(early.map((message) => new Promise((done) => this.#post(message, done))));
  }

  sendToWidget(id, data, buffers, answered) {
    this.#post({ type: "comm_msg", id, data, buffers: buffers.map(toBase64) }, answered);
  }

  runCell(cell) {
    this.#post({ type: "run", cell }, () => {});
  }

  #post(message, answered) {
    if (this.#receive) {
      this.#inFlight.push(answered);
      this.#worker.postMessage(JSON.stringify(message));
      return;
    }
    // Answered at once, or each widget would hold back its later input, and the order between
    // widgets would be lost. Of an unbroken drag, only the end is kept.
    const last = this.#waiting.at(-1);
    if (last && supersedes(message, last)) this.#waiting.pop();
    this.#waiting.push(message);
    queueMicrotask(answered);
  }

  #answered(messages) {
    this.#receive(messages).finally(this.#inFlight.shift());
  }
}

function supersedes(message, earlier) {
  const [now, before] = [message, earlier].map(({ data }) => data?.state);
  if (!now || !before || message.id !== earlier.id || earlier.buffers.length) return false;
  return Object.keys(before).every((key) => key in now);
}
