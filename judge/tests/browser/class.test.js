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

// Each test of this problem scores the number that is printed.
write("config.toml", "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{folder}/{entry}']\n");
write("count/problem.toml", "title = 'Count'\nscoring = 'sum'\nvalidator.program = 'score.sh'\ngroups = [{ name = 'all' }]");
write("count/score.sh", "read n || exit 43; echo $n > $3score.txt; exit 42");
write("count/testdata/all/1.in", "1");
const LONG_NAME = "Andrea Freeman Wolfeschlegelsteinhausenbergerdorff";
const SCORED = { [LONG_NAME]: "echo 12500", Greta: "echo 7", Bo: "exit 1", Al: "true" };
for (const [name, text] of Object.entries(SCORED)) write(`scored/${name}.sh`, text);
write("by-hand.csv", "id,add,comment\nGreta,3,Good <b>tests</b>\n");
judge("grade count scored --out counted --adjust by-hand.csv");
const names = (page) => page.locator("#grid tbody tr:visible th").allTextContents();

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

test("a verdict's code finds that verdict, and no name", async () => {
  const page = await open("counted/index.html");
  await page.getByRole("searchbox").fill("RE");
  assert.deepEqual(await names(page), ["Bo"]);
  assert.equal(await page.getByRole("status").textContent(), "1 of 4 shown, by the verdict RE");
  await page.getByRole("searchbox").fill("re");
  assert.deepEqual(await names(page), [LONG_NAME, "Greta"]);
  await page.getByRole("combobox").selectOption({ label: "marked by hand (1)" });
  assert.deepEqual(await names(page), ["Greta"]);
});

test("Back and a reload keep the filter and the order", async () => {
  const page = await open("counted/index.html");
  await page.getByRole("searchbox").fill("a");
  await page.getByRole("combobox").selectOption("AC");
  await page.getByRole("button", { name: "score" }).click();
  await page.locator("#grid").getByRole("link", { name: "Greta" }).click();
  assert.deepEqual(await page.locator("#mark-steps td").allTextContents(), ["7", "+3", "10"]);
  assert.equal(await page.locator("#mark-comments blockquote").textContent(), "Good <b>tests</b>");
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    assert.equal(await page.getByRole("searchbox").inputValue(), "a");
    assert.deepEqual(await names(page), ["Greta", LONG_NAME]);
  }
});

test("scored tests show their scores, each letter is explained, and a phone shows the marks", async () => {
  const page = await open("counted/index.html", { viewport: { width: 390, height: 700 } });
  assert.deepEqual(await page.locator("#grid .cell").allTextContents(), ["W", "12,500", "R", "7"]);
  const legend = ["12 passed, with this score", "R run-time error", "W wrong answer", " not run"];
  assert.deepEqual(await page.locator("#legend li").allTextContents(), legend);
  const { x, width } = await page.locator("#grid td.number").first().boundingBox();
  assert.ok(x + width < 390, `the score ends at ${x + width}`);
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
