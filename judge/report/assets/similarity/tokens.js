// Colours a source roughly, when it is shown. Parsing every source of the page beforehand, as a feedback page does,
// would take longer than comparing the class.

import { element } from "./data.js";
import { masked } from "./names.js";

const KEYWORDS = `and as break case catch class const continue def default do elif else enum except extends final
  finally fn for from function if impl implements import in interface lambda let loop match mut namespace new not or
  private protected pub public return static struct switch template throw throws try typedef use using var while with
  yield`.split(/\s+/);
const HASH_COMMENTS = /\.(?:py3?|rb|sh|pl|r|jl)$/i;

/**
 * Each group of the pattern is named after the class that colours it. The other matches are plain code.
 * @param {string} path
 */
function tokenPattern(path) {
  const comment = HASH_COMMENTS.test(path) ? /#.*/ : /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
  // In Rust, a single quote also starts a lifetime.
  const quoted = path.endsWith(".rs") ? /'(?:\\.|[^\\'\n])'/ : /'(?:\\.|[^\\'\n])*'/;
  const string = /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^\\"\n])*"/;
  const kinds = [
    `(?<comment>${comment.source})`,
    `(?<string>${string.source}|${quoted.source})`,
    `(?<keyword>(?:${KEYWORDS.join("|")})(?![\\p{L}\\p{M}\\w]))`,
    "(?<constant>\\d[\\w.]*)",
    "[\\p{L}\\p{M}\\w]+|\\s+|[^]",
  ];
  return new RegExp(kinds.join("|"), "gu");
}

/**
 * Gives an element for each line of a source.
 * @param {import("./data.js").Source} source
 */
export function colouredLines({ path, text }) {
  if (text === "") return [];
  const lines = [element("code", "")];
  for (const token of text.replace(/\n$/, "").matchAll(tokenPattern(path))) {
    const kind = Object.entries(token.groups ?? {}).find(([, found]) => found !== undefined)?.[0];
    const shown = masked(token[0], kind !== "comment" && kind !== "string");
    shown.split("\n").forEach((part, index) => {
      if (index > 0) lines.push(element("code", ""));
      if (part) lines[lines.length - 1].append(kind ? element("span", kind, part) : part);
    });
  }
  for (const line of lines) line.normalize();
  return lines;
}
