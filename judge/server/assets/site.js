// What the server's pages gain from a script. All of them work without it.

import { keepCheckCurrent } from "./check.js";
import { applyDeadline } from "./deadline.js";
import { Draft } from "./drafts.js";
import { makeEditor } from "./editor.js";
import { guardForms } from "./forms.js";
import { keepLive } from "./live.js";
import { watchProgress } from "./progress.js";
import { sendInPlace } from "./submit.js";
import { showLocalTimes } from "./times.js";

showLocalTimes(document);
guardForms();
applyDeadline();
for (const form of document.forms) {
  if (!form.matches("[data-draft]")) continue;
  if (form.matches("#check")) keepCheckCurrent(form);
  const draft = new Draft(form);
  if (form.matches("#submit")) sendInPlace(form, draft);
}
for (const area of document.querySelectorAll("textarea")) {
  if (area.matches(".editor > *")) makeEditor(area);
}
const progress = document.getElementById("live");
if (progress) watchProgress(progress);
keepLive();
