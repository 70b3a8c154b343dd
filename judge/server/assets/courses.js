// What the pages of courses gain from a script. All of them work without it.

// A new course starts in the zone of its teacher's browser.
const zone = document.querySelector("[data-own-zone] select");
if (zone instanceof HTMLSelectElement) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (Array.from(zone.options).some((option) => option.value === own)) zone.value = own;
}

// A control that names a key is pressed by that key, unless the key is being typed into a field.
document.addEventListener("keydown", (event) => {
  const isTyped = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (isTyped || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`);
  if (control instanceof HTMLElement) control.click();
});

/**
 * Moves the form for a comment under a line of a source, and fills in that place.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} number The link that shows the line's number.
 */
function commentOn(form, number) {
  const listing = /** @type {HTMLElement} */ (number.closest(".listing"));
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  field("file").value = listing.dataset.name ?? "";
  field("line").value = number.dataset.line ?? "";
  number.parentElement?.after(form);
  field("comment").focus();
}

/**
 * Asks before the page is left in any other way than by sending the comment that has been typed.
 * @param {HTMLFormElement} form
 */
function guardComment(form) {
  const comment = /** @type {HTMLInputElement} */ (form.elements.namedItem("comment"));
  let isSent = false;
  form.addEventListener("submit", () => (isSent = true));
  addEventListener("beforeunload", (event) => {
    if (comment.value.trim() && !isSent) event.preventDefault();
  });
}

const commentForm = document.querySelector("form#add");
if (commentForm instanceof HTMLFormElement) {
  guardComment(commentForm);
  document.querySelector("#sources")?.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLElement) || !event.target.dataset.line) return;
    event.preventDefault();
    commentOn(commentForm, event.target);
  });
}
