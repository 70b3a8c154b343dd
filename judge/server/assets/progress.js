// Shows each test of a submission as it ends, and then loads the report.

import { fetchOwnPage } from "./session.js";

const RETRY_MS = 3000;

/** @param {HTMLElement} box */
export function watchProgress(box) {
  const status = box.querySelector(".verdict");
  const bar = box.querySelector("progress");
  const arrivals = box.lastElementChild;
  if (!status || !bar || !arrivals) return;
  const events = new EventSource(box.dataset.events ?? "");
  events.onopen = () => arrivals.replaceChildren();
  events.addEventListener("state", (event) => {
    /** @type {{ state: string, ahead: number | null, tests: number | null }} */
    const { state, ahead, tests } = JSON.parse(event.data);
    if (tests === null) {
      status.textContent = state === "running" ? "Compiling" : `In the queue${ahead ? `, behind ${ahead}` : ""}`;
      bar.removeAttribute("value");
      arrivals.replaceChildren();
    } else {
      status.textContent = `Running ${tests} ${tests === 1 ? "test" : "tests"}`;
      Object.assign(bar, { max: tests, value: arrivals.childElementCount });
    }
  });
  events.addEventListener("test", (event) => {
    /** @type {{ name: string, verdict: string, cpu_ms: number }} */
    const { name, verdict, cpu_ms: time } = JSON.parse(event.data);
    const properties = { className: `badge ${verdict}`, textContent: `${name} ${verdict}`, title: `${time} ms` };
    arrivals.append(Object.assign(document.createElement("span"), properties));
    bar.value = arrivals.childElementCount;
  });
  events.addEventListener("done", () => {
    events.close();
    location.reload();
  });
  // The browser connects again by itself, unless it was refused.
  events.onerror = () => {
    status.textContent = "Waiting for the server";
    if (events.readyState === EventSource.CLOSED) recover(box);
  };
}

/**
 * If the page itself is refused now, loading it again shows why, or leads to signing in and back.
 * @param {HTMLElement} box
 */
async function recover(box) {
  const answer = await fetchOwnPage();
  if (answer && !answer.page?.getElementById(box.id)) location.reload();
  else setTimeout(() => watchProgress(box), RETRY_MS);
}
