// Sorts and filters the class page's grid. Both are kept in the page's entry of the history, so they outlast a reload
// and a visit to a student's page.

import { folded } from "./folding.js";

const grid = /** @type {HTMLTableElement} */ (document.getElementById("grid"));
const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const kind = /** @type {HTMLSelectElement} */ (document.getElementById("kind"));
const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
const headings = [...grid.rows[0].cells];
const verdicts = (filter.dataset.verdicts ?? "").split(" ");
const collator = new Intl.Collator(undefined, { numeric: true });

/** @typedef {{ column: number, sign: number }} Sort */

/** @type {Sort[]} The last one decides, and the earlier ones order its ties. */
let sorts = history.state?.sorts ?? [];

/**
 * Ties keep their order, so that one sort refines the one before.
 * @param {Sort} sort
 */
function sortBy({ column, sign }) {
  if (column >= headings.length) return;
  for (const other of headings) other.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = [...grid.tBodies[0].rows].map((row) => {
    const cell = row.cells[column];
    return { row, value: Number(cell.dataset.value ?? 0), text: cell.textContent ?? "" };
  });
  keyed.sort((a, b) => sign * (a.value - b.value || collator.compare(a.text, b.text)));
  grid.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

/** A verdict's code in capitals stands for that verdict. Any other text is looked for in names, ids and notes. */
function applyFilter() {
  const text = filter.value.trim();
  const isVerdict = verdicts.includes(text);
  const wantedKinds = [kind.value, isVerdict ? text : ""].filter((wanted) => wanted !== "");
  const wantedText = isVerdict ? "" : folded(text);
  const rows = [...grid.tBodies[0].rows];
  for (const row of rows) {
    const kinds = (row.dataset.kinds ?? "").split(" ");
    const cells = [...row.querySelectorAll(".searched")];
    const hasText = cells.some((cell) => folded(cell.textContent ?? "").includes(wantedText));
    row.hidden = !hasText || !wantedKinds.every((wanted) => kinds.includes(wanted));
  }
  const count = rows.filter((row) => !row.hidden).length;
  shown.value = `${count} of ${rows.length} shown${isVerdict ? `, by the verdict ${text}` : ""}`;
}

function remember() {
  history.replaceState({ text: filter.value, kind: kind.value, sorts }, "");
}

function restore() {
  filter.value = history.state?.text ?? filter.value;
  kind.value = history.state?.kind ?? kind.value;
  sorts.forEach(sortBy);
  applyFilter();
}

for (const heading of headings) {
  heading.addEventListener("click", () => {
    const sort = { column: heading.cellIndex, sign: heading.getAttribute("aria-sort") === "ascending" ? -1 : 1 };
    sorts = [...sorts.filter((earlier) => earlier.column !== sort.column), sort];
    sortBy(sort);
    remember();
  });
}
for (const control of [filter, kind]) {
  control.addEventListener("input", () => {
    applyFilter();
    remember();
  });
}
restore();
