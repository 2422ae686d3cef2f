// The spectrum bar: its track and marks, a magnified inset, and the formula being taught.

import { useSize } from "./context.js";
import { Frame, clamp, lookOf } from "./geometry.js";
import { Handle } from "./handle.jsx";
import { fitInRow, shortenApart, spread, textWidth } from "./labels.js";
import { Formula, Marker, Stretch, TickLabels } from "./marks.jsx";

/** @typedef {import("./scene").Mark} Mark */
/** @typedef {import("./scene").Track} Track */

const EDGE = 18;
const STEP = 19;
const INSET = { width: 280, height: 58 };

/**
 * Each mark's name and score, with a leader down to it: side by side if they fit, else as steps.
 * @param {Mark[]} marks
 * @param {Frame} extent The track's.
 * @param {number} width
 */
function markLabels(marks, extent, width) {
  const names = shortenApart(
    marks.map(({ name }) => name),
    190,
  );
  const details = marks.map(({ detail, beyond }) => (beyond ? `← ${detail}` : detail));
  const preferred = marks.map(({ at, beyond }, index) => ({
    at: extent.x(at) - (beyond ? 12 : 0),
    size: Math.max(textWidth(names[index], 600), textWidth(details[index])) + 14,
  }));
  if (fitInRow(preferred, width + 14)) {
    const shapes = spread(preferred, -7, width + 7).map((x, index) => (
      <g data-mark={marks[index].name}>
        <path d={`M${x},34L${preferred[index].at},43`} class={`fw-thin ${lookOf(marks[index])}`} />
        <text x={x} y={13} class={`fw-strong fw-middle ${lookOf(marks[index])}`}>
          {names[index]}
        </text>
        <text x={x} y={30} class="fw-middle">
          {details[index]}
        </text>
      </g>
    ));
    return { height: 46, shapes };
  }
  // In this order, a label runs away from the leaders that come down past it.
  const order = (/** @type {number} */ index) =>
    marks[index].at <= 0.5 ? marks[index].at : 2 - marks[index].at;
  const steps = [...marks.keys()].sort((a, b) => order(a) - order(b));
  const height = marks.length * STEP + 8;
  const leaders = steps.map((index, row) => (
    <path
      d={`M${extent.x(marks[index].at)},${row * STEP + 3}V${height}`}
      class={`fw-thin ${lookOf(marks[index])}`}
    />
  ));
  const labels = steps.map((index, row) => {
    const { at, name } = marks[index];
    const needed = textWidth(names[index], 600) + textWidth(` ${details[index]}`);
    const x = clamp(extent.x(at) + (at <= 0.5 ? 5 : -5 - needed), 0, width - needed);
    return (
      <text x={x} y={row * STEP + 14} class="fw-halo" data-mark={name}>
        <tspan class={`fw-strong ${lookOf(marks[index])}`}>{names[index]}</tspan> {details[index]}
      </text>
    );
  });
  return { height, shapes: [...leaders, ...labels] };
}

