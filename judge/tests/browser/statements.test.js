import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAllInSight, download, judge, open, openAs, printed, says, serve, write } from "./support.js";

const SAMPLE = "\n1  2\t<b>\n";
const LONG_FORMULA = Array.from({ length: 30 }, (_, index) => `a_{${index}}`).join(" + ");
write("sum/problem.yaml", "name: Sum\nlimits: {time_limit: 1}\n");
write("sum/problem_statement/problem.en.tex", String.raw`\problemname{Sum} \illustration{0.3}{plot}{A plot}
  Add $\frac{a}{b}$ and $${LONG_FORMULA}$. \[ \color{red} \begin{cases} ${LONG_FORMULA} & \text{if $a$}\!\end{cases} \]
  \begin{tabular}{cr} ${"column & ".repeat(12)} \\ 1 & 2 \end{tabular}`);
write("sum/problem_statement/problem.sv.md", "Addera talen.");
write("sum/problem_statement/plot.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>alert(1)</script></svg>`);
write("sum/attachments/tool.html", "<script>alert(1)</script>");
for (const name of ["sample/1.in", "sample/1.ans", "secret/1.in", "secret/1.ans"]) write(`sum/data/${name}`, SAMPLE);

const PHONE = { viewport: { width: 340, height: 640 }, permissions: ["clipboard-read", "clipboard-write"] };
const url = await serve(["sum"]);
const student = await openAs(judge("token add bo").token, `${url}/problems/sum`, PHONE);

async function assertShown(page) {
  await page.waitForLoadState();
  await assertAllInSight(page);
  assert.equal(await page.locator("img").evaluate((picture) => picture.naturalWidth), 40);
  const [above, below] = await page.locator("mfrac > *").evaluateAll((all) => all.map((own) => own.getBoundingClientRect().y));
  assert.ok(above < below);
  const { name, bytes } = await download(page.getByRole("link", { name: "tool.html" }));
  assert.deepEqual([name, String(bytes)], ["tool.html", "<script>alert(1)</script>"]);
}

test("a statement has its formulas, picture and attachment, in the service and as a file", async () => {
  await assertShown(student);
  write("sum.html", printed("show sum --html"));
  await assertShown(await open("sum.html", PHONE));
});

test("a sample is copied exactly, also by a double click and on a page without TLS", async () => {
  const button = student.getByRole("button", { name: "Copy Input 1" });
  const clipboard = await student.evaluateHandle(() => navigator.clipboard);
  for (const hasClipboard of [true, false]) {
    await clipboard.evaluate((own) => own.writeText(""));
    if (!hasClipboard) await student.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
    await button.dblclick();
    await button.getByText("Copied").waitFor();
    assert.equal(await clipboard.evaluate((own) => own.readText()), SAMPLE);
    await button.getByText("Copy", { exact: true }).waitFor();
  }
});

test("the draft stays when the language changes, and after a reload and Back", async () => {
  await student.locator("#source").fill("print(3)");
  await student.getByRole("link", { name: "Svenska" }).click();
  await says(student, "Addera talen.");
  await student.reload();
  await says(student, "Addera talen.");
  assert.equal(await student.locator("#source").inputValue(), "print(3)");
  await student.goBack();
  await says(student, "A plot");
  assert.equal(await student.locator("#source").inputValue(), "print(3)");
});
