// The cube's net, turning through each line of the output.
import { place, replay, shape } from "./player.js";

/**
 * The sticker at each position of a cycle goes to the next.
 * @type {Record<string, number[][] | undefined>}
 */
const CYCLES = {
  U: [[0, 1, 3, 2], [4, 16, 12, 8], [5, 17, 13, 9]],
  L: [[0, 8, 20, 19], [2, 10, 22, 17], [4, 5, 7, 6]],
  F: [[2, 12, 21, 7], [3, 14, 20, 5], [8, 9, 11, 10]],
  R: [[1, 18, 21, 9], [3, 16, 23, 11], [12, 13, 15, 14]],
  B: [[0, 6, 23, 13], [1, 4, 22, 15], [16, 17, 19, 18]],
  D: [[6, 10, 14, 18], [7, 11, 15, 19], [20, 21, 23, 22]],
};
const FACES = "ULFRBD";
/** Where each face lies in the net. */
const CORNERS = [[1, 0], [0, 1], [1, 1], [2, 1], [3, 1], [1, 2]].map(([x, y]) => [2.2 * x, 2.2 * y]);
/** @type {Record<string, string>} */
const PAINT = { W: "#fafafa", O: "#ff9838", B: "#5b9cff", G: "#45c46a", Y: "#ffe14a", R: "#f5605d" };
/** The lines of one output that can be chosen. The validator reads no more. */
const MOST_LINES = 200;

/**
 * @template Sticker
 * @param {Sticker[]} stickers
 * @param {string} move
 * @returns {Sticker[]}
 */
function turned(stickers, move) {
  const next = [...stickers];
  for (const cycle of CYCLES[move] ?? []) cycle.forEach((from, at) => (next[cycle[(at + 1) % 4]] = stickers[from]));
  return next;
}

/** @param {string[]} colours */
function plainFaces(colours) {
  return [0, 4, 8, 12, 16, 20].filter((first) => new Set(colours.slice(first, first + 4)).size === 1).length;
}

/**
 * Plays `line` up to the first move that the statement forbids.
 * @param {string} input
 * @param {string} line
 * @param {string} label
 * @returns {import("./player.js").Track}
 */
function sequence(input, line, label) {
  const [n, letters] = input.trim().split(" ");
  let [colours, moves] = [[...letters], ""];
  for (const move of line) {
    const faults = [
      !FACES.includes(move) && "is none of B, D, F, L, R and U",
      plainFaces(colours) === 6 && "comes after the cube is solved",
      moves.length === Number(n) && `is one too many: n is ${n}`,
    ];
    const fault = faults.find(Boolean);
    if (fault) {
      const ending = `move ${moves.length + 1} (${move}) ${fault}`;
      return { label: `${label} ✗`, moves, illegal: move.charAt(0), ending, failed: true };
    }
    [colours, moves] = [turned(colours, move), moves + move];
  }
  const failed = plainFaces(colours) < 6;
  const ending = failed ? "the cube is not solved" : "the cube is solved";
  return { label: failed ? `${label} ✗` : label, moves, illegal: "", ending, failed };
}

/**
 * @param {import("./player.js").Test} test
 * @returns {import("./player.js").Track[]}
 */
function lines({ input, output = "", answer = "" }) {
  const [yours, theirs] = [output, answer].map((text) =>
    text.trimEnd() ? text.trimEnd().split("\n", MOST_LINES).map((line) => line.trimEnd()) : [],
  );
  return [
    ...yours.map((line, at) => sequence(input, line, `Your line ${at + 1}: ${line.slice(0, 12)}`)),
    ...theirs.filter((line) => !yours.includes(line)).map((line) => sequence(input, line, `Missing: ${line}`)),
  ];
}

/**
 * @param {string} input
 * @param {SVGElement} svg
 * @returns {import("./player.js").Scene}
 */
function net(input, svg) {
  svg.setAttribute("viewBox", "-.2 -.2 9 6.8");
  const start = [...input.trim().split(" ")[1]].map((colour) => {
    const piece = shape(svg, "g", { class: "piece" });
    shape(piece, "rect", { class: "sticker", x: 0.04, y: 0.04, width: 0.92, height: 0.92, rx: 0.14, fill: PAINT[colour] });
    shape(piece, "text", { class: "letter", x: 0.5, y: 0.5 }).textContent = colour;
    return { colour, piece };
  });
  const frame = shape(svg, "rect", { class: "face", x: -0.05, y: -0.05, width: 2.1, height: 2.1, rx: 0.2 });

  let [stickers, last] = [start, ""];
  return {
    reset() {
      [stickers, last] = [start, ""];
    },
    play(move) {
      [stickers, last] = [turned(stickers, move), move];
    },
    draw(illegal) {
      for (const [at, { piece }] of stickers.entries()) {
        const [x, y] = CORNERS[at >> 2];
        place(piece, x + (at & 1), y + ((at >> 1) & 1));
      }
      const face = CORNERS[[...FACES].indexOf(illegal || last)];
      frame.style.display = face ? "" : "none";
      frame.setAttribute("class", illegal ? "cross" : "face");
      if (face) place(frame, face[0], face[1]);
      return `${plainFaces(stickers.map(({ colour }) => colour))} of 6 faces have one colour`;
    },
  };
}

replay({ scene: net, tracks: lines });
