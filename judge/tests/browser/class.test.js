import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertFitsAPhoneInTheDark, checkout, judge, open, write } from "./support.js";

const example = (name) => fs.readFileSync(`${checkout}/problems/cube/submissions/${name}`, "utf8");
const MARKUP = "<b onclick=alert(1)> #?%";
const CLASS = [
  ["Zoë Adams", "solve.c", example("AC/solve.c")],
  ["Bob Ray", "mine.c", example("AC/solve.c").replaceAll("    ", "\t")],
  ["Émile Fox", "solve.c", example("PA/one_move.c")],
  [MARKUP, "solve.c", example("CE/missing_semicolon.c")],
  ["Cy Orr", "report.pdf", ""],
];
CLASS.forEach(([name, file, text], at) => write(`in/${name}_${8 + at}_assignsubmission_file/${file}`, text));
judge("grade cube in --out out");

test("the figures are those of the class", async () => {
  const page = await open("out/index.html");
  assert.equal((await page.locator("#histogram b").allTextContents()).join(""), "1010000002");
  assert.deepEqual(await page.locator(".figures strong").allTextContents(), ["5", "1", "55", "60", "100"]);
  assert.deepEqual(await page.locator("#identical li").allTextContents(), ["Bob Ray (9), Zoë Adams (8)"]);
  assert.match(await page.locator("#unmarked").textContent(), /^Cy Orr \(12\): .*report\.pdf$/);
  assert.match(await page.locator("#failed tr").first().textContent(), /^general\/sample11 WA/);
  await assertFitsAPhoneInTheDark("out/index.html");
});

test("the grid sorts by any column, and filters", async () => {
  const page = await open("out/index.html");
  const ids = async () => (await page.locator("#grid tbody tr:visible td:nth-child(2)").allTextContents()).join(" ");
  const sortedBy = async (name) => {
    await page.getByRole("button", { name: new RegExp(`^${name}\\b`) }).press("Enter");
    return ids();
  };
  assert.equal(await sortedBy("id"), "8 9 10 11 12");
  assert.equal(await sortedBy("score"), "12 11 10 8 9");
  assert.equal(await sortedBy("score"), "8 9 10 11 12");
  assert.equal(await sortedBy("general.0010"), "11 12 10 8 9");
  assert.equal(await sortedBy("name"), "11 9 12 10 8");
  await page.getByRole("searchbox").fill("emile");
  assert.equal(await ids(), "10");
});

test("each name leads to that student's page", async () => {
  const page = await open("out/index.html");
  const results = [];
  for (const [name] of CLASS) {
    await page.locator("#grid").getByRole("link", { name, exact: true }).click();
    assert.equal(await page.locator(".student").textContent(), name);
    results.push(await page.locator(".verdict").textContent());
    if (name === MARKUP) assert.match(await page.locator("#compiler").textContent(), /solve\.c:3:5: error/);
    await page.goBack();
  }
  assert.deepEqual(results, ["AC accepted", "AC accepted", "PA partly accepted", "CE compile error", "Not judged"]);
});
