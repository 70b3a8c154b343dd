import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertFitsAPhoneInTheDark, desk, judge, open, serve, write } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const LONG = "test_mean_of_a_list_that_has_only_one_number_is_that_number";
judge("new lab --kind unittest");
write("lab/test_stats.py", fs.readFileSync(`${desk}/lab/test_stats.py`, "utf8").replace("test_mean_of_one", LONG));
const WRONG = `def mean(numbers):\n    print(open("note.txt").read())\n    return 1.5\nmedian = max\n`;
write("class/ann/stats.py", WRONG);
write("class/ann/note.txt", MARKUP);
write("class/bob/stats.py", WRONG);
judge("grade lab class --out out");

test("a feedback page opens on the failed assertion, and has no boxes for input", async () => {
  const page = await open("out/feedback/ann.html");
  const body = page.locator("details[open] .body");
  assert.match(await body.locator(".explanation").textContent(), /assertEqual\(mean\(\[7\]\), 7\)/);
  assert.deepEqual(await body.locator("h3").allTextContents(), ["Printed during the test"]);
  assert.equal(await body.locator(".output").textContent(), `${MARKUP}\n`);
  await assertFitsAPhoneInTheDark("out/feedback/ann.html");
  await assertFitsAPhoneInTheDark("out/index.html");
});

test("the service takes a pasted file without a language, and an upload with its data", async () => {
  const url = await serve();
  const page = await open(`${url}/problems/lab`);
  await page.getByLabel("Your token").fill(judge("token add bo").token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByLabel("Paste stats.py").fill(fs.readFileSync(`${desk}/lab/solution/stats.py`, "utf8"));
  await page.getByRole("button", { name: "Submit" }).click();
  await page.getByText("5 of 5 tests passed").waitFor();

  await page.goto(`${url}/problems/lab`);
  await page.getByLabel("or choose its files").setInputFiles([`${desk}/class/ann/stats.py`, `${desk}/class/ann/note.txt`]);
  await page.getByRole("button", { name: "Submit" }).click();
  assert.equal(await page.locator("details[open] .output").textContent(), `${MARKUP}\n`);
  assert.equal(await page.locator("div.test .message").last().textContent(), "the test passes");
});
