// Editing and sending again, lists that keep up, and the accounts' pages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAllInSight, download, judge, openAs, press, says, serve, write, writeTwice } from "./support.js";

const LONG_NAME = "Zoë Wolfeschlegelsteinhausenbergerdorff-Sørensen-Núñez de la Fuente y Mendoza";
const LONG_LOGIN = "zoe.wolfeschlegelsteinhausenbergerdorff@students.university.example";
const RIGHT = "print(2 * int(input()))\n";

writeTwice();
write("roster.csv", `login,name\n${LONG_LOGIN},${LONG_NAME}\n${Array.from("abcdefghijklmn").join(",\n")},\n`);
const [{ token }, ...classmates] = judge("token import roster.csv").added;
const url = await serve(["twice"]);
const problem = `${url}/problems/twice`;
const phone = { viewport: { width: 390, height: 700 }, colorScheme: "dark" };
const student = await openAs(token, problem, phone);
const teacher = await openAs(judge("token add ada --role teacher").token, `${url}/accounts`, phone);

const file = (name, contents) => ({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
/** A page that comes back into sight asks for its lists at once. */
const refresh = (page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

async function submitAs(token, content) {
  const body = JSON.stringify({ problem: "twice", files: [{ name: "a.py", content }] });
  const headers = { authorization: `Bearer ${token}` };
  const { id } = await (await fetch(`${url}/api/v1/submissions`, { method: "POST", headers, body })).json();
  await (await fetch(`${url}/api/v1/submissions/${id}/events`, { headers })).text();
}

/** Gives the files of the submission that a page shows, as the server has stored them. */
async function storedFiles(page) {
  const answer = await page.request.get(`${url}/api/v1${new URL(page.url()).pathname}/files`);
  const bytes = ({ content, encoding }) => Buffer.from(content, encoding === "base64" ? "base64" : "utf8");
  return Object.fromEntries((await answer.json()).files.map((own) => [own.name, bytes(own)]));
}

test("one of three files is mended in the editor, and the others are sent again byte for byte", async () => {
  const files = [
    file("main.py", "\ufeffimport helper\r\nprint(helper.twice(int(input())))\r\n"),
    file("helper.py", "\r\ndef twice(n):\r\n\treturn n +\r\n"),
    file("table.bin", [0, 255, 13, 10, 13]),
  ];
  await student.getByLabel("or choose its files").setInputFiles(files);
  await student.getByLabel("Language").selectOption("C");
  await press(student, "Submit");
  await student.locator("#compiler a").first().click();
  assert.equal(await student.locator(":target").textContent(), "\treturn n +\n");
  const colour = (selector) => student.locator(selector).first().evaluate((own) => getComputedStyle(own).color);
  assert.notEqual(await colour(":target .keyword"), await colour(":target"));
  const zip = await download(student.getByRole("link", { name: "Download" }));
  assert.deepEqual([zip.name, String(zip.bytes.subarray(0, 2))], ["submission-1.zip", "PK"]);

  await follow(student, "Edit and send again");
  await press(student, "Submit");
  await student.waitForURL(`${url}/submissions/1`);
  await follow(student, "Edit and send again");
  const helper = student.getByRole("textbox", { name: "helper.py" });
  assert.equal(await helper.inputValue(), "\ndef twice(n):\n\treturn n +\n");
  await helper.fill("\ndef twice(n):\n\treturn n + n\n");
  await student.reload();
  await assertAllInSight(student);
  await student.getByRole("button", { name: "Submit" }).dblclick();
  await says(student, "3 of 3 tests passed");
  files[1] = file("helper.py", "\r\ndef twice(n):\r\n\treturn n + n\r\n");
  assert.equal(student.url(), `${url}/submissions/2`);
  assert.deepEqual(await storedFiles(student), Object.fromEntries(files.map((own) => [own.name, own.buffer])));
});

test("a teacher sees which tests are hidden, and no points on tests that count only together", async () => {
  await teacher.goto(`${url}/submissions/2`);
  const group = (name) => teacher.locator(".group", { has: teacher.getByRole("heading", { name }) });
  assert.deepEqual(await Promise.all(["sample", "secret"].map((name) => group(name).locator(".tag").count())), [0, 2]);
  assert.match(await group("secret").locator("h2").textContent(), /40 \/ 40 points for the group as a whole/);
  assert.deepEqual(await group("secret").locator(".test .line > :nth-child(3)").allTextContents(), ["", ""]);
});

for (const javaScriptEnabled of [true, false]) {
  test(`a refusal keeps the files, and two programs give a choice (scripts: ${javaScriptEnabled})`, async () => {
    const page = await openAs(classmates[Number(javaScriptEnabled)].token, problem, { javaScriptEnabled });
    await page.getByLabel("Paste your program").fill("both");
    await page.getByLabel("or choose its files").setInputFiles([file("one.py", RIGHT), file("two.py", `#\r\n${RIGHT}`)]);
    await press(page, "Submit");
    await says(page, "not both");
    await page.getByLabel("Paste your program").fill("");
    await press(page, "Submit");
    await press(page, "Judge two.py");
    await says(page, "3 of 3 tests passed");
    await says(page, "two.py · Python");
    assert.deepEqual(await storedFiles(page), { "one.py": Buffer.from(RIGHT), "two.py": Buffer.from(`#\r\n${RIGHT}`) });
    await page.close();
  });
}

test("a list updates by itself, and keeps the focus and what is typed", async () => {
  await teacher.goto(`${url}/submissions`);
  await teacher.getByLabel("Name").fill("half a na");
  await teacher.getByRole("link", { name: "2", exact: true }).focus();
  await submitAs(classmates[2].token, RIGHT);
  await teacher.getByRole("link", { name: "c", exact: true }).waitFor();
  assert.equal(await teacher.locator(":focus").textContent(), "2");
  assert.equal(await teacher.getByLabel("Name").inputValue(), "half a na");
});

test("a form within a list keeps its text and its row when rows come before it", async () => {
  const row = (name) => `<form><input type="hidden" name="who" value="${name}"><input aria-label="${name}"></form>`;
  let names = ["b"];
  await student.route(`${url}/standings?made-up`, async (route) => {
    const response = await route.fetch();
    const list = `<div id="rows" data-live>${names.map(row).join("")}</div></main>`;
    await route.fulfill({ response, body: (await response.text()).replace("</main>", list) });
  });
  await student.goto(`${url}/standings?made-up`);
  await student.getByLabel("b", { exact: true }).fill("typed");
  names = ["a", "b"];
  await refresh(student);
  assert.equal(await student.getByLabel("a", { exact: true }).inputValue(), "");
  await student.keyboard.type(" on");
  assert.equal(await student.getByLabel("b", { exact: true }).inputValue(), "typed on");
});

test("on a phone, long names push nothing off the screen, and one's own place is in sight", async () => {
  await Promise.all(classmates.slice(3, -1).map((classmate) => submitAs(classmate.token, RIGHT)));
  await submitAs(classmates.at(-1).token, "print(8)");
  const last = await openAs(classmates.at(-1).token, `${url}/standings`, phone);
  assert.ok((await last.locator(".own").first().boundingBox()).y < 400);
  await last.close();
  for (const path of ["/", "/submissions", "/submissions/2", "/standings", "/accounts", "/accounts/1", "/teacher"]) {
    for (const page of [student, teacher]) {
      await page.goto(url + path);
      await assertAllInSight(page);
    }
  }
});

test("an error page has the usual menu", async () => {
  for (const path of ["/nothing", "/submissions/999", "/accounts", "/submissions?verdict=x"]) {
    assert.ok((await student.goto(url + path)).status() >= 400);
    assert.equal(await student.getByRole("navigation").getByText(/Standings|Sign out/).count(), 2, path);
  }
});

test("a teacher finds a person, downloads a new token, and the person's live page leads to signing in", async () => {
  await student.goto(`${url}/submissions?verdict=AC`);
  await teacher.goto(`${url}/submissions`);
  await teacher.getByLabel("Name").fill("NUNEZ zoe");
  await press(teacher, "Show");
  await teacher.waitForURL(/NUNEZ/);
  assert.deepEqual(await teacher.locator("td[data-heading=name]").allTextContents(), [LONG_NAME, LONG_NAME]);
  await teacher.goto(`${url}/accounts`);
  await teacher.getByLabel("Find people").fill("sorensen");
  await press(teacher, "Find");
  await teacher.waitForURL(/sorensen/);
  await teacher.getByRole("button", { name: "Replace token" }).dblclick();
  const { name, bytes } = await download(teacher.getByRole("link", { name: "Download tokens.csv" }));
  const [login, fullName, newToken] = String(bytes).split("\n")[1].split(",");
  assert.deepEqual([name, login, fullName], ["tokens.csv", LONG_LOGIN, LONG_NAME]);

  await refresh(student);
  await student.getByLabel("Your token").fill(newToken);
  await press(student, "Sign in");
  await student.waitForURL(`${url}/submissions?verdict=AC`);
});

test("a page that waits for a result leads to signing in and back when its session ends", async () => {
  await student.goto(problem);
  await student.getByLabel("Paste your program").fill(`import time\ntime.sleep(0.5)\n${RIGHT}`);
  // The language that was chosen last is preset, and gives way to the program's clear sign.
  assert.equal(await student.getByLabel("Language").inputValue(), "c");
  let newToken;
  await student.route("**/events", async (route) => {
    newToken ??= judge(`token replace ${LONG_LOGIN}`).token;
    await route.continue();
  });
  await student.getByLabel("Paste your program").press("Control+Enter");
  await student.getByLabel("Your token").waitFor();
  await student.getByLabel("Your token").fill(newToken);
  await press(student, "Sign in");
  await says(student, "3 of 3 tests passed");
});

test("a teacher replaces their own token, and renames, promotes and removes an account", async () => {
  await follow(teacher, "ada");
  await press(teacher, "Replace token");
  assert.match(await teacher.locator("#tokens").textContent(), /ada,,judge_/);
  await follow(teacher, "Accounts");
  await follow(teacher, LONG_NAME);
  await teacher.getByLabel("Account", { exact: true }).fill("a");
  await teacher.getByLabel("Full name").fill("Zoë W.");
  await press(teacher, "Rename");
  await says(teacher, "already an account called a");
  await teacher.getByLabel("Account", { exact: true }).fill("zoe");
  await press(teacher, "Rename");
  await teacher.getByRole("heading", { name: "Zoë W." }).waitFor();
  await teacher.getByLabel("Role").selectOption("teacher");
  await press(teacher, "Change the role");
  await says(teacher, "The account zoe, a teacher");
  await teacher.getByLabel("To confirm").fill("zoe");
  await teacher.getByRole("button", { name: "Remove the account" }).dblclick();
  await says(teacher, "The account is removed, with 3 submissions");
});

test("a program is run on the student's own input, and the form and its files stay", async () => {
  const student = await openAs(judge("token add bo").token, problem, phone);
  await student.locator("#files").setInputFiles(file("a.py", "print(2 * int(input()), '<img src=x>' * 30)\n"));
  await student.getByText("Run on my own input").click();
  await student.getByLabel("Input", { exact: true }).fill("21");
  await student.getByRole("button", { name: "Run", exact: true }).dblclick();
  await student.locator("#ran").getByText("42 <img src=x>").waitFor();
  await assertAllInSight(student);

  await student.getByLabel("Input", { exact: true }).fill("no number");
  await press(student, "Run");
  await student.locator("#ran").getByText("ValueError").waitFor();
  await student.reload();
  assert.equal(await student.getByLabel("Input", { exact: true }).inputValue(), "no number");
  await student.locator("#files").setInputFiles([]);
  await press(student, "Run");
  await says(student, "paste a program");
  assert.deepEqual((await (await student.request.get(`${url}/api/v1/submissions`)).json()).submissions, []);
});
