// Moves between the overview and the pairs, and filters the list. The address holds the chosen pair. The switch is
// kept for the whole tab instead, so that Back never brings the names back.

import { folded } from "../folding.js";
import { byId, data } from "./data.js";
import { hideSwitch, masked, nameOf } from "./names.js";
import { clearPair, showPair, stepMatch } from "./pair.js";

const SWITCH_KEY = "judge-hides-names";
const nameFilter = /** @type {HTMLInputElement} */ (byId("filter"));
const clusterFilter = /** @type {HTMLSelectElement} */ (byId("cluster"));
/** There is a row for each of the data's pairs. */
const pairRows = [...byId("ranking").getElementsByTagName("tbody")[0].rows];
/** The index of the pair that is shown, or -1. */
let shownPair = -1;

/**
 * A browser may refuse a page its storage. The switch then lasts until the page is loaded again.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function showNames() {
  document.body.classList.toggle("hides-names", hideSwitch.checked);
  byId("title").textContent = masked(data.title, true);
  document.title = `${byId("title").textContent}: similar hand-ins`;
  for (const place of document.querySelectorAll("[data-hand-in]")) {
    place.replaceChildren(...nameOf(Number(place.getAttribute("data-hand-in"))));
  }
  if (hideSwitch.checked) nameFilter.value = "";
  filterPairs();
  showView();
}

function filterPairs() {
  const wanted = folded(nameFilter.value.trim());
  for (const row of pairRows) {
    const names = [...row.querySelectorAll("[data-hand-in]")];
    const hasName = names.some((name) => folded(name.textContent ?? "").includes(wanted));
    const isInCluster = ["", row.querySelector(".cluster")?.textContent].includes(clusterFilter.value);
    row.hidden = !hasName || !isInCluster;
  }
  byId("shown").textContent = `${pairRows.filter((row) => !row.hidden).length} of ${pairRows.length} shown`;
}

function showView() {
  shownPair = data.pairs.findIndex((pair) => `#${pair.key}` === location.hash);
  byId("overview").hidden = shownPair >= 0;
  byId("pair").hidden = shownPair < 0;
  if (shownPair < 0) return clearPair();
  showPair(data.pairs[shownPair], shownPair + 1);
  linkNeighbour(byId("previous-pair"), -1);
  linkNeighbour(byId("next-pair"), 1);
}

/**
 * Makes the link lead to the nearest pair that the filters let through, if there is one.
 * @param {HTMLElement} link
 * @param {number} step
 */
function linkNeighbour(link, step) {
  let index = shownPair + step;
  while (pairRows[index]?.hidden) index += step;
  if (pairRows[index]) link.setAttribute("href", `#${data.pairs[index].key}`);
  else link.removeAttribute("href");
}

function restoreSwitch() {
  withStorage((storage) => (hideSwitch.checked = storage.getItem(SWITCH_KEY) === "true"));
  showNames();
}

addEventListener("hashchange", () => {
  const before = shownPair;
  showView();
  if (shownPair < 0) {
    pairRows[before]?.querySelector("a")?.focus();
  } else if (before < 0) {
    scrollTo(0, 0);
    byId("pair-heading").focus({ preventScroll: true });
  }
});
// Back can bring this page out of the browser's cache after the switch was turned in another report.
addEventListener("pageshow", (event) => {
  if (event.persisted) restoreSwitch();
});
hideSwitch.addEventListener("change", () => {
  withStorage((storage) => storage.setItem(SWITCH_KEY, String(hideSwitch.checked)));
  showNames();
});
for (const control of [nameFilter, clusterFilter]) control.addEventListener("input", filterPairs);
for (const button of byId("clusters").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    clusterFilter.value = button.value;
    nameFilter.value = "";
    filterPairs();
    byId("ranking").scrollIntoView();
  });
}
pairRows.forEach((row, index) => {
  row.addEventListener("click", (event) => {
    const isOnLink = event.target instanceof HTMLAnchorElement;
    if (!isOnLink && getSelection()?.isCollapsed) location.hash = data.pairs[index].key;
  });
});
byId("previous-match").addEventListener("click", () => stepMatch(-1));
byId("next-match").addEventListener("click", () => stepMatch(1));
addEventListener("keydown", (event) => {
  const control = { n: "next-match", p: "previous-match", j: "next-pair", k: "previous-pair" }[event.key];
  if (control && shownPair >= 0 && !event.ctrlKey && !event.metaKey && !event.altKey) byId(control).click();
});
restoreSwitch();
