// The conversation with Python, which host/widget.py describes, and the frames drawn ahead.

/** @typedef {import("./scene").Scene} Scene */
/** @typedef {{epoch: number, undoable: boolean, fixed: boolean, error: string, notice: string, scenes: Scene[]}} StageState */
/** @typedef {{scenes: (Scene | null)[], notice: string}} Frame */
/** @typedef {{filename: string, text: string}} Download */
/**
 * One action of one view. With `steps`, it is a handle that stands at `stop`.
 * @typedef {import("./scene").Action & {stage: number, view: number, stop?: number, steps?: number}} Target
 */
/** @typedef {{n: number, stage: number, do: string, key?: string, drag?: number, arguments?: any}} Sent */

const AT_REST_MS = 25;
const COVERED_MS = 50;
const SPEED_OVER_MS = 150;
const MOST_IN_FLIGHT = 3;
const AIM_AGAIN_MS = 50;
const SLOW_AFTER_MS = 4000;

/** @param {Target} target */
export const keyOf = (target) =>
  JSON.stringify([target.stage, target.view, target.do, target.arguments]);

/**
 * @param {string} batch As `ahead.deflated` writes it.
 * @returns {Promise<Record<number, string>>}
 */
function inflated(batch) {
  const text = atob(batch);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

export class Link {
  client = Math.random().toString(36).slice(2);
  /** Python has not answered for a long while. */
  slow = false;
  /** @type {Sent[]} Actions that Python has not yet acknowledged. */
  pending = [];
  /** @type {{key: string, id: number, stage: number, last: any} | undefined} */
  drag;
  #count = 0;
  /** @type {{n: number, at: number}[]} The last action of each unanswered message, and its time. */
  #inFlight = [];
  #roundTrip = 0;
  #lastTrip = 500;
  /** @type {{stop: number, at: number}[]} The latest moves of the drag in hand. */
  #trail = [];
  /** @type {Map<string, Target>} Every handle, as it was last painted. */
  #handles = new Map();
  /** @type {{hover?: string, focus?: string}} */
  #attention = {};
  /** @type {{key?: string, epoch?: number}} */
  #aimed = {};
  /** @type {{key?: string, epoch?: number, byStop: Record<number, string>}} */
  #frames = { byStop: {} };
  /** @type {{n: number, stage: number, epoch: number, frame: Frame} | undefined} */
  #preview;
  /** @type {Record<string, any>} */
  #timers = {};

  /**
   * @param {any} model
   * @param {() => void} paint
   * @param {(file: Download) => void} receiveFile
   */
  constructor(model, paint, receiveFile) {
    this.model = model;
    this.paint = paint;
    this.receiveFile = receiveFile;
    /** @type {{acks: Record<string, number>, stages: StageState[]}} */
    this.screen = JSON.parse(model.get("screen"));
    model.on("change:screen", this.#answered);
    model.on("msg:custom", this.#received);
  }

  close() {
    this.#flushPending();
    this.paint = () => {};
    Object.values(this.#timers).forEach(clearTimeout);
    this.model.off("change:screen", this.#answered);
    this.model.off("msg:custom", this.#received);
  }

  /**
   * What to paint: Python's last answer, unless a frame for a later move is at hand.
   * @param {number} index
   * @returns {StageState}
   */
  stage(index) {
    const answer = this.screen.stages[index];
    if (this.#preview?.stage !== index) return answer;
    const { scenes, notice } = this.#preview.frame;
    const merged = scenes.map((scene, view) => scene ?? answer.scenes[view]);
    return { ...answer, scenes: merged, notice, error: "", undoable: true };
  }

  /**
   * What was last entered in an input, while the painted scene does not yet show it.
   * @param {Target} target
   */
  unshown(target) {
    const key = keyOf(target);
    const last = this.pending.findLast((each) => each.key === key);
    return last && last.n !== this.#preview?.n ? last.arguments : undefined;
  }

  /**
   * The same, but for as long as the input is held or unanswered.
   * @param {Target} target
   */
  entered(target) {
    const key = keyOf(target);
    if (this.drag?.key === key) return this.drag.last;
    return this.pending.findLast((each) => each.key === key)?.arguments;
  }

  /**
   * @param {Target} target
   * @param {object} [entered]
   */
  act(target, entered) {
    this.release();
    this.#queue(target, entered);
    this.#send();
    this.paint();
  }

  /**
   * @param {number} stage
   * @param {"undo" | "redo" | "reset"} command
   */
  command(stage, command) {
    this.release();
    this.pending.push({ n: ++this.#count, stage, do: command });
    this.#send();
    this.paint();
  }

  /**
   * One step of a drag. The first starts it, and `release` ends it.
   * @param {Target} target
   * @param {Record<string, any>} place
   */
  move(target, place) {
    const key = keyOf(target);
    if (this.drag?.key !== key) this.release();
    this.drag ??= {
      key,
      id: ++this.#count,
      stage: target.stage,
      last: undefined,
    };
    if (JSON.stringify(place) === JSON.stringify(this.drag.last)) return;
    this.drag.last = place;
    this.#trail = [...this.#trail.slice(-20), { stop: place.stop, at: performance.now() }];
    // Python starts each move from the grab, so only the last one matters.
    if (this.pending.at(-1)?.drag === this.drag.id) this.pending.pop();
    this.#queue(target, place, this.drag.id);
    const covered = this.#showFrame();
    if (!covered && !this.#inFlight.length) this.#send();
    this.paint();
    if (covered) this.#sendSoon();
    // A resting hand's last move need not wait a round trip behind the one in flight.
    else if (this.#inFlight.length) this.#after("rest", AT_REST_MS, this.#flushPending);
  }

  release() {
    if (!this.drag) return;
    const { stage, id } = this.drag;
    this.drag = undefined;
    this.#trail = [];
    this.pending.push({ n: ++this.#count, stage, do: "release", drag: id });
    this.#send();
    this.paint();
  }

  /**
   * Ends the drag of an input that loses the focus. In Firefox, the next one's has already begun.
   * @param {Target} target
   */
  leave(target) {
    if (this.drag?.key === keyOf(target)) this.release();
  }

  /**
   * Notes where a handle stands. Returns the listeners that ask for its frames.
   * @param {Target} target
   */
  offer(target) {
    const key = keyOf(target);
    this.#handles.set(key, target);
    const attend = (/** @type {"hover" | "focus"} */ how, /** @type {boolean} */ present) => {
      if (present) this.#attention[how] = key;
      else if (this.#attention[how] === key) delete this.#attention[how];
      this.#aimAgain();
    };
    return {
      onPointerEnter: () => attend("hover", true),
      onPointerLeave: () => attend("hover", false),
      onFocusIn: (/** @type {any} */ { target }) =>
        attend("focus", target.matches(":focus-visible")),
      onFocusOut: () => attend("focus", false),
    };
  }

  /**
   * @param {Target} target
   * @param {object | undefined} entered
   * @param {number} [drag]
   */
  #queue(target, entered, drag) {
    const { stage, view, arguments: fixed } = target;
    const action = {
      stage,
      view,
      do: target.do,
      arguments: { ...fixed, ...entered },
      drag,
    };
    this.pending.push({ ...action, n: ++this.#count, key: keyOf(target) });
  }

  #aim() {
    const key = this.drag?.key ?? this.#attention.hover ?? this.#attention.focus;
    const target = this.#handles.get(key ?? "");
    if (!key || !target?.steps) return undefined;
    const stop = this.entered(target)?.stop ?? target.stop;
    return { ...target, key, stop, lead: this.#lead(stop) };
  }

  /**
   * How many stops the hand will have gone on by the time that Python answers.
   * @param {number} stop
   */
  #lead(stop) {
    const since = performance.now() - SPEED_OVER_MS;
    const earlier = this.#trail.findLast(({ at }) => at < since) ?? this.#trail[0];
    if (!earlier || this.#trail[this.#trail.length - 1].at < since) return 0;
    const elapsed = Math.max(performance.now() - earlier.at, COVERED_MS);
    return Math.round(((stop - earlier.stop) * this.#roundTrip) / elapsed);
  }

  #aimAgain = () => {
    const aim = this.#aim();
    const epoch = aim && this.screen.stages[aim.stage].epoch;
    if (aim?.key !== this.#aimed.key || epoch !== this.#aimed.epoch) this.#send();
  };

  #send() {
    const aim = this.#aim();
    this.#aimed = {
      key: aim?.key,
      epoch: aim && this.screen.stages[aim.stage].epoch,
    };
    const last = this.pending.at(-1)?.n;
    if (last && last !== this.#inFlight.at(-1)?.n) {
      this.#inFlight.push({ n: last, at: performance.now() });
    }
    if (last && !this.#timers.slow) {
      this.#after("slow", SLOW_AFTER_MS, () => ((this.slow = true), this.paint()));
    }
    this.model.send({
      client: this.client,
      actions: this.pending.slice(),
      aim,
    });
  }

  #flushPending = () => {
    const last = this.pending.at(-1)?.n;
    if (last && last !== this.#inFlight.at(-1)?.n && this.#inFlight.length < MOST_IN_FLIGHT) {
      this.#send();
    }
  };

  /** A move that a frame already shows can wait, which spares both the paint and the kernel. */
  #sendSoon() {
    this.#timers.soon ??= setTimeout(() => {
      this.#timers.soon = undefined;
      this.#flushPending();
    }, COVERED_MS);
  }

  /** Shows the frame for the last move, if there is one and nothing else may have voided it. */
  #showFrame() {
    const last = this.pending.findLast((each) => each.key);
    if (!last?.drag || this.pending.some((each) => each.drag !== last.drag)) return false;
    const { key, epoch, byStop } = this.#frames;
    const text = byStop[last.arguments.stop];
    if (!text || key !== last.key || epoch !== this.screen.stages[last.stage].epoch) return false;
    if (this.#preview?.n === last.n) return false;
    this.#preview = {
      n: last.n,
      stage: last.stage,
      epoch,
      frame: JSON.parse(text),
    };
    return true;
  }

  #answered = () => {
    this.screen = JSON.parse(this.model.get("screen"));
    const ack = this.screen.acks[this.client] ?? 0;
    const answered = this.#inFlight.findLast(({ n }) => n <= ack);
    if (answered) {
      // The shorter of the last two, since one answer may have waited behind a running cell.
      const trip = performance.now() - answered.at;
      [this.#roundTrip, this.#lastTrip] = [Math.min(trip, this.#lastTrip), trip];
      this.#timers.slow = clearTimeout(this.#timers.slow);
      this.slow = false;
    }
    this.pending = this.pending.filter(({ n }) => n > ack);
    this.#inFlight = this.#inFlight.filter(({ n }) => n > ack);
    const preview = this.#preview;
    if (
      preview &&
      (preview.n <= ack || preview.epoch !== this.screen.stages[preview.stage].epoch)
    ) {
      this.#preview = undefined;
    }
    this.#showFrame();
    this.paint();
    if (this.#preview && this.#preview.n === this.pending.at(-1)?.n) this.#sendSoon();
    else if (!this.#inFlight.length) this.#flushPending();
    this.#after("aim", AIM_AGAIN_MS, this.#aimAgain);
  };

  #received = async (/** @type {any} */ { client, download, key, epoch, frames }) => {
    if (client !== this.client) return;
    if (download) return this.receiveFile(download);
    // Only one handle's frames are ever kept.
    if (key !== this.#frames.key || epoch !== this.#frames.epoch) {
      this.#frames = { key, epoch, byStop: {} };
    }
    if (key === this.#aimed.key) this.#aimed.epoch = epoch;
    Object.assign(this.#frames.byStop, await inflated(frames));
    if (this.#showFrame()) this.paint();
  };

  /**
   * @param {string} name
   * @param {number} delay
   * @param {() => void} work
   */
  #after(name, delay, work) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(work, delay);
  }
}
