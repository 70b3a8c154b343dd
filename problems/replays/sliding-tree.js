// The sliding tiles, with the largest tree highlighted.
import { STEPS, cross, oneSequence, place, replay, shape } from "./player.js";

/** Each line of a tile: its bit, its direction, and the bit of the line that meets it. */
const LINES = [
  { bit: 1, dx: -1, dy: 0, meets: 4 },
  { bit: 2, dx: 0, dy: -1, meets: 8 },
  { bit: 4, dx: 1, dy: 0, meets: 1 },
  { bit: 8, dx: 0, dy: 1, meets: 2 },
];

/**
 * The cells of the first of the largest groups of joined tiles that have no cycle.
 * @param {number[]} tiles
 * @param {number} size
 * @returns {Set<number>}
 */
function largestTree(tiles, size) {
  /** @type {Set<number>} */
  let largest = new Set();
  const seen = new Set([tiles.indexOf(0)]);
  for (const first of tiles.keys()) {
    if (seen.has(first)) continue;
    const group = new Set([first]);
    let joinedEnds = 0;
    for (const cell of group) {
      seen.add(cell);
      for (const { bit, dx, dy, meets } of LINES) {
        const [x, next] = [(cell % size) + dx, cell + dx + dy * size];
        if (x < 0 || x >= size || !(tiles[cell] & bit) || !((tiles[next] ?? 0) & meets)) continue;
        joinedEnds += 1;
        group.add(next);
      }
    }
    if (joinedEnds / 2 === group.size - 1 && group.size > largest.size) largest = group;
  }
  return largest;
}

/**
 * @param {string} input
 * @param {SVGElement} svg
 * @returns {import("./player.js").Scene}
 */
function board(input, svg) {
  const rows = input.trim().split("\n").slice(1);
  const size = rows.length;
  /** @type {(cell: number) => [number, number]} */
  const xy = (cell) => [cell % size, Math.floor(cell / size)];
  svg.setAttribute("viewBox", `-.4 -.4 ${size + 0.8} ${size + 0.8}`);
  const start = [...rows.join("")].map((digit) => {
    const lines = parseInt(digit, 16);
    if (lines === 0) return { lines };
    const piece = shape(svg, "g", { class: "piece tile" });
    shape(piece, "rect", { x: 0.02, y: 0.02, width: 0.96, height: 0.96, rx: 0.08 });
    const arms = LINES.filter(({ bit }) => lines & bit).map(({ dx, dy }) => `M.5 .5l${dx * 0.46} ${dy * 0.46}`);
    shape(piece, "path", { d: arms.join("") });
    return { lines, piece };
  });
  const mark = cross(svg);

  let [tiles, empty] = [start, 0];
  return {
    reset() {
      [tiles, empty] = [[...start], start.findIndex(({ lines }) => lines === 0)];
    },
    play(move) {
      const [dx, dy] = STEPS[move] ?? [0, 0];
      const next = empty + dx + dy * size;
      [tiles[empty], tiles[next], empty] = [tiles[next], tiles[empty], next];
    },
    draw(illegal) {
      const tree = largestTree(tiles.map(({ lines }) => lines), size);
      for (const [cell, { piece }] of tiles.entries()) {
        if (piece) place(piece, ...xy(cell));
        piece?.classList.toggle("tree", tree.has(cell));
      }
      mark(illegal, ...xy(empty), 0.5);
      return `the largest tree has ${tree.size} of ${tiles.length - 1} tiles`;
    },
  };
}

replay({
  scene: board,
  // The page shows a form feed as an escape.
  tracks: (test) => oneSequence(test, (text) => text.replace(/^(?:[ \t\n]|\\x0c)+/, "").trimEnd()),
});
