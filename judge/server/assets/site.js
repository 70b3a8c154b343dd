// What the server's pages gain from a script. All of them work without it.

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

for (const button of document.querySelectorAll("button")) {
  const question = button.dataset.confirm;
  if (question) button.onclick = () => confirm(question);
}

// A form that is too large is refused unread, and what was typed into it would be lost.
for (const input of document.querySelectorAll("input")) {
  const limit = Number(input.dataset.limit);
  if (!limit) continue;
  input.onchange = () => {
    const size = Array.from(input.files ?? []).reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(size > limit ? `This is larger than the limit of ${limit / 2 ** 20} MiB.` : "");
    input.reportValidity();
  };
}

/**
 * The end of a minute on the reader's clock, with its zone, which only the browser knows.
 * @param {string} minute
 */
function endOf(minute) {
  const ahead = -new Date(minute).getTimezoneOffset();
  const zone = new Date(Math.abs(ahead) * 60000).toISOString().slice(11, 16);
  return `${minute.slice(0, 16)}:59.999${ahead < 0 ? "-" : "+"}${zone}`;
}

// The deadline holds for every sheet on its page, and is still there after a rejudge.
const deadline = document.querySelector("#deadline");
const until = document.querySelector("[name=until]");
if (deadline instanceof HTMLInputElement && until instanceof HTMLInputElement) {
  const links = Array.from(document.links).filter((link) => link.matches(".grades"));
  const apply = () => {
    sessionStorage.setItem("deadline", deadline.value);
    until.value = deadline.value && endOf(deadline.value);
    for (const link of links) {
      const query = new URLSearchParams(link.search);
      if (until.value) query.set("until", until.value);
      else query.delete("until");
      link.search = query.toString();
    }
  };
  deadline.disabled = false;
  deadline.value = sessionStorage.getItem("deadline") ?? "";
  deadline.oninput = apply;
  // A date without its time must not pass for no deadline.
  for (const link of links) link.onclick = () => deadline.reportValidity();
  apply();
}

// Of a text and the file beside it, the later one counts. A verdict goes once it is no longer that of the form.
document.querySelector("#check")?.addEventListener("input", ({ target }) => {
  for (const part of document.querySelectorAll(".checked")) part.remove();
  const other = target instanceof HTMLTextAreaElement ? target.nextElementSibling
    : target instanceof HTMLInputElement ? target.previousElementSibling : null;
  if (other instanceof HTMLInputElement || other instanceof HTMLTextAreaElement) {
    other.value = "";
    other.setCustomValidity("");
  }
});

/**
 * Shows each test as it ends, and then loads the report.
 * @param {HTMLElement} box
 */
function watch(box) {
  const [status, bar, arrivals] = [box.querySelector(".verdict"), box.querySelector("progress"), box.lastElementChild];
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
    if (events.readyState === EventSource.CLOSED) setTimeout(() => watch(box), 3000);
  };
}

const live = document.getElementById("live");
if (live) watch(live);
