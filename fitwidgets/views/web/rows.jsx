// Horizontal bars with columns of numbers. A row with an action is a button.

import { useSize, useView } from "./context.js";
import { Frame, clamp, lookOf } from "./geometry.js";
import { placed } from "./handle.jsx";
import { shorten, shortenApart, textWidth } from "./labels.js";
import { Stretch } from "./marks.jsx";

const LINE = 21;

/** @param {{picture: import("./scene").Rows, summary: string}} props */
export function Rows({ picture, summary }) {
  const [element, width, height] = useSize();
  const { act } = useView();
  const { title, headings, rows, key = [] } = picture;
  const widest = Math.max(
    ...[...headings, ...rows.flatMap((row) => row.numbers)].map((words) => textWidth(words, 600)),
  );
  const column = Math.max(widest + 12, width > 600 ? 88 : 64);
  const columnX = (/** @type {number} */ index) =>
    width - 8 - (headings.length - 1 - index) * column;
  const nameRoom = width - 16 - headings.length * column;

  const keyWidths = key.map(([words]) => textWidth(words) + 36);
  const keyY = (title ? LINE : 0) + 15;
  const head = keyY + 6 + (keyWidths.reduce((a, b) => a + b, 0) > nameRoom ? LINE : 0);
  const tall = clamp(Math.floor((height - head) / rows.length), 38, 92);
  const names = shortenApart(
    rows.map(({ name }) => name),
    nameRoom,
  );
  const remarked = rows.some(({ remark }) => remark);
  return (
    <div ref={element} class="fw-chart fw-rows" style={{ flexGrow: 10 * (picture.share ?? 1) }}>
      {width > 0 && (
        <svg
          width={width}
          height={head + rows.length * tall}
          role="img"
          aria-label={title ?? summary}
        >
          {title && (
            <text x={8} y={15} class="fw-strong">
              {shorten(title, width - 8, 600)}
            </text>
          )}
          {key.map(([words, segment], index) => {
            const left = 8 + keyWidths.slice(0, index).reduce((a, b) => a + b, 0);
            return (
              <g>
                <Stretch frame={new Frame(left, keyY - 11, 18, 12)} segment={segment} />
                <text x={left + 24} y={keyY} class="fw-quiet">
                  {words}
                </text>
              </g>
            );
          })}
          {headings.map((words, index) => (
            <text x={columnX(index)} y={head - 6} class="fw-quiet fw-end">
              {words}
            </text>
          ))}
          {rows.map((row, index) => {
            const top = head + index * tall;
            const thick = clamp(tall - 28, 10, 34);
            const bar = new Frame(8, top + 22, (width - 16) * (remarked ? 0.3 : 1), thick);
            return (
              <g data-row={row.name}>
                {row.open && <rect y={top} width={width} height={tall} class="fw-well" />}
                <text x={8} y={top + 16} class={`fw-strong ${lookOf(row)}`}>
                  {names[index]}
                </text>
                {row.segments.map((segment) => (
                  <Stretch frame={bar} segment={segment} />
                ))}
                {row.beyond && (
                  <path
                    d={`M${bar.right + 2},${bar.top}l8,${thick / 2}l-8,${thick / 2}z`}
                    class="fw-solid"
                  />
                )}
                {row.remark && (
                  <text x={bar.right + 14} y={bar.y(0.5) + 6} class="fw-quiet">
                    {shorten(row.remark, width - bar.right - 18)}
                  </text>
                )}
                {row.numbers.map((words, at) => (
                  <text
                    x={columnX(at)}
                    y={top + 16}
                    class={`fw-end ${at + 1 < headings.length ? "fw-quiet" : "fw-strong"}`}
                  >
                    {words}
                  </text>
                ))}
              </g>
            );
          })}
        </svg>
      )}
      {rows.map(
        ({ name, action, numbers, remark, open }, index) =>
          action && (
            <button
              key={name}
              type="button"
              class="fw-row"
              style={{ ...placed(0, head + index * tall, width, tall) }}
              title={remark}
              aria-label={[
                name,
                ...headings.map((what, at) => `${what} ${numbers[at]}`),
                remark,
              ].join(", ")}
              aria-pressed={Boolean(open)}
              onClick={(event) => event.detail < 2 && act(action)}
            />
          ),
      )}
    </div>
  );
}
