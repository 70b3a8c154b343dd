// Sorts and filters the class page's grid.

const grid = /** @type {HTMLTableElement} */ (document.getElementById("grid"));
const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const headings = [...grid.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Ties keep their order, so that one sort refines the one before.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = [...grid.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, value: Number(cell.dataset.value ?? 0), text: cell.textContent ?? "" };
  });
  keyed.sort((a, b) => sign * (a.value - b.value || collator.compare(a.text, b.text)));
  grid.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

/**
 * Without case and accents.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));
filter.addEventListener("input", () => {
  const wanted = folded(filter.value.trim());
  for (const row of grid.tBodies[0].rows) {
    const cells = [...row.querySelectorAll(":scope > :not(.cell)")];
    row.hidden = !cells.some((cell) => folded(cell.textContent ?? "").includes(wanted));
  }
});
