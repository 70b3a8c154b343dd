// Sends a submission without leaving its page, so that a refusal keeps the text and the chosen files.

import { rememberChoice } from "./drafts.js";
import { alertOf } from "./forms.js";
import { adoptSession, fetchOwnPage, parse, signInAdvice } from "./session.js";

const UNREACHABLE = "The server cannot be reached. All that you entered is still here, so try again in a moment.";
const CHANGED_FILE = " If you have changed a file since you chose it, choose it again.";

/**
 * @param {HTMLFormElement} form
 * @param {import("./drafts.js").Draft} draft
 */
export function sendInPlace(form, draft) {
  const language = form.querySelector("select");
  if (language) rememberChoice(language);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    form.querySelector("[role=alert]")?.remove();
    draft.save(false);
    const refusal = await send(form, draft).catch(() => [UNREACHABLE + (hasFiles(form) ? CHANGED_FILE : "")]);
    form.ariaBusy = null;
    if (!refusal) return;
    const alert = alertOf(...refusal);
    form.append(alert);
    alert.scrollIntoView({ block: "nearest" });
  });
}

/** @param {HTMLFormElement} form */
function hasFiles(form) {
  return Array.from(form.querySelectorAll("input")).some((input) => input.files?.length);
}

/**
 * Opens the submission's page, or else gives the reason why there is none.
 * @param {HTMLFormElement} form
 * @param {import("./drafts.js").Draft} draft
 * @returns {Promise<(string | Node)[] | undefined>}
 */
async function send(form, draft) {
  // Since the page was opened, the session may have ended, or its owner may have signed in again.
  const own = await fetchOwnPage();
  if (!own) return [UNREACHABLE];
  if (!own.page) return signInAdvice(draft.isStored && !hasFiles(form), "#submit");
  adoptSession(own.page);

  const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
  if (response.redirected) {
    draft.save(true);
    location.assign(response.url);
    return undefined;
  }
  const alerts = (await parse(response)).querySelectorAll("[role=alert]");
  return [alerts[alerts.length - 1]?.textContent ?? `The server has answered with the status ${response.status}.`];
}
