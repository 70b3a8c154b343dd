// What holds for every form. The listeners are on the document, so they also serve parts that were refreshed.

export function guardForms() {
  // A page that came from a form is then fetched anew by Back and reload, instead of the browser's own error page.
  history.replaceState(history.state, "");

  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    const question = button?.dataset.confirm;
    // The second click of a double click would find the work done, and its error would hide the first one's result.
    const isRepeated = event.detail > 1 && button?.type === "submit" && button.form?.method === "post";
    if (isRepeated || (question && !confirm(question))) event.preventDefault();
  });

  // A form that is too large is refused unread, and what was typed into it would be lost.
  document.addEventListener("change", ({ target: input }) => {
    if (!(input instanceof HTMLInputElement && input.dataset.limit)) return;
    const limit = Number(input.dataset.limit);
    const size = Array.from(input.files ?? []).reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(size > limit ? `This is larger than the limit of ${limit / 2 ** 20} MiB.` : "");
    input.reportValidity();
  });
}

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/**
 * Lists the fields that a person fills in.
 * @param {ParentNode} part
 * @returns {Field[]}
 */
export function fieldsOf(part) {
  return Array.from(part.querySelectorAll("input:not([type=hidden], [hidden]), select, textarea"));
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & { type: "checkbox" | "radio" }}
 */
export function isCheckable(field) {
  return ["checkbox", "radio"].includes(field.type);
}

/**
 * Tells whether a field holds something else than the page gave it.
 * @param {Field} field
 */
export function isChanged(field) {
  if (field instanceof HTMLSelectElement) {
    return field.selectedIndex > -1 && field.selectedIndex !== Math.max(0, initialIndex(field));
  }
  return isCheckable(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

/** @param {HTMLSelectElement} select */
function initialIndex(select) {
  return Array.from(select.options).findIndex((option) => option.defaultSelected);
}

/**
 * Makes a paragraph that is read out at once. It has the form of the server's own alerts.
 * @param {...(string | Node)} contents
 */
export function alertOf(...contents) {
  const alert = Object.assign(document.createElement("p"), { className: "note alarm", role: "alert" });
  alert.append(...contents);
  return alert;
}
