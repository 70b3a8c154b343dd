// The deadline on the page Class holds for every sheet there, and is still there after a rejudge.

/**
 * The end of a minute on the reader's clock, with its zone, which only the browser knows.
 * @param {string} minute
 */
function endOf(minute) {
  const ahead = -new Date(minute).getTimezoneOffset();
  const zone = new Date(Math.abs(ahead) * 60000).toISOString().slice(11, 16);
  return `${minute.slice(0, 16)}:59.999${ahead < 0 ? "-" : "+"}${zone}`;
}

export function applyDeadline() {
  const deadline = document.querySelector("#deadline");
  const until = document.querySelector("[name=until]");
  if (!(deadline instanceof HTMLInputElement && until instanceof HTMLInputElement)) return;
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
