// Times a gesture the same way for every library: from the pointer event to the end of the last
// frame in which anything in the output changed, be it an element, an image or a canvas.

(() => {
  const QUIET_MS = 250;
  const SLIDERS = ".widget-slider, .fw-controls";
  const state = { pressed: 0, painted: 0, changed: 0, pictureChanged: false };

  // A ResizeObserver runs after a frame's animation callbacks and just before its paint, and a
  // message posted from it arrives just after.
  const probe = document.body.appendChild(document.createElement("div"));
  probe.style.cssText = "position:fixed;top:0;height:0;contain:strict";
  const channel = new MessageChannel();
  channel.port1.onmessage = () => (state.painted = performance.now());
  new ResizeObserver(() => channel.port2.postMessage(0)).observe(probe);
  let size = 0;
  const changed = (/** @type {boolean} */ inPicture) => {
    state.changed = performance.now();
    state.pictureChanged ||= inPicture;
    probe.style.width = `${(size = (size % 997) + 1)}px`;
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
  const mutations = new MutationObserver(([first, ...rest]) => {
    const elementOf = ({ target }) => (target.closest ? target : target.parentElement);
    changed([first, rest.at(-1) ?? first].some((each) => !elementOf(each)?.closest(SLIDERS)));
  });
  document.addEventListener("load", () => changed(true), true);

  const busy = () =>
    document.querySelector(".fw[data-waiting]") ||
    window.jupyterapp?.shell.currentWidget.sessionContext.session.kernel.status === "busy";

  window.stopwatch = {
    /** Watches `output`, starting the clock at each `eventType`. */
    watch(output, eventType) {
      mutations.disconnect();
      mutations.observe(output, {
        subtree: true,
        childList: true,
        attributes: true,
        characterData: true,
      });
      state.eventType = eventType;
    },
    async lap() {
      const giveUp = performance.now() + 60_000;
      while (
        !state.pictureChanged ||
        busy() ||
        performance.now() - state.changed < QUIET_MS ||
        state.painted < state.changed
      ) {
        if (performance.now() > giveUp) throw new Error("The picture never changed.");
        await new Promise((done) => setTimeout(done, 100));
      }
      return state.painted - state.pressed;
    },
  };
  for (const type of ["pointermove", "pointerup"]) {
    const start = (event) => {
      if (type === state.eventType)
        Object.assign(state, { pressed: event.timeStamp, pictureChanged: false });
    };
    window.addEventListener(type, start, true);
  }
})();
