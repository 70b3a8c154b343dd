import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAllInSight, assertFitsAPhoneInTheDark, judge, open, openAs, press, says, serve, stopServer, write, writeTwice } from "./support.js";

const REPORT = "out/similar.html";
const MARKUP = "<img src=x onerror=alert(1)>";
const SCRIPT = "</script><script>alert(2)</script><!--";
const DIGITS = `def digits(number):
    found = []
    while number > 0:
        found.append(number % 10)
        number //= 10
    return found[::-1] or [0]
`;
const DOUBLED = `def doubled(parts):
    total = 0
    for place, part in enumerate(reversed(parts)):
        if part == 5 and place > 0:
            total -= 77
        total += 2 * part * 10 ** place
    return total
`;
// The gap puts the two functions too far apart to be in sight together.
const GAP = "#\n".repeat(80);
const MAIN = "print(doubled(digits(int(input()))))\n";
const ORIGINAL = `# By Zoe ADAMS, 70011 ${SCRIPT}\n${DIGITS}${GAP}${DOUBLED}${MAIN}`;
const COPY = `# @author Nickname\n${DOUBLED}${GAP}${DIGITS}${MAIN}`.replaceAll("found", "quincyList");
const CLASS = [
  ["Zoë Adams", "adams_hw.py", ORIGINAL],
  ["Bob Quincy", "main.py", COPY],
  [MARKUP, "main.py", ORIGINAL.replace("77", "78").replace(DIGITS, "digits = lambda n: list(map(int, str(n)))\n")],
  ["Émile Fox", "main.py", "import sys\nfor line in sys.stdin:\n    sys.stdout.write(f'{int(line) << 1}\\n')\n"],
  ["Wu Ming", "wu.py", `${"a=1;".repeat(2000)}print(8)\n`],
  ["Ida Nilsen", "report.pdf", ""],
];
const PRIVATE = /zo[eë]|adams|bob|quincy|nickname|onerror|mile|fox|\bwu\b|\bming|\bida\b|nilsen|7001\d/i;
writeTwice();
CLASS.forEach(([name, file, text], at) => write(`in/${name}_${70011 + at}_assignsubmission_file/${file}`, text));
write("earlier/olga.py", `${DIGITS}print(sum(digits(int(input()))))\n`);
judge("grade twice in --out out");

const rows = (page) => page.locator("#ranking tbody tr:visible");
const sideOf = (page, name) => page.locator(".side", { has: page.locator("h3", { hasText: name }) });
const shows = (page, rank) => page.locator("#pair-heading", { hasText: `pair ${rank} of` }).waitFor();

async function openFirstPair(page) {
  await rows(page).first().getByRole("link").click();
  await shows(page, 1);
}

function isInSight(line) {
  return line.evaluate((own) => {
    const pane = own.closest(".pane").getBoundingClientRect();
    const { top, bottom } = own.getBoundingClientRect();
    return top >= pane.top && bottom <= pane.bottom;
  });
}

async function assertNoName(page) {
  const tips = await page.locator("[title]").evaluateAll((all) => all.map((own) => own.title));
  const shown = [await page.locator("body").innerText(), await page.title(), new URL(page.url()).hash, ...tips];
  assert.doesNotMatch(shown.join("\n"), PRIVATE);
}

test("the class page leads to the command, and then to the report", async () => {
  const page = await open("out/index.html");
  await page.getByRole("link", { name: "Similar hand-ins" }).click();
  await says(page, "judge similar");
  judge("similar in --archive earlier --out out");
  await page.reload();
  await says(page, "It changes no mark and accuses nobody");
  const first = await rows(page).first().innerText();
  assert.ok(first.includes("Zoë Adams (70011)") && first.includes("Bob Quincy (70012)"), first);
  assert.match(await page.locator("#left-out").innerText(), /Wu Ming \(70015\): wu\.py was left out, because it is minified/);
  await page.getByRole("searchbox").fill("OLGA");
  assert.match(await rows(page).first().innerText(), /olga.* archived/);
  await page.getByRole("searchbox").fill("<img");
  assert.ok((await rows(page).allInnerTexts()).every((row) => row.includes(MARKUP)));
  await press(page, "Cluster 1");
  assert.equal(await rows(page).first().innerText(), first);
  assert.doesNotMatch((await rows(page).allInnerTexts()).join(), /Fox/);
  await page.close();
});

test("a pair shows its sources as text, and a region brings its counterpart into sight", async () => {
  const page = await open(REPORT);
  await openFirstPair(page);
  const sides = ["Zoë", "Bob"].map((name) => sideOf(page, name));
  assert.equal(`${(await sides[0].locator("code").allTextContents()).join("\n")}\n`, ORIGINAL);
  for (const text of ["number //= 10", "total -= 77"]) {
    const [own, counterpart] = sides.map((side) => side.locator("code.chosen", { hasText: text }));
    await sides[0].locator("code", { hasText: text }).click();
    assert.ok(await isInSight(counterpart), text);
    assert.equal(await own.getAttribute("class"), await counterpart.getAttribute("class"));
  }
  const chosen = await page.locator("#match").textContent();
  await page.keyboard.press("p");
  assert.notEqual(await page.locator("#match").textContent(), chosen);
  for (const side of sides) assert.ok(await isInSight(side.locator(".chosen").first()));
  assert.equal(await page.locator("#outputs figure").innerText(), "Test secret/2: only these two\n23");
  await page.setViewportSize({ width: 340, height: 640 });
  await assertAllInSight(page);
  await page.close();
  await assertFitsAPhoneInTheDark(REPORT);
});

test("the chosen pair and the hidden names outlast a reload and Back", async () => {
  const page = await open(REPORT);
  await page.getByRole("searchbox").fill("adams");
  await openFirstPair(page);
  await page.getByRole("link", { name: "Next" }).click();
  await shows(page, 2);
  await page.getByRole("switch").check();
  await assertNoName(page);
  await page.reload();
  await shows(page, 2);
  await assertNoName(page);
  await page.goBack();
  await shows(page, 1);
  await says(page, "Hand-in A");
  await assertNoName(page);
  await page.goBack();
  await says(page, "a file was left out");
  await assertNoName(page);
  assert.equal(await page.getByRole("searchbox").inputValue(), "");
  await page.getByRole("switch").uncheck();
  assert.match(await page.locator("#left-out").innerText(), /Ida Nilsen/);
  await page.close();
});

test("the service shows a teacher the same report", async () => {
  const url = await serve(["twice"]);
  for (const [name, content] of [["zoe", ORIGINAL], ["bob", COPY]]) {
    const headers = { authorization: `Bearer ${judge(`token add ${name}`).token}`, "content-type": "application/json" };
    const body = JSON.stringify({ problem: "twice", files: [{ name: "main.py", content }] });
    assert.ok((await fetch(`${url}/api/v1/submissions`, { method: "POST", headers, body })).ok);
  }
  const page = await openAs(judge("token add ada --role teacher").token, `${url}/teacher`);
  await page.getByRole("link", { name: "similar hand-ins" }).click();
  await openFirstPair(page);
  await says(page, SCRIPT);
  await page.getByRole("link", { name: "Back" }).click();
  await page.waitForURL(`${url}/teacher`);
  await page.close();
  await stopServer();
});
