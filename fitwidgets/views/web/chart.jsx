// A chart: grid, shapes, labels and handles, fitted to the room that it is given.

import { useMemo } from "preact/hooks";
import { useSize, useView } from "./context.js";
import { Frame, clamp, lookOf, pathsOf } from "./geometry.js";
import { Handle, placed, pointerInChart } from "./handle.jsx";
import { fitInRow, shorten, shortenApart, spread, textWidth, thinned } from "./labels.js";
import { Marker, TickLabels } from "./marks.jsx";

/** @typedef {import("./scene").Picture} Picture */
/** @typedef {import("./scene").Label} Label */

const LINE = 19;
const END_MARGIN = 104;
const NARROW = 470;

/** @param {{shape: import("./scene").Shape, width: number, height: number}} props */
function Shape({ shape, width, height }) {
  const { style, points, size = 5 } = shape;
  const paths = useMemo(() => pathsOf(shape, width, height), [style, points, width, height]);
  const look = `fw-${style} ${lookOf(shape)}${shape.faint ? " fw-faint" : ""}`;
  if (style !== "dots") return paths.map((d) => <path d={d} class={look} />);
  return (
    <>
      <path d={paths[0]} class={look} stroke-width={size} />
      {shape.hollow && <path d={paths[0]} class="fw-dots fw-paper" stroke-width={size - 4} />}
    </>
  );
}

/**
 * With no margin to spare, the curves' names go in rows above the chart.
 * @param {Label[]} ends
 * @param {number} width
 */
function keyAbove(ends, width) {
  let [x, y] = [0, 14];
  const names = shortenApart(
    ends.map(({ text }) => text),
    width / 2,
  );
  const shapes = ends.map((end, index) => {
    const needed = 30 + textWidth(names[index], 600);
    if (x + needed > width) [x, y] = [0, y + LINE];
    x += needed + 12;
    return (
      <g class={lookOf(end)} transform={`translate(${x - needed - 12},${y})`}>
        <path d="M0,-5h25" class={`fw-stroke ${lookOf(end)}`} />
        <text x={30} class="fw-strong">
          {names[index]}
        </text>
      </g>
    );
  });
  return { shapes, height: y + 2 };
}

/** @param {{ends: Label[], frame: Frame}} props */
function EndLabels({ ends, frame }) {
  const names = shortenApart(
    ends.map(({ text }) => text),
    END_MARGIN - 8,
  );
  const preferred = ends.map(({ y }) => ({ at: frame.y(y), size: 17 }));
  return spread(preferred, frame.top - 6, frame.bottom + 6).map((y, index) => (
    <text x={frame.right + 7} y={y + 5} class={`fw-strong ${lookOf(ends[index])}`}>
      {names[index]}
    </text>
  ));
}

/**
 * Names under the axis: with their details if there is room, without if not, and slanted at last.
 * @param {Label[]} feet
 * @param {number} width
 */
function footLayout(feet, width) {
  const room = feet.length < 4 ? width / feet.length - 14 : 120;
  const names = shortenApart(
    feet.map(({ text }) => text),
    room,
  );
  const bare = names.map((name) => ({ size: textWidth(name, 600) + 12 }));
  const full = bare.map(({ size }, index) => ({
    size: Math.max(size, textWidth(feet[index].detail ?? "") + 12),
  }));
  const level = [full, bare].find((each) => fitInRow(each, width));
  const height = level ? 48 : 14 + 0.85 * Math.max(...bare.map(({ size }) => size));
  return {
    names,
    sizes: level ?? feet.map(() => ({ size: 19 })),
    level,
    detailed: level === full,
    height,
  };
}

/** @param {{feet: Label[], layout: ReturnType<footLayout>, frame: Frame, width: number}} props */
function Feet({ feet, layout: { names, sizes, level, detailed }, frame, width }) {
  const preferred = feet.map(({ x }, index) => ({ at: frame.x(x), size: sizes[index].size }));
  const top = frame.bottom + 10;
  return spread(preferred, level ? 0 : 60, width).map((x, index) => (
    <g>
      <path d={`M${preferred[index].at},${frame.bottom}L${x},${top}`} class="fw-axis" />
      {level ? (
        <text x={x} y={top + 15} class="fw-strong fw-middle">
          {names[index]}
        </text>
      ) : (
        <text class="fw-strong fw-end" transform={`translate(${x + 5},${top + 8}) rotate(-58)`}>
          {names[index]}
        </text>
      )}
      {detailed && (
        <text x={x} y={top + 33} class="fw-quiet fw-middle">
          {feet[index].detail}
        </text>
      )}
    </g>
  ));
}

/** @param {{labels: Label[], frame: Frame}} props */
function Labels({ labels, frame }) {
  /** @type {number[][]} */
  const taken = [];
  return labels.map((label) => {
    const half = textWidth(label.text, 600) / 2;
    const x = clamp(frame.x(label.x), frame.left + half + 2, frame.right - half);
    let y = Math.max(frame.y(label.y) - 13, frame.top + 12);
    const hits = (/** @type {number[]} */ [otherX, otherY, otherHalf]) =>
      Math.abs(x - otherX) < half + otherHalf && Math.abs(y - otherY) < LINE - 1;
    while (taken.some(hits)) y += LINE;
    taken.push([x, y, half]);
    return (
      <text x={x} y={y} class={`fw-strong fw-middle fw-halo ${lookOf(label)}`}>
        {label.text}
      </text>
    );
  });
}

