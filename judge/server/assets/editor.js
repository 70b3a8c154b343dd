// Makes a text area fit for code: it has line numbers, and it indents.

const KEYS = "Tab and Shift+Tab indent. Esc and then Tab leaves the editor. Ctrl+Enter submits.";

/** @param {HTMLTextAreaElement} area */
export function makeEditor(area) {
  addLineNumbers(area);
  // Tab indents only once someone works in the editor, so that tabbing through the page changes nothing.
  let takesTab = false;
  area.addEventListener("pointerdown", () => (takesTab = true));
  area.addEventListener("input", () => (takesTab = area === document.activeElement));
  area.addEventListener("blur", () => (takesTab = false));
  area.addEventListener("keydown", (event) => {
    if (event.isComposing || event.altKey || ["Shift", "Control", "Meta"].includes(event.key)) return;
    if (event.key !== "Tab") takesTab = event.key !== "Escape";
    const action = actionOf(event, takesTab);
    if (!action) return;
    event.preventDefault();
    action(area);
  });
}

/**
 * @param {KeyboardEvent} event
 * @param {boolean} takesTab
 * @returns {((area: HTMLTextAreaElement) => void) | undefined}
 */
function actionOf({ key, ctrlKey, metaKey, shiftKey }, takesTab) {
  if (ctrlKey || metaKey) return key === "Enter" ? (area) => area.form?.requestSubmit() : undefined;
  if (key === "Tab" && takesTab) return shiftKey ? outdent : indent;
  return { Enter: breakLine, "}": closeBlock }[key];
}

/** @param {HTMLTextAreaElement} area */
function addLineNumbers(area) {
  const numbers = Object.assign(document.createElement("div"), { className: "numbers", ariaHidden: "true" });
  const keys = Object.assign(document.createElement("p"), { id: `${area.id}-keys`, className: "keys", textContent: KEYS });
  area.before(numbers);
  area.parentElement?.after(keys);
  area.setAttribute("aria-describedby", keys.id);
  const update = () => {
    numbers.textContent = area.value.split("\n").map((_, index) => index + 1).join("\n");
    numbers.scrollTop = area.scrollTop;
  };
  area.addEventListener("input", update);
  area.addEventListener("scroll", () => (numbers.scrollTop = area.scrollTop));
  update();
}

/**
 * One step of indentation, as the text's first indented line has it.
 * @param {HTMLTextAreaElement} area
 */
function step(area) {
  return area.value.match(/^(\t| {2,8})(?=[^\s*])/m)?.[1] ?? "    ";
}

/**
 * @param {HTMLTextAreaElement} area
 * @param {number} position
 */
function lineStart(area, position) {
  return area.value.slice(0, position).lastIndexOf("\n") + 1;
}

/**
 * Replaces the selection. Only `execCommand` does so in a way that Ctrl+Z undoes.
 * @param {HTMLTextAreaElement} area
 * @param {string} text
 */
function type(area, text) {
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Changes each line that the selection touches.
 * @param {HTMLTextAreaElement} area
 * @param {(line: string) => string} change
 */
function changeLines(area, change) {
  const { selectionStart, selectionEnd, value } = area;
  const start = lineStart(area, selectionStart);
  const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const lines = value.slice(start, end);
  const changed = lines.split("\n").map(change).join("\n");
  if (changed === lines) return;
  area.setSelectionRange(start, end);
  type(area, changed);
  const caret = Math.max(start, selectionStart + changed.length - lines.length);
  if (selectionStart === selectionEnd) area.setSelectionRange(caret, caret);
  else area.setSelectionRange(start, start + changed.length);
}

/** @param {HTMLTextAreaElement} area */
function indent(area) {
  const added = step(area);
  if (area.selectionStart === area.selectionEnd) type(area, added);
  else changeLines(area, (line) => line && added + line);
}

/** @param {HTMLTextAreaElement} area */
function outdent(area) {
  const removed = new RegExp(`^(\t| {1,${step(area).length}})`);
  changeLines(area, (line) => line.replace(removed, ""));
}

/** @param {HTMLTextAreaElement} area */
function beforeCaret(area) {
  return area.value.slice(lineStart(area, area.selectionStart), area.selectionStart);
}

/** @param {HTMLTextAreaElement} area */
function breakLine(area) {
  const line = beforeCaret(area);
  const indentation = line.slice(0, line.length - line.trimStart().length);
  type(area, `\n${indentation}${/[{([:]$/.test(line.trimEnd()) ? step(area) : ""}`);
}

/** @param {HTMLTextAreaElement} area */
function closeBlock(area) {
  if (area.selectionStart === area.selectionEnd && beforeCaret(area).trim() === "") outdent(area);
  type(area, "}");
}
