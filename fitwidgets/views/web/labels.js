// Measures, shortens and spaces out text, so that no label hides another.

import { clamp } from "./geometry.js";

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @type {Map<string, number>} */
const widths = new Map();

/** @type {(words: string, weight?: number, size?: number) => number} */
export function textWidth(words, weight = 400, size = 14) {
  // Digits are all one width, so a number that changes in a drag is measured only once.
  const measured = words.replace(/\d/g, "0");
  const key = `${weight} ${size} ${measured}`;
  if (!widths.has(key)) {
    if (widths.size > 2000) widths.clear();
    ruler.font = `${weight} ${size}px system-ui, sans-serif`;
    widths.set(key, ruler.measureText(measured).width);
  }
  return widths.get(key) ?? 0;
}

/** @type {(words: string, room: number, weight?: number, size?: number) => string} */
export function shorten(words, room, weight = 400, size = 14) {
  const letters = [...words];
  let short = words;
  let kept = Math.floor(Math.min(letters.length, room / 4));
  for (; kept > 1 && textWidth(short, weight, size) > room; kept--) {
    short = `${letters.slice(0, kept - 1).join("")}…`;
  }
  return short;
}

/**
 * Shortens names so that they still differ: one that would read like another loses what the two
 * share at the start.
 * @type {(names: string[], room: number) => string[]}
 */
export function shortenApart(names, room) {
  const short = names.map((name) => shorten(name, room, 600));
  return names.map((name, index) => {
    const alike = names.filter((other, at) => other !== name && short[at] === short[index]);
    if (!alike.length) return short[index];
    const shared = Math.max(...alike.map((other) => sharedStart(name, other)));
    const word = name.lastIndexOf(" ", shared - 1) + 1;
    return shorten(`…${name.slice(shared - word > 3 ? shared - 1 : word)}`, room, 600);
  });
}

/** @type {(one: string, other: string) => number} */
function sharedStart(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}

/**
 * As many ticks as there is room to label, evenly thinned.
 * @type {(ticks: import("./scene").Ticks, length: number, needed: number) => import("./scene").Ticks}
 */
export function thinned(ticks, length, needed) {
  const gaps = ticks.slice(1).map(([at], index) => (at - ticks[index][0]) * length);
  const every = Math.ceil(needed / Math.max(1, Math.min(needed, ...gaps)));
  return ticks.filter((_, index) => index % every === 0);
}

/**
 * Centres for labels along a line: as near their preferred positions as can be, without overlapping.
 * @param {{at: number, size: number}[]} labels
 * @param {number} low
 * @param {number} high
 * @returns {number[]}
 */
export function spread(labels, low, high) {
  /** @type {{members: number[], size: number, pull: number, start: number}[]} */
  const runs = [];
  for (const index of [...labels.keys()].sort((a, b) => labels[a].at - labels[b].at)) {
    const { at, size } = labels[index];
    let run = { members: [index], size, pull: at - size / 2, start: 0 };
    for (;;) {
      run.start = clamp(run.pull / run.members.length, low, high - run.size);
      const before = runs.at(-1);
      if (!before || before.start + before.size <= run.start) break;
      runs.pop();
      run = {
        members: [...before.members, ...run.members],
        size: before.size + run.size,
        pull: before.pull + run.pull - before.size * run.members.length,
        start: 0,
      };
    }
    runs.push(run);
  }
  /** @type {number[]} */
  const centres = [];
  for (let { members, start } of runs) {
    for (const index of members) {
      centres[index] = start + labels[index].size / 2;
      start += labels[index].size;
    }
  }
  return centres;
}

/** @type {(labels: {size: number}[], room: number) => boolean} */
export const fitInRow = (labels, room) => labels.reduce((sum, { size }) => sum + size, 0) <= room;