/** @param {{track: Track, frame: Frame, width: number}} props */
function TrackShapes({ track, frame, width }) {
  const [middle, r] = [frame.y(0.5), frame.height / 2 - 2];
  const noise = track.segments.find(({ style }) => style === "hatch");
  const taken = [...track.marks.map(({ at }) => at), ...(track.dots ?? [])];
  const stops = noise
    ? [noise.start, ...taken.filter((at) => at > noise.start), 1].sort((a, b) => a - b)
    : [];
  const gaps = stops.slice(1).map((at, index) => at - stops[index]);
  const widest = gaps.indexOf(Math.max(...gaps));
  const band = new Frame(frame.left, frame.bottom - 4, frame.width, 4);
  return (
    <g>
      <rect
        x={frame.left}
        y={frame.top}
        width={frame.width}
        height={frame.height}
        class="fw-track"
      />
      {track.segments.map((each) => (
        <Stretch frame={each.style === "solid" ? band : frame} segment={each} />
      ))}
      {!track.title && gaps[widest] * frame.width > 64 && (
        <text
          x={frame.x(stops[widest] + gaps[widest] / 2)}
          y={middle + 5}
          class="fw-middle fw-halo"
        >
          noise
        </text>
      )}
      <path
        class="fw-dots"
        stroke-width={4}
        d={track.dots
          ?.map((at, index) => `M${frame.x(at)},${frame.y(0.25 + ((index * 0.618) % 1) * 0.65)}h0`)
          .join("")}
      />
      <TickLabels frame={frame} ticks={track.ticks} y={frame.bottom + 18} width={width} />
      {track.marks.toReversed().map((mark) => {
        const x = frame.x(mark.at);
        if (mark.beyond) {
          return (
            <path
              d={`M${x - 2},${middle - r}l-14,${r}l14,${r}z`}
              class={`fw-marker ${lookOf(mark)}`}
            />
          );
        }
        const isEnd = !mark.hollow && ["constant", ""].includes(mark.role);
        return (
          <g>
            <rect
              x={x - 1.5}
              y={frame.top - 3}
              width={3}
              height={frame.height + 6}
              class={`fw-solid ${lookOf(mark)}`}
            />
            {!isEnd && <Marker x={x} y={middle} r={r} mark={mark} />}
          </g>
        );
      })}
    </g>
  );
}

/**
 * A formula's numerator (thick) against the whole that it is divided by (thin).
 * @param {{measure: import("./scene").Segment[], frame: Frame}} props
 */
function Measure({ measure: [part, whole], frame }) {
  const [from, to, y] = [frame.x(whole.start), frame.x(whole.end), frame.y(0.5)];
  return (
    <g>
      <path d={`M${from},${y - 6}v12m0,-6H${to}m0,-6v12`} class="fw-thin" />
      <Stretch frame={frame} segment={part} />
    </g>
  );
}

/** @param {{bar: import("./scene").Bar, summary: string}} props */
export function Bar({ bar, summary }) {
  const [element, width] = useSize();
  const { track, inset, measure, handles = [] } = bar;
  const labels = markLabels(track.marks, new Frame(EDGE, 0, width - 2 * EDGE, 0), width);
  const frame = new Frame(EDGE, labels.height, width - 2 * EDGE, 24);
  const height = frame.bottom + (measure ? 36 : 22);
  const lens = inset?.window?.map(frame.x) ?? [];
  return (
    <div class="fw-spectrum">
      <div ref={element} class="fw-chart" style={{ height: `${width ? height : 92}px` }}>
        {width > 0 && (
          <svg width={width} height={height} role="img" aria-label={summary}>
            {inset && (
              <rect
                x={lens[0] - 3}
                y={frame.top - 5}
                width={lens[1] - lens[0] + 6}
                height={34}
                rx={4}
                class="fw-lens"
              />
            )}
            <g>{labels.shapes}</g>
            <TrackShapes track={track} frame={frame} width={width} />
            {measure && (
              <Measure
                measure={measure}
                frame={new Frame(EDGE, frame.bottom + 25, frame.width, 7)}
              />
            )}
          </svg>
        )}
        {width > 0 &&
          handles.map((handle) => <Handle key={handle.label} handle={handle} frame={frame} />)}
      </div>
      <div class="fw-working">
        <div>
          {bar.formulas.map((pieces) => (
            <Formula pieces={pieces} />
          ))}
          <p class="fw-caption">{bar.caption}</p>
        </div>
        {inset && (
          <svg {...INSET} class="fw-inset" role="img" aria-label={`The bar, ${inset.title}`}>
            <rect
              x={1}
              y={1}
              width={INSET.width - 2}
              height={INSET.height - 2}
              rx={6}
              class="fw-lens"
            />
            <text x={INSET.width / 2} y={16} class="fw-quiet fw-middle">
              {inset.title}
            </text>
            <TrackShapes
              track={inset}
              frame={new Frame(30, 21, INSET.width - 60, 14)}
              width={INSET.width}
            />
          </svg>
        )}
      </div>
    </div>
  );
}
