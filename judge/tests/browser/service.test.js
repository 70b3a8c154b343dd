import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertFitsAPhoneInTheDark, checkout, download, judge, openAs, press, says, serve, write } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";
write("odd/problem.toml", `title = "${MARKUP}"\ngroups = [{ name = "sample" }]\n`);
write("odd/statement.md", `${MARKUP}\n\n![a picture](http://elsewhere.test/a.png)\n\n| a | b |\n|--:|:-:|\n| 1 | 2 |\n`);
["in", "ans"].forEach((ending) => write(`odd/testdata/sample/1.${ending}`, `${MARKUP}\n`));
const url = await serve();

// It solves the first two maps, and takes its time over the third.
const SLOW_AND_WRONG = `#include <stdio.h>
#include <string.h>
#include <unistd.h>
int main(void) {
  static char map[999];
  fread(map, 1, 998, stdin);
${["sample-1", "sample-2"].map((name) => {
  const [map, moves] = ["in", "ans"].map((ending) => fs.readFileSync(`${checkout}/testdata/sokoban/gate/${name}.${ending}`, "utf8"));
  return `  if (!strcmp(map, ${JSON.stringify(map)})) return puts(${JSON.stringify(moves.trim())}) < 0;`;
}).join("\n")}
  sleep(3);
  puts("UU"); /* ${MARKUP} */
}`;

const signIn = (token, path = "/", options = {}) => openAs(token, url + path, options);
const go = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();

const teacher = await signIn(judge("token add ada --role teacher").token, "/accounts", { timezoneId: "Asia/Tokyo" });
await teacher.getByLabel("Add people").fill(`bo, ${MARKUP}\ncy`);
await press(teacher, "Make tokens");
const [bo, cy] = (await teacher.locator("#tokens").textContent()).match(/judge_\w+/g);
const student = await signIn(bo);

test("a student goes from signing in, past the tests as they arrive, to the replay", async () => {
  await student.getByRole("link", { name: "sokoban" }).click();
  await says(student, "KTH");
  await student.getByLabel("Paste your program").fill("a line in no language");
  await press(student, "Submit");
  assert.match(await student.getByRole("alert").textContent(), /choose the language/);
  assert.equal(await student.getByLabel("Paste your program").inputValue(), "a line in no language");
  await student.getByLabel("Paste your program").fill(SLOW_AND_WRONG);
  await press(student, "Submit");

  await student.locator("#live").getByText("gate/sample-2 AC").waitFor();
  assert.equal(await student.locator("#live .verdict").textContent(), "Running 27 tests");
  const player = student.getByRole("group", { name: "Replay" });
  await player.getByRole("button", { name: "End" }).click();
  assert.match(await player.getByRole("status").textContent(), /^Stopped: move 2 \(U\) is blocked/);
  assert.equal(await player.locator(".wall").first().evaluate((wall) => getComputedStyle(wall).fill), "rgb(123, 132, 146)");
  assert.equal(await student.locator(".listing").textContent(), SLOW_AND_WRONG);
});

test("an upload may be UTF-16, and shows in the history and the standings", async () => {
  await student.goto(`${url}/problems/cube`);
  const source = fs.readFileSync(`${checkout}/problems/cube/submissions/PA/one_move.c`, "utf8");
  const file = { name: "lösung.c", mimeType: "text/plain", buffer: Buffer.from(`\ufeff${source}`, "utf16le") };
  await student.getByLabel("or choose its files").setInputFiles(file);
  await press(student, "Submit");
  await says(student, "partly accepted");
  await go(student, "Submissions");
  await says(student, "Your submissions");
  assert.deepEqual(await student.locator("tbody .badge").allTextContents(), ["PA", "WA"]);
  const other = await signIn(cy, "/standings");
  assert.deepEqual(await other.locator("tbody td").allTextContents(), ["1", "a classmate", "20", "20 PA", "–", "–", "0 WA"]);
});

test("an output is checked on a page", async () => {
  await go(student, "Check an output");
  await student.getByLabel("Problem").selectOption("sokoban");
  await student.getByLabel("Input", { exact: true }).fill("#####\n#@$.#\n#####");
  for (const [moves, words] of [["L", "move 1 (L)"], ["R", "1 move, 1 push"]]) {
    await student.getByLabel("Output", { exact: true }).fill(moves);
    await press(student, "Check");
    await says(student, words);
  }
  const player = student.getByRole("group", { name: "Replay" });
  await player.getByRole("button", { name: "End" }).click();
  assert.match(await player.getByRole("status").textContent(), /^Move 1 of 1: 1 move, 1 push/);
});

