// The form that checks an output.

/**
 * Of a text and the file beside it, the later one counts. A verdict goes once it is no longer that of the form.
 * @param {HTMLFormElement} form
 */
export function keepCheckCurrent(form) {
  form.addEventListener("input", ({ target }) => {
    for (const part of document.querySelectorAll(".checked")) part.remove();
    const field = target instanceof Element ? target.closest(".text-or-file") : null;
    field?.querySelector(".kept")?.remove();
    for (const other of field?.querySelectorAll("input, textarea") ?? []) {
      if (other === target || !(other instanceof HTMLInputElement || other instanceof HTMLTextAreaElement)) continue;
      other.value = "";
      other.setCustomValidity("");
    }
  });
}
