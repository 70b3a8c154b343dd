import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsAPhoneInTheDark, judge, open, write } from "./support.js";

const MARKUP = "<b>x";
write("config.toml", "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{folder}/{entry}']\n");
for (const digits of [1, 20, 400]) {
  write(`echo/${digits}.in`, "7".repeat(digits));
  write(`echo/${digits}.ans`, "7".repeat(digits));
}
write("in/ann/echo.sh", "cat");
write(`in/${MARKUP}/echo.sh`, "head -c 20");

test("a comparison plots each test of each submission inside its axes", async () => {
  judge(`compare echo in/${MARKUP} in/ann --html compare.html`);
  const page = await open("compare.html");
  assert.deepEqual(await page.locator(".legend li").allTextContents(), ["ann", MARKUP]);
  assert.match(await page.locator("table").first().textContent(), /<b>xPA2\/366\.67%2\/301/);
  const scores = page.getByRole("img", { name: "Relative score by size" });
  const dots = await scores.locator(".series-1 circle").evaluateAll((all) => all.map((dot) => dot.getBBox()).map(({ x, y }) => [x, y]));
  const [small, middle, large] = dots;
  assert.ok(small[0] < middle[0] && middle[0] < large[0] && large[0] < 520, `${dots}`);
  assert.ok(small[1] === middle[1] && middle[1] < large[1] && large[1] < 300, `${dots}`);
  await assertFitsAPhoneInTheDark("compare.html");
});

test("a comparison names the best, lists it first, and explains each column once", async () => {
  write("twin/echo.sh", "cat -");
  judge(`compare echo in/${MARKUP} in/ann --html best.html`);
  const page = await open("best.html");
  assert.equal(await page.locator(".winner").textContent(), `ann is the best, but its lead over ${MARKUP} could be noise.`);
  assert.deepEqual(await page.locator("table").first().locator("td:first-child").allTextContents(), ["ann", MARKUP]);
  const explained = await page.locator(".columns dt").allTextContents();
  assert.deepEqual(await page.locator("th").allTextContents(), [...explained, "ann", MARKUP]);
  assert.equal(new Set(explained).size, explained.length);

  judge(`compare echo in/${MARKUP} in/ann twin --html best.html`);
  await page.reload();
  assert.equal(await page.locator(".winner").textContent(), "No submission is the best alone: in/ann is level with twin.");
});

test("the standings lead to a student's totals, and those to the feedback", async () => {
  write("set.toml", "problems = [{ problem = 'echo' }]");
  judge("grade set.toml in --out out");
  const page = await open("out/index.html");
  assert.deepEqual(await page.locator("tbody tr").allTextContents(), ["1ann100100 AC", `2${MARKUP}66.6766.67 PA`]);
  await page.getByRole("link", { name: MARKUP }).click();
  await page.getByRole("link", { name: "66.67" }).click();
  assert.match(await page.locator(".result").textContent(), /2 of 3 tests passed/);
  await assertFitsAPhoneInTheDark("out/index.html");
});
