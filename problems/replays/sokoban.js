// The warehouse, with the player pushing its boxes.
import { STEPS, cross, oneSequence, place, replay, shape } from "./player.js";

/**
 * @param {string} input
 * @param {SVGElement} svg
 * @returns {import("./player.js").Scene}
 */
function warehouse(input, svg) {
  const rows = input.trimEnd().split("\n");
  const width = Math.max(...rows.map((row) => row.length));
  const cells = [...rows.map((row) => row.padEnd(width)).join("")];
  /** @type {(symbols: string) => number[]} */
  const where = (symbols) => cells.flatMap((symbol, cell) => (symbols.includes(symbol) ? [cell] : []));
  /** @type {(cell: number) => [number, number]} */
  const xy = (cell) => [cell % width, Math.floor(cell / width)];
  const [start, firstBoxes, goals] = [where("@+")[0], where("$*"), new Set(where(".+*"))];

  svg.setAttribute("viewBox", `0 0 ${width} ${rows.length}`);
  const inside = new Set([start]);
  for (const cell of inside) {
    for (const next of [cell - 1, cell + 1, cell - width, cell + width]) if (cells[next] !== "#") inside.add(next);
  }
  /** @type {(squares: number[]) => string} */
  const outline = (squares) => squares.map((cell) => `M${xy(cell)}m.02 .02h.96v.96h-.96z`).join("");
  shape(svg, "path", { class: "floor", d: outline([...inside]) });
  shape(svg, "path", { class: "wall", d: outline(where("#")) });
  for (const [x, y] of [...goals].map(xy)) shape(svg, "circle", { class: "goal", cx: x + 0.5, cy: y + 0.5, r: 0.2 });
  const crates = firstBoxes.map(() =>
    shape(svg, "rect", { class: "piece box", x: 0.14, y: 0.14, width: 0.72, height: 0.72, rx: 0.1 }),
  );
  const figure = shape(svg, "circle", { class: "piece player", cx: 0.5, cy: 0.5, r: 0.32 });
  const mark = cross(svg);

  let player = start;
  /** @type {Map<number, SVGElement>} */
  let boxes = new Map();
  return {
    reset() {
      player = start;
      boxes = new Map(firstBoxes.map((cell, index) => [cell, crates[index]]));
    },
    play(move) {
      const [dx, dy] = STEPS[move] ?? [0, 0];
      player += dx + dy * width;
      const pushed = boxes.get(player);
      if (pushed) boxes.set(player + dx + dy * width, pushed).delete(player);
    },
    draw(illegal) {
      for (const [cell, crate] of boxes) {
        place(crate, ...xy(cell));
        crate.classList.toggle("home", goals.has(cell));
      }
      place(figure, ...xy(player));
      mark(illegal, ...xy(player), 1);
      return `${[...boxes.keys()].filter((cell) => goals.has(cell)).length} of ${boxes.size} boxes on goals`;
    },
  };
}

replay({
  scene: warehouse,
  // The page shows a vertical tab and a form feed as escapes.
  tracks: (test) => oneSequence(test, (text) => text.replace(/[ \t\n]|\\x0[bc]/g, "").toUpperCase()),
});