/**
 * @param {object} props
 * @param {Picture} props.picture
 * @param {string} props.summary What a screen reader says in its place.
 * @param {boolean} props.endMargin It, or a chart that it lines up with, has names on the right.
 */
export function Chart({ picture, summary, endMargin }) {
  const [element, width, height] = useSize();
  return (
    <div ref={element} class="fw-chart" style={{ flexGrow: 10 * (picture.share ?? 1) }}>
      {width > 0 && <Contents {...{ picture, summary, endMargin, width, height }} />}
    </div>
  );
}

/** @param {{picture: Picture, summary: string, endMargin: boolean, width: number, height: number}} props */
function Contents({ picture, summary, endMargin, width, height }) {
  const { act } = useView();
  const { x, y, ends, feet, handles, aspect } = picture;
  const inMargin = endMargin && width >= NARROW;
  const key = !inMargin && ends.length ? keyAbove(ends, width) : undefined;
  const foot = feet.length ? footLayout(feet, width) : undefined;
  const bare = !x.ticks.length && !y.ticks.length && !y.title;
  // Tick labels step down to clear a handle on the axis.
  const drop = handles.some((each) => each.moves === "x" && each.y === 0) ? 9 : 0;
  const widestTick = Math.max(0, ...y.ticks.map(([, words]) => textWidth(words)));
  let left = bare ? 4 : Math.max(widestTick, 37) + (y.title ? 33 : 10);
  const top = (key?.height ?? 0) + (picture.title ? LINE : 0) + 10;
  const labelled = x.ticks.some(([, words]) => words);
  const below = foot?.height ?? (labelled ? 22 + drop : 4) + (x.title ? 20 : 0);
  let [wide, tall] = [width - left - (inMargin ? END_MARGIN : 16), height - top - below];
  if (aspect) {
    const fitted = Math.min(wide, tall * aspect);
    [left, wide, tall] = [left + (wide - fitted) / 2, fitted, fitted / aspect];
  }
  const frame = new Frame(left, top, wide, tall);
  const rules = [
    ...x.ticks.map(([at]) => `M${frame.x(at)},${frame.top}V${frame.bottom}`),
    ...y.ticks.map(([at]) => `M${frame.left},${frame.y(at)}H${frame.right}`),
  ];
  const add = (/** @type {MouseEvent} */ event) => {
    const [pointerX, pointerY] = pointerInChart(event);
    if (event.detail < 2) act(picture.click, { x: frame.across(pointerX), y: frame.up(pointerY) });
  };
  return (
    <>
      <svg width={width} height={height} role="img" aria-label={picture.title ?? summary}>
        <g>
          {picture.title && (
            <text x={2} y={15} class="fw-strong">
              {shorten(picture.title, width, 600)}
            </text>
          )}
          {key?.shapes}
          <path d={rules.join("")} class="fw-grid" />
          {!bare && <path d={`M${left},${top}V${frame.bottom}H${frame.right}`} class="fw-axis" />}
        </g>
        <g>
          {thinned(y.ticks, tall, 18).map(([at, words]) => (
            <text x={left - 7} y={frame.y(at) + 5} class="fw-quiet fw-end">
              {words}
            </text>
          ))}
        </g>
        <g>
          <TickLabels frame={frame} ticks={x.ticks} y={frame.bottom + 18 + drop} width={width} />
        </g>
        <g class="fw-title">
          {x.title && (
            <text x={frame.x(0.5)} y={frame.bottom + below - 4} class="fw-middle">
              {shorten(x.title, wide + 60, 400, 15)}
            </text>
          )}
          {y.title && (
            <text
              class="fw-middle"
              transform={`translate(${left - Math.max(widestTick, 37) - 18},${frame.y(0.5)}) rotate(-90)`}
            >
              {shorten(y.title, tall + 20, 400, 15)}
            </text>
          )}
        </g>
        <svg
          x={left - 2}
          y={top - 2}
          width={frame.width + 4}
          height={frame.height + 4}
          viewBox={`-2 -2 ${frame.width + 4} ${frame.height + 4}`}
          class="fw-clipped"
        >
          {picture.shapes.map((shape) => (
            <Shape shape={shape} width={frame.width} height={frame.height} />
          ))}
        </svg>
        <g>
          {picture.pins.map((pin) => (
            <Marker x={frame.x(pin.x)} y={frame.y(pin.y)} r={7} mark={pin} />
          ))}
        </g>
        <g>
          <Labels labels={picture.labels} frame={frame} />
          {inMargin && <EndLabels ends={ends} frame={frame} />}
          {foot && <Feet feet={feet} layout={foot} frame={frame} width={width} />}
        </g>
      </svg>
      {picture.click && (
        <div class="fw-surface" style={{ ...placed(left, top, wide, tall) }} onClick={add} />
      )}
      {handles.map((handle) => (
        <Handle key={handle.label} handle={handle} frame={frame} />
      ))}
    </>
  );
}