test("what the page shows is what was checked", async () => {
  const output = student.getByLabel("Output", { exact: true });
  const choose = (text) =>
    student.getByLabel("A file instead: output").setInputFiles({ name: "a.out", mimeType: "text/plain", buffer: Buffer.from(text) });
  await choose("L");
  assert.equal(await student.getByRole("status").count(), 0);
  await press(student, "Check");
  await says(student, "The file a.out was checked");
  await says(student, "move 1 (L)");
  assert.equal(await output.inputValue(), "L");

  await choose("U");
  await output.fill("R");
  await press(student, "Check");
  await says(student, "1 move, 1 push");
  assert.equal(await output.inputValue(), "R");
});

test("an uploaded input is kept for the next output, however large it is", async () => {
  for (const [rest, isShown] of [["", true], ["\n".repeat(300_000), false]]) {
    const buffer = Buffer.from(`######\r\n#@ $.#\r\n######\r\n${rest}`);
    await student.getByLabel("A file instead: input").setInputFiles({ name: "a.in", mimeType: "text/plain", buffer });
    for (const [moves, words] of [["L", "move 1 (L)"], ["RU", "move 2 (U)"], ["RR", "2 moves, 1 push"]]) {
      await student.getByLabel("Output", { exact: true }).fill(moves);
      await press(student, "Check");
      await says(student, words);
    }
    assert.equal((await student.getByLabel("Input", { exact: true }).inputValue()) !== "", isShown);
  }
  await go(student, "Standings");
  await student.goBack();
  assert.equal(await student.getByLabel("Output", { exact: true }).inputValue(), "RR");
});

test("other people's text stays text, and every page fits a phone", async () => {
  const storageState = await teacher.context().storageState();
  for (const path of ["/", "/problems/odd", "/standings", "/accounts", "/submissions/1"]) {
    await teacher.goto(url + path);
    assert.ok((await teacher.locator("main").textContent()).includes(MARKUP), path);
    assert.equal(await teacher.locator("img").count(), 0, path);
  }
  for (const path of ["/problems/cube", "/submissions", "/submissions/1", "/check", "/teacher", "/accounts"]) {
    await assertFitsAPhoneInTheDark(url + path, { storageState });
  }
});

test("a teacher rejudges, downloads the grades at a deadline, and revokes a token", async () => {
  await go(teacher, "Class");
  await teacher.getByRole("row", { name: "cube" }).getByRole("button", { name: "Rejudge all" }).click();
  await says(teacher, "1 submission queued again");
  const isIdle = async () => /0 running and 0 queued/.test(await (await teacher.reload()).text().then((page) => page.replace(/<.*?>/g, "")));
  while (!(await isIdle()));
  assert.ok(await isIdle(), "a reload queues nothing");

  const firstRow = (control) => download(control).then(({ name, bytes }) => [name, String(bytes).split("\n")[1]]);
  const ofAll = teacher.getByRole("button", { name: "Download grades.csv" });
  const ofCube = teacher.getByRole("row", { name: "cube" }).getByRole("link", { name: "its grades" });
  await teacher.getByLabel("Deadline").fill("2020-03-02T23:59");
  await teacher.reload();
  assert.deepEqual(await firstRow(ofAll), ["grades-until-2020-03-02-23.59.csv", `bo,${MARKUP},,400,,,,,`]);
  assert.deepEqual(await firstRow(ofCube), ["grades-cube-until-2020-03-02-23.59.csv", `bo,${MARKUP},,,,,`]);
  assert.equal(new URL(await ofCube.getAttribute("href")).searchParams.get("until"), "2020-03-02T23:59:59.999+09:00");
  await teacher.getByLabel("Deadline").fill("");
  assert.deepEqual(await firstRow(ofAll), ["grades.csv", `bo,${MARKUP},20,400,,20,,,0`]);
  assert.deepEqual(await firstRow(ofCube), ["grades-cube.csv", `bo,${MARKUP},PA,20,100,2,`]);

  await go(teacher, "Accounts");
  const row = teacher.getByRole("row", { name: "cy" });
  await row.getByRole("button", { name: "New token" }).dblclick();
  const token = await teacher.locator("#tokens").textContent();
  await teacher.reload();
  assert.equal(await teacher.locator("#tokens").textContent(), token);
  assert.equal(await row.locator("td.number").textContent(), "2");
  await teacher.getByRole("row", { name: "bo" }).getByRole("button", { name: "Revoke" }).click();
  await says(teacher, "All tokens of bo are revoked");
  await go(student, "Problems");
  await student.getByLabel("Your token").fill(bo);
  await press(student, "Sign in");
  await says(student, "has been revoked");
});
