// Times a gesture the same way for every library: from the pointer event to the end of the last
// frame in which anything in the output changed, be it an element, an image or a canvas. It waits
// for the kernel's answer, so a picture drawn ahead counts only if that answer leaves it as it is.

(() => {
  const QUIET_MS = 150;
  const NOT_PICTURE = ".widget-slider, .fw-controls, .fw-slider, .fw-handle";
  const state = { pressed: 0, painted: 0, changed: 0, pictureChanged: false };

  // A ResizeObserver runs after a frame's animation callbacks and just before its paint, and a
  // message posted from it arrives just after.
  const probe = document.body.appendChild(document.createElement("div"));
  probe.style.cssText = "position:fixed;top:0;height:0;contain:strict";
  const channel = new MessageChannel();
  channel.port1.onmessage = () => (state.painted = performance.now());
  new ResizeObserver(() => {
    state.film?.push([...state.pointer, fingerprint()]);
    channel.port2.postMessage(0);
  }).observe(probe);
  let size = 0;
  const awaitPaint = () => (probe.style.width = `${(size = (size % 997) + 1)}px`);
  const changed = (/** @type {boolean} */ inPicture) => {
    state.changed = performance.now();
    state.pictureChanged ||= inPicture;
    awaitPaint();
  };

  const drawing = [
    [CanvasRenderingContext2D, "drawImage"],
    [WebGLRenderingContext, "drawArrays"],
    [WebGLRenderingContext, "drawElements"],
  ];
  for (const [{ prototype }, name] of drawing) {
    const original = prototype[name];
    prototype[name] = function (...values) {
      changed(true);
      return original.apply(this, values);
    };
  }
  const elementOf = ({ target }) => (target.closest ? target : target.parentElement);
  const shows = (record) => {
    const { target, attributeName: name, oldValue } = record;
    if (record.type === "characterData" && target.data === oldValue) return false;
    if (name && (/^(data|aria)-/.test(name) || target.getAttribute(name) === oldValue))
      return false;
    return !elementOf(record)?.closest(".fw-unseen");
  };
  const mutations = new MutationObserver((records) => {
    if (!records.some(shows)) return;
    changed(records.some((each) => shows(each) && !elementOf(each)?.closest(NOT_PICTURE)));
  });
  document.addEventListener("load", () => changed(true), true);

  const kernel = () => window.jupyterapp?.shell.currentWidget.sessionContext.session.kernel;
  const waiting = () => document.querySelector(".fw[data-waiting]");
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  /** Every stroke and number of a lab, but not its knobs. */
  const fingerprint = () =>
    [...state.output.querySelectorAll(".fw-chart > svg, .fw-numbers, .fw-formula")]
      .map((part) => part.innerHTML)
      .join();

  window.stopwatch = {
    /** Watches `output`, starting the clock now and again at each `eventType`. */
    watch(output, eventType) {
      mutations.disconnect();
      mutations.observe(output, {
        subtree: true,
        childList: true,
        attributes: true,
        attributeOldValue: true,
        characterData: true,
        characterDataOldValue: true,
      });
      Object.assign(state, { output, eventType, pressed: performance.now() });
    },
    async lap() {
      const giveUp = performance.now() + 30_000;
      while (
        !state.pictureChanged ||
        waiting() ||
        kernel()?.status === "busy" ||
        performance.now() - state.changed < QUIET_MS ||
        state.painted < state.changed
      ) {
        if (performance.now() > giveUp) throw new Error("The picture never changed.");
        await sleep(30 + 17 * Math.random());
      }
      return state.painted - state.pressed;
    },
    /** Starts noting, for every frame painted, where the pointer is and what is shown. */
    film() {
      state.film = [];
    },
    /** Ends the film, and gives the places at which its pictures were shown. */
    cut() {
      const { film } = state;
      state.film = undefined;
      return film.map(([x, y, picture]) => [x, y, digest(picture)]);
    },
    /** The picture once Python has answered. */
    async answer() {
      while (waiting()) await sleep(2);
      return digest(fingerprint());
    },
    /** Starts counting what the kernel sends. */
    listen() {
      if (!state.heard) {
        kernel().anyMessage.connect((_, { msg, direction }) => {
          if (direction === "recv") state.heard.push(msg);
        });
      }
      state.heard = [];
    },
    heard() {
      const bytes = ({ buffers = [], ...rest }) =>
        buffers.reduce((sum, each) => sum + each.byteLength, JSON.stringify(rest).length);
      return [state.heard.length, state.heard.reduce((sum, each) => sum + bytes(each), 0)];
    },
  };

  function digest(text) {
    let hash = 0;
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    return hash;
  }

  for (const type of ["pointermove", "pointerup"]) {
    const start = (event) => {
      state.pointer = [Math.round(event.clientX), Math.round(event.clientY)];
      if (state.film) awaitPaint();
      if (type === state.eventType)
        Object.assign(state, { pressed: event.timeStamp, pictureChanged: false });
    };
    window.addEventListener(type, start, true);
  }
})();
