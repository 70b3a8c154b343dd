// Shows the names of the hand-ins, or hides them wherever they stand.

import { folded } from "../folding.js";
import { byId, data, element } from "./data.js";

export const hideSwitch = /** @type {HTMLInputElement} */ (byId("hide"));

const MASK = "▒▒▒";
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** The pieces of `adaLovelace1815` are `ada`, `Lovelace` and `1815`. */
const PIECE = /\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lu}\p{M}]+(?!\p{Ll})|[\p{Lo}\p{M}]+|\p{N}+/gu;
/** Mail addresses and the lines that name an author are hidden even if the class has no such name. */
const SIGNATURE = /(?<=@author |\b(?:author|autor|name|student)s?: )[^"\n]+|[\w.+-]{1,64}@[\w-]+\.[\w.-]+/gi;
/** A name of this length is hidden even within a longer word. A shorter one would be found in too many. */
const LONG_NAME = 5;
/** Scripts such as Chinese have short names, and no spaces around them. */
const UNSPACED = /\p{Lo}/u;
/** In code, words as short as these are variables and constants far more often than names. */
const SHORT_IN_CODE = /^(?:[a-z\d]{1,2}|[A-Z]|\d{3})$/;

const nameWords = new Set(data.handIns.flatMap(wordsOf));
const longestName = [...nameWords].reduce((longest, word) => Math.max(longest, word.length), 0);
/** @type {Map<number, string>} Aliases go by first appearance, since the order of the class could give a name away. */
const aliases = new Map();
for (const { a, b } of data.pairs) [a, b].forEach(aliasOf);

/**
 * Lists the words that could stand for a hand-in's authors, such as `ada`, `lovelace` and `adalovelace`.
 * @param {import("./data.js").HandIn} handIn
 */
function wordsOf({ id, name }) {
  return [id, name].flatMap((text) => {
    const words = folded(text).match(WORD) ?? [];
    const numbers = text.match(/\d{4,}/g) ?? [];
    return [...words, ...numbers, words.join(""), [...words].reverse().join("")];
  });
}

/** @param {number} index */
function aliasOf(index) {
  if (!aliases.has(index)) {
    let letters = "";
    for (let rest = aliases.size; rest >= 0; rest = Math.floor(rest / 26) - 1) {
      letters = String.fromCharCode(65 + (rest % 26)) + letters;
    }
    aliases.set(index, `Hand-in ${letters}`);
  }
  return aliases.get(index) ?? "";
}

/**
 * @param {string} word
 * @param {boolean} isCode
 */
function holdsName(word, isCode) {
  const whole = folded(word);
  const pieces = [word, ...(word.match(PIECE) ?? [])].filter((piece) => !isCode || !SHORT_IN_CODE.test(piece));
  if (pieces.some((piece) => nameWords.has(folded(piece)))) return true;
  const shortest = UNSPACED.test(whole) ? 2 : LONG_NAME;
  for (let start = 0; start < whole.length; start++) {
    for (let end = start + shortest; end <= Math.min(whole.length, start + longestName); end++) {
      if (nameWords.has(whole.slice(start, end))) return true;
    }
  }
  return false;
}

/**
 * Gives the text as the page may show it now.
 * @param {string} text
 * @param {boolean} isCode It is part of a program, and neither a comment nor a string.
 */
export function masked(text, isCode = false) {
  if (!hideSwitch.checked) return text;
  const unsigned = isCode ? text : text.replace(SIGNATURE, MASK);
  return unsigned.replace(WORD, (word) => (holdsName(word, isCode) ? MASK : word));
}

/**
 * A path can hold a name in any form, so only its ending stays when the names are hidden.
 * @param {string} path
 * @param {number} index
 */
export function shownPath(path, index) {
  return hideSwitch.checked ? `file ${index + 1}${masked(path.match(/\.\w{1,4}$/)?.[0] ?? "", true)}` : path;
}

/**
 * Gives the name of a hand-in with its id, or else its alias.
 * @param {number} index
 */
export function nameOf(index) {
  const { id, name, isArchived } = data.handIns[index];
  /** @type {(Node | string)[]} */
  const parts = [element("bdi", "", hideSwitch.checked ? aliasOf(index) : name || id)];
  if (!hideSwitch.checked && name && id !== name) parts.push(" ", element("bdi", "dim", `(${id})`));
  if (isArchived) parts.push(" ", element("span", "tag", "archived"));
  return parts;
}
