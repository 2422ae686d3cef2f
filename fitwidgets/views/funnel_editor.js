// scene: {blocks: Block[], skyline, shareStep, overall, ticks, rows, sums, readouts, fixed, tools}

import { Frame, chart, clamp, grid, label, line, pathOf, rectangle } from "./kit/chart.js";
import { fitInRow, shorten, spread, textWidth } from "./kit/chart.js";
import { h } from "./kit/dom.js";
import { box, footer, readouts, toolbar } from "./kit/fields.js";
import { handle } from "./kit/handle.js";
import { defineView } from "./kit/view.js";

/** @typedef {import("./kit/view.js").View} View */
/**
 * @typedef {object} Block
 * @property {string} name
 * @property {string} detail
 * @property {number} from
 * @property {number} to
 * @property {number} level
 * @property {number | null} true
 * @property {number} step
 */

const TABLE_WIDTH = 390;
const NARROW = 440;

/**
 * The blocks as Python sent them, with any handle in use where the hand has put it.
 * @param {View} view
 * @returns {Block[]}
 */
function blocksInHand(view) {
  const blocks = view.scene.blocks.map((/** @type {Block} */ block) => ({ ...block }));
  blocks.forEach((/** @type {Block} */ block, /** @type {number} */ index) => {
    block.level = view.latest(`level ${index}`)?.level ?? block.level;
    const share = view.latest(`divider ${index}`)?.share;
    const next = blocks[index + 1];
    if (next && share !== undefined) block.to = next.from = clamp(share, block.from, next.to);
  });
  return blocks;
}

/**
 * @param {View} view
 * @param {Frame} frame
 * @param {Block[]} blocks
 */
function blockHandles(view, frame, blocks) {
  let lowered = 0;
  return blocks.map(({ name, detail, from, to, level, step }, index) => {
    const next = blocks[index + 1];
    // Dividers that nearly coincide step down, so that each can still be caught.
    lowered = index && (to - from) * frame.width < 26 ? (lowered + 1) % 5 : 0;
    const top = frame.top - 14 + lowered * 32;
    return [
      step > 0 &&
        handle(view, {
          key: `level ${index}`,
          do: "level",
          label: `Rate of ${name}`,
          text: detail,
          now: level,
          x: frame.x((from + to) / 2),
          y: frame.y(level),
          size: [Math.max(28, (to - from) * frame.width - 32), 36],
          kind: "fw-model fw-vertical fw-level",
          at: (_, y) => ({ index, level: frame.up(y) }),
          nudged: (right, up) => ({ index, level: clamp(level + (right + up) * step) }),
        }),
      next &&
        handle(view, {
          key: `divider ${index}`,
          do: "divider",
          label: `Divider between ${name} and ${next.name}`,
          text: `${name} ${detail}; ${next.name} ${next.detail}`,
          now: to,
          x: frame.x(to),
          y: (top + frame.bottom) / 2,
          size: [32, frame.bottom - top],
          kind: "fw-horizontal fw-wall",
          at: (x) => ({ index, share: frame.across(x) }),
          nudged: (right, up) => ({
            index,
            share: clamp(to + (right + up) * view.scene.shareStep, from, next.to),
          }),
        }),
    ];
  });
}

/**
 * Names under the blocks: with their rates if there is room, without if not, and slanted at last.
 * @param {Frame} frame
 * @param {Block[]} blocks
 * @param {number} width
 */
function blockNames(frame, blocks, width) {
  const names = blocks.map(({ name }) => shorten(name, blocks.length < 4 ? width / 3 : 130, 600));
  const wishes = (/** @type {(index: number) => number} */ size) =>
    blocks.map(({ from, to }, index) => ({ at: frame.x((from + to) / 2), size: size(index) }));
  const bare = wishes((index) => textWidth(names[index], 14, 600) + 10);
  const full = wishes((index) =>
    Math.max(bare[index].size, textWidth(blocks[index].detail, 13) + 10),
  );
  const level = [full, bare].find((each) => fitInRow(each, width));
  const chosen = level ?? wishes(() => 17);
  const top = frame.bottom + 12;
  const shapes = spread(chosen, level ? 0 : 50, width).map((x, index) => [
    line(chosen[index].at, frame.bottom, x, top, "fw-axis"),
    level
      ? label(x, top + 13, names[index], "fw-name fw-middle")
      : label(0, 0, names[index], "fw-name fw-end", {
          transform: `translate(${x + 5},${top + 6}) rotate(-65)`,
        }),
    level === full && label(x, top + 29, blocks[index].detail, "fw-tick fw-middle"),
  ]);
  return { shapes, height: level ? 48 : 16 + Math.max(...bare.map(({ size }) => size)) };
}

/**
 * @param {View} view
 * @param {number} width
 */
