// Shows times on the reader's clock.

/** @param {ParentNode} part */
export function showLocalTimes(part) {
  const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
  for (const time of part.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}
