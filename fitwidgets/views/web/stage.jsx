// Lays out the scenes of one Live: tasks and pictures, one number and the controls, and the bar.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Bar } from "./bar.jsx";
import { Chart } from "./chart.jsx";
import { InView, useSize } from "./context.js";
import { Inputs, sendFile } from "./fields.jsx";
import { lookOf } from "./geometry.js";
import { Guest } from "./guest.jsx";
import { Formula } from "./marks.jsx";
import { announce, historyKey } from "./page.js";
import { Rows } from "./rows.jsx";
import { SaveMenu, usePresenting } from "./tools.jsx";

/** @typedef {import("./scene").Scene} Scene */

const NARROW = 680;
const ROOMY = 980;
const PICTURE_HEIGHT = 420;
// With its margins, what JupyterLab leaves of a 1280×720 screen.
const TALLEST = 584;
const WAITING = "Waiting for Python, which is busy, starting or stopped.";

/** @param {Scene} scene */
const hasHandles = ({ pictures = [] }) =>
  pictures.some((each) => each.kind === "chart" && each.handles.length);

/** @param {{task: import("./scene").Task}} props */
const Task = ({ task }) => (
  <div class={`fw-task${task.done ? " fw-done" : ""}`} data-kind={task.kind}>
    <p class="fw-goal">
      <b>{task.kind}:</b> {task.text}
    </p>
    <div class="fw-standing">
      <p class={task.status || task.progress ? undefined : "fw-unseen"}>
        <b role="status">{task.status}</b> {task.progress}
      </p>
      <Inputs fields={task.fields} />
      {task.hint && (
        <details>
          <summary>Hint</summary>
          {task.hint}
        </details>
      )}
    </div>
    {task.explanation && (
      <p class="fw-explanation" tabIndex={0}>
        {task.explanation}
      </p>
    )}
  </div>
);

/** @param {{scene: Scene}} props */
function Pictures({ scene: { pictures = [], summary = "" } }) {
  const isSmall = (/** @type {any} */ picture) => picture.small;
  const endMargin = pictures.some((each) => each.kind === "chart" && each.ends.length);
  const drawn = (/** @type {typeof pictures[0]} */ picture) =>
    picture.kind === "guest" ? (
      <Guest summary={summary} />
    ) : picture.kind === "rows" ? (
      <Rows picture={picture} summary={summary} />
    ) : (
      <Chart picture={picture} summary={summary} endMargin={endMargin && !picture.small} />
    );
  const large = pictures.filter((each) => !isSmall(each));
  return (
    <div class="fw-view" style={{ flexGrow: 10 * (pictures[0].share ?? 1) }}>
      {large.map(drawn)}
      {pictures.some(isSmall) && <div class="fw-strip">{pictures.filter(isSmall).map(drawn)}</div>}
    </div>
  );
}

/**
 * Text that wraps differently in mid-drag must not resize the picture under the hand.
 * @param {import("preact").RefObject<HTMLElement>} stage
 * @param {boolean} held
 */
function useFrozenLayout(stage, held) {
  const heights = useRef(/** @type {[HTMLElement, number][]} */ ([]));
  useLayoutEffect(() => {
    for (const [part, height] of heights.current) part.style.height = held ? `${height}px` : "";
  }, [held]);
  return () => {
    if (held) return;
    const parts =
      stage.current?.querySelectorAll(".fw-tasks, .fw-under, .fw-bars, .fw-numbers") ?? [];
    heights.current = [...parts].map((/** @type {any} */ part) => [
      part,
      parseFloat(getComputedStyle(part).height),
    ]);
  };
}