function picture(view, width) {
  const { scene } = view;
  const narrow = width < NARROW;
  const frame = narrow ? new Frame(44, 32, width - 58, 200) : new Frame(62, 18, width - 124, 200);
  const blocks = blocksInHand(view);
  const names = blockNames(frame, blocks, width);
  const overall = frame.y(scene.overall.at);
  const shapes = [
    rectangle(frame.left, frame.top, frame.right, frame.bottom, "fw-well"),
    grid(
      frame,
      { ticks: [], title: scene.skyline && "share of users" },
      { ticks: scene.ticks, title: narrow ? "" : "conversion rate" },
    ),
    scene.skyline &&
      h("path", {
        d: `${pathOf(frame, scene.skyline)}V${frame.bottom}H${frame.left}z`,
        class: "fw-tint fw-model",
      }),
    scene.skyline && h("path", { d: pathOf(frame, scene.skyline), class: "fw-stroke fw-model" }),
    blocks.map((block, index) => {
      const [left, right, level] = [frame.x(block.from), frame.x(block.to), frame.y(block.level)];
      const truth = block.true === null ? undefined : frame.y(clamp(block.true));
      return h(
        "g",
        {},
        rectangle(left, level, right, frame.bottom, "fw-tint fw-model"),
        line(left, level, right, level, "fw-stroke fw-model"),
        index > 0 && line(left, frame.top, left, frame.bottom, "fw-divider"),
        truth !== undefined && line(left, truth, right, truth, "fw-stroke fw-true"),
        truth !== undefined &&
          right - left > 110 &&
          label(left + 6, truth - 6, "true", "fw-name fw-true fw-halo"),
      );
    }),
    names.shapes,
    line(frame.left, overall, frame.right, overall, "fw-stroke fw-constant"),
    narrow
      ? label(frame.left, 12, `conversion rate · overall ${scene.overall.text}`, "fw-tick")
      : [
          label(frame.right + 7, overall - 3, "overall", "fw-name fw-constant"),
          label(frame.right + 7, overall + 13, scene.overall.text, "fw-tick"),
        ],
  ];
  const height = frame.bottom + names.height;
  return chart(width, height, scene.summary, shapes, blockHandles(view, frame, blocks));
}

/** @param {View} view */
function countsTable(view) {
  const narrow = view.width < NARROW;
  const cell = (/** @type {any} */ content) => h("td", {}, content);
  const rows = view.scene.rows.map((/** @type {any} */ row) => {
    const { index, name } = row;
    /** @type {(action: string, more: object, value: string, what: string, props?: object) => any} */
    const input = (action, more, value, what, props) =>
      cell(
        box(
          view,
          { do: action, with: { index, ...more }, value },
          { "aria-label": what, ...props },
        ),
      );
    const onclick = () => view.act({ do: "remove", with: { index, name } });
    return h(
      "tr",
      {},
      input("rename", {}, name, `Name of group ${index + 1}`, { type: "text", step: undefined }),
      input("type_count", { column: "converted" }, row.converted, `Converted in ${name}`),
      input("type_count", { column: "users" }, row.users, `Users in ${name}`),
      input("type_rate", {}, row.rate, `Percent converting in ${name}`),
      h("td", { "data-part": name }, row.part),
      cell(h("button", { type: "button", "aria-label": `Remove ${name}`, onclick }, "×")),
    );
  });
  const sums = view.scene.sums.map((/** @type {any} */ { name, converted, users, rate, part }) =>
    h("tr", {}, [name, converted, users, rate].map(cell), cell(part), cell("")),
  );
  const headings = [
    "Group",
    narrow ? "Conv." : "Converted",
    "Users",
    "Rate %",
    narrow ? "Part" : "Part of score",
  ];
  const head = h(
    "tr",
    {},
    headings.map((heading) => h("th", { scope: "col" }, heading)),
    h("th", { scope: "col" }, h("span", { class: "fw-unseen" }, "Remove")),
  );
  const onpaste = (/** @type {ClipboardEvent} */ event) => {
    const value = event.clipboardData?.getData("text") ?? "";
    // One cell's worth goes into the box as usual.
    if (!/[\t\n]/.test(value.trim())) return;
    event.preventDefault();
    view.act({ do: "paste", with: { value } });
  };
  // The boxes are as wide as the totals, so that no count is ever cut short.
  const { converted, users } = view.scene.sums.at(-1);
  const style = `--fw-converted:${converted.length}ch;--fw-users:${users.length}ch`;
  return h(
    "table",
    { onpaste, style, class: narrow && "fw-tight" },
    h("thead", {}, head),
    h("tbody", {}, rows),
    h("tfoot", {}, sums),
  );
}

/** @param {View} view */
function pasteBox(view) {
  const onclick = () =>
    view.act({ do: "paste", with: { value: view.root.querySelector("textarea")?.value } });
  return h(
    "details",
    {},
    h("summary", {}, "Paste counts from a spreadsheet"),
    h("textarea", {
      rows: 3,
      "aria-label": "Rows of group, converted and users",
      placeholder: "group\tconverted\tusers",
    }),
    h("button", { type: "button", onclick }, "Use these counts"),
  );
}

export default defineView("funnel", (view) => {
  const { scene, width } = view;
  const longest = Math.max(0, ...scene.rows.map((/** @type {any} */ { name }) => textWidth(name)));
  const tableWidth = TABLE_WIDTH + clamp(longest - 80, 0, 120);
  const pictureWidth = width > tableWidth + 390 ? width - tableWidth - 16 : width;
  return [
    toolbar(view, scene.tools),
    h(
      "div",
      { key: "split", class: "fw-split" },
      picture(view, pictureWidth),
      h("div", { class: "fw-counts" }, countsTable(view), pasteBox(view)),
    ),
    h("p", { key: "fixed", class: "fw-caption fw-fixed" }, scene.fixed.join(" \u2003")),
    h("div", { key: "numbers", class: "fw-numbers" }, readouts(scene.readouts)),
    footer(view, "funnel"),
  ];
});
