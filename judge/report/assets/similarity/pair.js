// Shows two hand-ins side by side, with their matching regions and the wrong outputs that they share.

import { byId, data, element } from "./data.js";
import { masked, nameOf, shownPath } from "./names.js";
import { colouredLines } from "./tokens.js";

/** The style sheet has this many colours for matches. */
const COLOURS = 6;

/** @typedef {import("./data.js").Match} Match */
/** @typedef {import("./data.js").Pair} Pair */
/** @typedef {{ box: HTMLElement, pane: HTMLElement, regions: HTMLElement[][] }} Side `regions` has each match's lines. */

/** @type {Side[]} */
let sides = [];
/** The index of the chosen match, or -1. */
let chosenMatch = -1;

/**
 * @param {Pair} pair
 * @param {number} rank
 */
export function showPair(pair, rank) {
  const { a, b, matches } = pair;
  const remarks = [`pair ${rank} of ${data.pairs.length}`];
  if (pair.outputCount > 0) remarks.push(`rare wrong outputs in common, shown below: ${pair.outputCount}`);
  const names = matches ? [] : [": ", ...nameOf(a), " and ", ...nameOf(b)];
  const remark = element("span", "dim", remarks.join(" · "));
  byId("pair-heading").replaceChildren(`${pair.similarity} alike`, ...names, " ", remark);
  byId("no-sources").hidden = matches !== null;
  byId("sources").hidden = matches === null;
  sides = matches ? [a, b].map((handIn, side) => makeSide(handIn, side, matches)) : [];
  byId("sides").replaceChildren(...sides.map(({ box }) => box));
  byId("outputs").replaceChildren(...sharedOutputs(pair));
  chosenMatch = -1;
  byId("match").textContent = `Matching regions: ${matches?.length}`;
  const firstRare = matches?.findIndex((match) => !match.isCommon) ?? -1;
  if (firstRare >= 0) chooseMatch(firstRare);
}

/** Empties the view, so that it keeps no name out of sight. */
export function clearPair() {
  sides = [];
  for (const id of ["pair-heading", "sides", "outputs"]) byId(id).replaceChildren();
}

/** @param {number} step 1 for the next match, and -1 for the previous one. */
export function stepMatch(step) {
  const count = sides[0]?.regions.length ?? 0;
  if (count > 0) chooseMatch(chosenMatch < 0 ? 0 : (chosenMatch + step + count) % count);
}

/**
 * @param {number} handIn
 * @param {number} side 0 for the left, and 1 for the right.
 * @param {Match[]} matches
 * @returns {Side}
 */
function makeSide(handIn, side, matches) {
  const files = data.handIns[handIn].files ?? [];
  const linesOfFiles = files.map(colouredLines);
  const pane = element("div", "pane");
  pane.tabIndex = 0;
  files.forEach((file, index) => {
    pane.append(element("h4", "", shownPath(file.path, index)), element("div", "lines", ...linesOfFiles[index]));
    if (file.isCut) pane.append(element("p", "dim", "The rest was compared, but is too long to show."));
  });
  const regions = matches.map((match, index) => {
    const [file, first, last] = match.regions[side];
    const lines = linesOfFiles[file].slice(first - 1, last);
    markRegion(lines, match, index, side);
    return lines;
  });
  const allLines = linesOfFiles.flat();
  const matched = new Set(regions.filter((_, index) => !matches[index].isCommon).flat());
  const share = element("span", "dim share", `${matched.size} of ${allLines.length} lines match`);
  const heading = element("h3", "", element("span", "", ...nameOf(handIn)), share);
  return { box: element("section", "side", heading, strip(allLines, regions, matches), pane), pane, regions };
}

/**
 * @param {Match} match
 * @param {number} index
 */
function colourOf(match, index) {
  return match.isCommon ? "common" : `colour-${index % COLOURS}`;
}

/**
 * A line that is in two regions belongs to the later one, unless only the earlier one is rare.
 * @param {HTMLElement[]} lines
 * @param {Match} match
 * @param {number} index
 * @param {number} side
 */
function markRegion(lines, match, index, side) {
  for (const line of lines.filter((line) => !match.isCommon || !line.className)) {
    line.className = `matched ${colourOf(match, index)}`;
    line.onclick = () => {
      if (getSelection()?.isCollapsed) chooseMatch(index, side);
    };
  }
  // The style sheet draws the number, so that it is not copied with the text.
  const button = element("button", colourOf(match, index));
  button.dataset.match = String(index + 1);
  button.ariaLabel = `Match ${index + 1}: show its counterpart`;
  button.onclick = (event) => {
    event.stopPropagation();
    chooseMatch(index, side);
  };
  lines[0]?.prepend(button);
}

/**
 * Draws the whole hand-in as a strip, which shows at a glance how much matches and in what order.
 * @param {HTMLElement[]} allLines
 * @param {HTMLElement[][]} regions
 * @param {Match[]} matches
 */
function strip(allLines, regions, matches) {
  const drawn = element("div", "strip");
  regions.forEach((lines, index) => {
    const part = element("i", colourOf(matches[index], index));
    part.style.left = `${(100 * allLines.indexOf(lines[0])) / allLines.length}%`;
    part.style.width = `${(100 * lines.length) / allLines.length}%`;
    part.title = `Match ${index + 1}`;
    part.onclick = () => chooseMatch(index);
    drawn.append(part);
  });
  return drawn;
}

/**
 * Brings both regions of a match into sight, level with each other.
 * @param {number} index
 * @param {number} [clickedSide] This side stays where it is.
 */
function chooseMatch(index, clickedSide) {
  const clicked = clickedSide === undefined ? undefined : sides[clickedSide];
  const height = clicked ? clicked.regions[index][0].offsetTop - clicked.pane.scrollTop : undefined;
  for (const side of sides) {
    const { pane, regions } = side;
    for (const line of regions[chosenMatch] ?? []) line.classList.remove("chosen");
    for (const line of regions[index]) line.classList.add("chosen");
    const first = regions[index].at(0);
    if (first && side !== clicked) {
      // The name of the file covers the top of the pane.
      const least = 3 * first.offsetHeight;
      pane.scrollTop = first.offsetTop - Math.max(height ?? 0, Math.min(least, pane.clientHeight / 4));
    }
  }
  chosenMatch = index;
  const isCut = sides.some(({ regions }) => regions[index].length === 0);
  const remark = isCut ? ", in a part that is too long to show" : "";
  byId("match").textContent = `Match ${index + 1} of ${sides[0].regions.length}${remark}`;
}

/** @param {Pair} pair */
function sharedOutputs({ outputs, outputCount }) {
  if (outputCount === 0) return [];
  const remark = outputs.length < outputCount ? `the first ${outputs.length} of ${outputCount}` : "";
  const figures = outputs.map(({ test, start, handIns }) => {
    const who = handIns === 2 ? "only these two" : `${handIns} hand-ins`;
    const caption = element("figcaption", "", `Test ${masked(test, true)}: `, element("span", "dim", who));
    return element("figure", "", caption, element("pre", "", masked(start, true)));
  });
  const heading = element("h2", "", "Rare wrong outputs that both print ", element("span", "dim", remark));
  return [heading, element("div", "outputs", ...figures)];
}
