// The small pieces that charts, rows and the bar have in common.

import { clamp, hatching, lookOf } from "./geometry.js";
import { textWidth, thinned } from "./labels.js";

/**
 * A marker's shape tells its role, as well as its colour does.
 * @param {{x: number, y: number, r: number, mark: {role?: string, variant?: number, hollow?: boolean}}} props
 */
export function Marker({ x, y, r, mark }) {
  const outlines = {
    true: `M${x},${y - 1.25 * r}l${1.2 * r},${1.25 * r}l${-1.2 * r},${1.25 * r}l${-1.2 * r},${-1.25 * r}z`,
    mine: `M${x - 1.1 * r},${y - r}h${2.2 * r}L${x},${y + r}z`,
    other: `M${x - 0.75 * r},${y - 0.75 * r}h${1.5 * r}v${1.5 * r}h${-1.5 * r}z`,
  };
  const circle = `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0z`;
  const d = outlines[/** @type {keyof outlines} */ (mark.role)] ?? circle;
  return <path d={d} class={`${mark.hollow ? "fw-hollow" : "fw-marker"} ${lookOf(mark)}`} />;
}

/**
 * A stretch of a horizontal bar.
 * @param {{frame: import("./geometry.js").Frame, segment: import("./scene").Segment}} props
 */
export function Stretch({ frame, segment }) {
  const [left, right] = [frame.x(clamp(segment.start)), frame.x(clamp(segment.end))];
  const box = { x: left, y: frame.top, width: Math.max(0, right - left), height: frame.height };
  if (segment.style !== "hatch") {
    return <rect {...box} class={`fw-${segment.style ?? "solid"} ${lookOf(segment)}`} />;
  }
  return (
    <g>
      <rect {...box} class="fw-shade" />
      <path d={hatching(left, frame.top, right, frame.bottom)} class="fw-hatch" />
    </g>
  );
}

/**
 * Tick labels under a frame, kept inside a picture of this width.
 * @param {{frame: import("./geometry.js").Frame, ticks: import("./scene").Ticks, y: number, width: number}} props
 */
export function TickLabels({ frame, ticks, y, width }) {
  const widest = Math.max(0, ...ticks.map(([, words]) => textWidth(words))) + 10;
  return thinned(ticks, frame.width, widest).map(([at, words]) => {
    const half = textWidth(words) / 2;
    return (
      <text x={clamp(frame.x(at), half, width - half)} y={y} class="fw-quiet fw-middle">
        {words}
      </text>
    );
  });
}

/** @param {{pieces: import("./scene").Piece[]}} props */
export const Formula = ({ pieces }) => (
  <p class="fw-formula">
    {pieces.map((piece) => (
      <span class={`${piece.style ? `fw-${piece.style}` : ""} ${lookOf(piece)}`}>{piece.text}</span>
    ))}
  </p>
);
