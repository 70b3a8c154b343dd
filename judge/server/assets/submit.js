// Sends a submission or a run without leaving its page, so that the text and the chosen files stay.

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
    const ran = event.submitter?.matches("[name=run]") ? document.getElementById("ran") : null;
    // A run may wait long for a worker, and must not keep the program from being submitted meanwhile.
    const busy = ran?.parentElement ?? form;
    if (busy.ariaBusy) return;
    busy.ariaBusy = "true";
    form.querySelector("[role=alert]")?.remove();
    draft.save(false);
    ran?.replaceChildren("Running…");
    const refusal = await send(form, draft, ran).catch(() => [UNREACHABLE + (hasFiles(form) ? CHANGED_FILE : "")]);
    busy.ariaBusy = null;
    if (!refusal) return;
    ran?.replaceChildren();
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
 * Opens the submission's page or shows the run's result, or else gives the reason why there is none.
 * @param {HTMLFormElement} form
 * @param {import("./drafts.js").Draft} draft
 * @param {HTMLElement | null} ran The place for the result, if the program is to be run and not submitted.
 * @returns {Promise<(string | Node)[] | undefined>}
 */
async function send(form, draft, ran) {
  // Since the page was opened, the session may have ended, or its owner may have signed in again.
  const own = await fetchOwnPage();
  if (!own) return [UNREACHABLE];
  if (!own.page) return signInAdvice(draft.isStored && !hasFiles(form), "#submit");
  adoptSession(own.page);

  const body = new FormData(form);
  if (ran) body.set("run", "");
  const response = await fetch(form.action, { method: "POST", body });
  if (response.redirected) {
    draft.save(true);
    location.assign(response.url);
    return undefined;
  }
  const page = await parse(response);
  const result = page.querySelector("#ran > *");
  if (ran && result) {
    ran.replaceChildren(result);
    ran.scrollIntoView({ block: "nearest" });
    return undefined;
  }
  const alerts = page.querySelectorAll("[role=alert]");
  return [alerts[alerts.length - 1]?.textContent ?? `The server has answered with the status ${response.status}.`];
}
