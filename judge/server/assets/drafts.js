// Keeps what is typed into a form with `data-draft` in the browser, for each account and each address.

import { fieldsOf, isChanged, isCheckable } from "./forms.js";
import { account } from "./session.js";

const PREFIX = "judge draft ";
const KEPT_MS = 30 * 24 * 3600 * 1000;

/**
 * @typedef {object} Stored
 * @property {Record<string, string>} values The values of the fields that were changed, by their names.
 * @property {boolean} isSent Only Back and reload restore a draft that the server has taken.
 * @property {number} time
 */

/** The tab's own store comes first, so that two tabs on one page keep their own text. A browser may refuse either. */
const stores = [() => sessionStorage, () => localStorage].flatMap((store) => attempt(store) ?? []);

/**
 * @template T
 * @param {() => T} action
 * @returns {T | undefined}
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * @param {Storage} store
 * @param {string} key
 * @returns {Stored | null | undefined}
 */
function read(store, key) {
  return attempt(() => JSON.parse(store.getItem(key) ?? "null"));
}

/**
 * @param {Storage} store
 * @param {(draft: Stored) => boolean} isDone
 */
function forget(store, isDone) {
  for (const key of Object.keys(store).filter((key) => key.startsWith(PREFIX))) {
    const draft = read(store, key);
    if (!draft || isDone(draft)) store.removeItem(key);
  }
}

/**
 * Tells whether it could be stored. In a full store, the drafts that were sent make room.
 * @param {Storage} store
 * @param {string} key
 * @param {Stored} draft
 */
function write(store, key, draft) {
  const set = () => attempt(() => (store.setItem(key, JSON.stringify(draft)), true)) ?? false;
  if (set()) return true;
  forget(store, (other) => other.isSent);
  store.removeItem(key);
  return set();
}

function isReturn() {
  const [navigation] = performance.getEntriesByType("navigation");
  return navigation instanceof PerformanceNavigationTiming && navigation.type !== "navigate";
}

/** A draft is the same in each language of the statement. */
function searchWithoutLanguage() {
  const parts = location.search.slice(1).split("&").filter((part) => part && !part.startsWith("lang="));
  return parts.length ? `?${parts.join("&")}` : "";
}

export class Draft {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.key = `${PREFIX}${account} ${location.pathname}${searchWithoutLanguage()}`;
    this.fields = fieldsOf(form).filter((field) => field.type !== "file");
    /** This is false while the browser has no room for what is typed. */
    this.isStored = true;
    // The browser's own memory of a form knows nothing of accounts.
    for (const control of [form, ...this.fields]) control.autocomplete = "off";
    for (const store of stores) forget(store, (draft) => draft.time < Date.now() - KEPT_MS);

    // A page that came from its own form shows what was sent, and someone may have typed before this script ran.
    const isPosted = form.matches("[data-posted]");
    if (isPosted || this.fields.some(isChanged)) this.save(isPosted);
    else this.restore();
    form.addEventListener("input", () => this.save(false));
    addEventListener("beforeunload", (event) => this.isStored || event.preventDefault());
  }

  /** @param {boolean} isSent */
  save(isSent) {
    const fields = this.form.matches("[data-posted]") ? this.fields : this.fields.filter(isChanged);
    const pairs = fields.map((field) => [field.name, isCheckable(field) ? String(field.checked) : field.value]);
    const draft = { values: Object.fromEntries(pairs), isSent, time: Date.now() };
    this.isStored = stores.filter((store) => write(store, this.key, draft)).length > 0 || isSent;
  }

  restore() {
    const drafts = stores.flatMap((store) => read(store, this.key) ?? []);
    const draft = drafts.find((draft) => !draft.isSent || isReturn());
    for (const field of this.fields) {
      const value = draft?.values[field.name];
      if (value !== undefined) fill(field, value);
    }
    if (this.fields.some((field) => field instanceof HTMLTextAreaElement && isChanged(field))) this.offerToDiscard();
  }

  offerToDiscard() {
    const note = Object.assign(document.createElement("p"), { className: "dim restored" });
    const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
    button.textContent = "Discard it";
    button.onclick = () => {
      if (!confirm("Discard what you typed into this form?")) return;
      this.form.reset();
      for (const field of this.fields) field.dispatchEvent(new Event("input", { bubbles: true }));
      this.fields[0].focus();
      note.remove();
    };
    note.append("This is what you typed here earlier.", button);
    this.form.querySelector("input[name=csrf]")?.before(note);
  }
}

/**
 * @param {import("./forms.js").Field} field
 * @param {string} value
 */
export function fill(field, value) {
  const isOffered = !(field instanceof HTMLSelectElement) || Array.from(field.options).some((own) => own.value === value);
  if (isCheckable(field)) field.checked = value === "true";
  else if (isOffered) field.value = value;
  if (isChanged(field)) field.closest("details")?.setAttribute("open", "");
}

/**
 * Presets a list with what this account last chose in it, on any page. The form's field `preset` tells the server so.
 * @param {HTMLSelectElement} select
 */
export function rememberChoice(select) {
  const key = `judge choice ${account} ${select.name}`;
  const chosen = attempt(() => localStorage.getItem(key));
  const preset = /** @type {HTMLInputElement} */ (select.form?.elements.namedItem("preset"));
  if (chosen && select.value === "" && select.matches("[data-preset]")) {
    fill(select, chosen);
    preset.value = "yes";
  }
  select.addEventListener("change", () => {
    preset.value = "";
    attempt(() => localStorage.setItem(key, select.value));
  });
}