/** @param {{link: import("./link.js").Link, index: number}} props */
export function Stage({ link, index }) {
  const { scenes, undoable, fixed, error, notice } = link.stage(index);
  const [frame, width, height] = useSize();
  const stage = useRef(/** @type {HTMLElement | null} */ (null));
  const news = useRef(null);
  const { presenting, toggle, scale } = usePresenting(frame, width, height);
  const [more, setMore] = useState(/** @type {{focus?: string} | undefined} */ (undefined));
  const [refusal, setRefusal] = useState("");
  const measureLayout = useFrozenLayout(stage, link.drag?.stage === index);

  const typeInto = (/** @type {string} */ focus) => setMore({ focus });
  useLayoutEffect(() => {
    const boxes = [...(stage.current?.querySelectorAll("input") ?? [])];
    const box = boxes.find((each) => each.getAttribute("aria-label") === more?.focus);
    box?.focus();
    box?.select();
  }, [more]);

  /** Some part of each scene that has it, drawn where its actions reach that scene's view. */
  const each = (/** @type {(scene: Scene) => any} */ part) =>
    scenes.map((scene, view) => {
      const content = part(scene);
      const place = { link, stage: index, view, typeInto, refuse: setRefusal };
      return (
        content && (
          <InView.Provider key={view} value={place}>
            {content}
          </InView.Provider>
        )
      );
    });
  const all = (/** @type {"fields" | "more" | "saves"} */ part) =>
    scenes.flatMap((scene) => scene[part] ?? []);

  const pictured = scenes.filter((scene) => scene.pictures?.length);
  const withBar = scenes.find((scene) => scene.bar);
  const lead = withBar ?? scenes.find((scene) => scene.headline);
  const summary = (lead ?? scenes.findLast((scene) => scene.summary))?.summary ?? "";
  const spoken = useRef(summary);
  useEffect(() => {
    if (summary !== spoken.current) announce(news.current, summary, Boolean(withBar));
    spoken.current = summary;
  }, [summary]);

  const files = scenes.flatMap((scene, view) =>
    [...(scene.fields ?? []), ...(scene.task?.fields ?? []), ...(scene.saves ?? [])]
      .filter(({ kind }) => kind === "file")
      .map(({ action }) => ({
        do: "",
        arguments: {},
        ...action,
        stage: index,
        view,
      })),
  );
  const onDrag = (/** @type {DragEvent} */ event) => {
    if (!files.length || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const [file] = event.dataTransfer.files;
    if (event.type === "drop") sendFile(file, (entered) => link.act(files[0], entered), setRefusal);
  };

  const omitted = scenes.find((scene) => scene.omitted)?.omitted;
  const caption = [...scenes.map((scene) => scene.caption), omitted].filter(Boolean).join(" ");
  const hasPicture = pictured.length > 0;
  const shown = more ? [...all("fields"), ...all("more")] : all("fields");
  const crowded =
    shown.some(({ kind }) => kind === "grid") ||
    (more && shown.length > 6 && width / scale > ROOMY);
  const hasMore = all("more").length > 0 || all("fields").some(({ kind }) => kind === "slider");
  const changeable =
    all("fields").length > 0 || (hasPicture && (hasMore || pictured.some(hasHandles)));
  const tallest = Math.max(0, ...pictured.map((scene) => scene.height ?? PICTURE_HEIGHT));
  const pictureHeight = tallest * Math.ceil(pictured.length / 2);
  const layout = !hasPicture ? "fw-plain" : width / scale < NARROW ? "fw-narrow" : "fw-wide";
  const problems = [...scenes.map((scene) => scene.problem)].filter(Boolean);
  const alert =
    refusal ||
    error ||
    (link.slow && link.pending.some((sent) => sent.stage === index) ? WAITING : "");
  const size = presenting
    ? {
        width: `${width / scale}px`,
        "--fw-tallest": `${height / scale}px`,
        "--fw-scale": scale,
        transform: `scale(${scale})`,
      }
    : {
        "--fw-tallest": `${TALLEST + Math.max(0, pictureHeight - (pictured.length > 2 || tallest > 520 ? PICTURE_HEIGHT : Infinity))}px`,
      };
  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    const command = /** @type {Element} */ (event.target).matches("textarea")
      ? undefined
      : historyKey(event);
    measureLayout();
    if (!command) return;
    event.preventDefault();
    link.command(index, command);
  };
  return (
    <div ref={frame} class={presenting ? "fw-frame fw-presenting" : "fw-frame"}>
      <section
        ref={stage}
        class={`fw-stage ${layout}${crowded ? " fw-crowded" : ""}`}
        style={{ ...size, "--fw-picture": `${pictureHeight}px` }}
        tabIndex={-1}
        onKeyDown={onKeyDown}
        onPointerDownCapture={() => (measureLayout(), setRefusal(""))}
        onDragOver={onDrag}
        onDrop={onDrag}
      >
        <div class="fw-top">
          <div class="fw-main">
            <div class="fw-tasks">{each(({ task }) => task && <Task task={task} />)}</div>
            <div class="fw-pictures" data-count={pictured.length}>
              {each((scene) => (scene.pictures?.length ? <Pictures scene={scene} /> : undefined))}
              <p class={alert ? "fw-message fw-error" : "fw-message"} role="alert">
                {alert || notice || null}
              </p>
            </div>
            <div class="fw-under">
              {problems.map((problem) => (
                <p class="fw-error">{problem}</p>
              ))}
              {each(({ formulas }) => formulas?.map((pieces) => <Formula pieces={pieces} />))}
              <p class="fw-caption">{caption || null}</p>
            </div>
          </div>
          <div class="fw-side">
            <div class="fw-tools">
              {(hasPicture || withBar) && (
                <button type="button" onClick={toggle}>
                  {presenting ? "Exit" : "Present"}
                </button>
              )}
              {(hasPicture || withBar || all("saves").length > 0) && (
                <SaveMenu pictured={Boolean(hasPicture || withBar)}>
                  {each(({ saves }) => saves && <Inputs fields={saves} />)}
                </SaveMenu>
              )}
              {hasMore && (
                <button
                  type="button"
                  aria-expanded={Boolean(more)}
                  onClick={() => setMore(more ? undefined : {})}
                >
                  More
                </button>
              )}
            </div>
            <div class="fw-numbers">
              {lead?.headline && (
                <p class={`fw-headline ${lookOf(lead.headline)}`}>
                  <span>{lead.headline.name}</span>
                  <b style={{ "--fw-digits": lead.headline.value.length }}>{lead.headline.value}</b>
                </p>
              )}
              <p class="fw-readouts">
                {scenes
                  .flatMap(({ readouts = [] }) => readouts)
                  .map((readout) => (
                    <span>
                      <span class={lookOf(readout)}>{readout.name}</span>{" "}
                      <b data-readout={readout.name}>{readout.value}</b>{" "}
                    </span>
                  ))}
              </p>
            </div>
            <div class="fw-fields">
              {each(({ fields }) => fields && <Inputs fields={fields} typed={Boolean(more)} />)}
              {more && each((scene) => scene.more && <Inputs fields={scene.more} typed />)}
            </div>
            {changeable && !fixed && (
              <div class="fw-history">
                <button
                  type="button"
                  aria-disabled={!undoable || undefined}
                  onClick={() => link.command(index, "undo")}
                >
                  Undo
                </button>
                <button type="button" onClick={() => link.command(index, "reset")}>
                  Reset
                </button>
              </div>
            )}
          </div>
        </div>
        <div class="fw-bars">
          {each(({ bar, summary = "" }) => bar && <Bar bar={bar} summary={summary} />)}
        </div>
        <p ref={news} class="fw-unseen" role="status" />
      </section>
    </div>
  );
}
