// The real binary, and its pages in a real browser. CHROMIUM and FIREFOX name those that are not on the PATH.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const checkout = fileURLToPath(new URL("../../..", import.meta.url));
export const desk = fs.mkdtempSync(path.join(os.tmpdir(), "judge-pages-"));
const binary = path.resolve(checkout, process.env.CARGO_TARGET_DIR ?? "target", "debug/judge");

/** Finds the program of "chromium" or of "firefox". It takes the first of these `programs` that is on the PATH. */
export function findBrowser(name, programs = [name, `${name}-esr`]) {
  const onPath = programs.flatMap((own) => process.env.PATH.split(":").map((folder) => path.join(folder, own)));
  const program = process.env[name.toUpperCase()] ?? onPath.find(fs.existsSync);
  assert.ok(program, `${name} is not installed`);
  return program;
}

export const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic"];
/** It is started for the first page that is opened. */
let browser;

const env = { ...process.env, XDG_CACHE_HOME: desk };
const [complaints, servers] = [[], []];
after(async () => {
  await (await browser)?.close();
  await Promise.all(servers.map(stop));
  fs.rmSync(desk, { recursive: true });
  assert.deepEqual(complaints, [], "a page had an error, opened a dialog or loaded something");
});

export function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(desk, name)), { recursive: true });
  fs.writeFileSync(path.join(desk, name), text);
}

/** A program that prints `text` whatever its input. */
export function printing(text) {
  return `#include <stdio.h>\nint main(void) { fputs(${JSON.stringify(text)}, stdout); }\n`;
}

/** Runs a command line whose words have no spaces, and gives what it prints. */
export function printed(line) {
  const { stdout, stderr } = spawnSync(binary, line.split(" "), { cwd: desk, env, encoding: "utf8" });
  assert.equal(stderr, "");
  return stdout;
}

/** Runs such a command line, and gives its JSON document. */
export function judge(line) {
  return JSON.parse(printed(`${line} --json`));
}

/** Starts a server in the desk, and gives its address. Without `problems` it serves all. */
export async function serve(problems = [], address = "127.0.0.1:0") {
  const options = { cwd: desk, env, stdio: ["ignore", "pipe", "ignore"] };
  servers.push(spawn(binary, ["serve", ...problems, "--listen", address, "--json"], options));
  return JSON.parse(await once(servers.at(-1).stdout, "data")).url;
}

/** Lets the tests end while this child runs. It must end by itself when its input closes. */
export function leaveRunning(child) {
  for (const handle of [child, child.stdin, child.stdout]) handle.unref();
}

function stop(server) {
  return server.kill() && once(server, "exit");
}

/** Stops the server that was started last. */
export function stopServer() {
  return stop(servers.pop());
}

/** Writes the problem `twice`, which has one sample and two hidden tests that count only together. */
export function writeTwice() {
  const groups = `[{ name = "sample", points = 60 }, { name = "secret", points = 40, aggregate = "all" }]`;
  write("twice/problem.toml", `title = "Twice"\ngroups = ${groups}\n`);
  write("twice/statement.md", "Print twice the number.\n");
  for (const [name, number] of [["sample/1", 4], ["secret/1", 21], ["secret/2", 50]]) {
    write(`twice/testdata/${name}.in`, `${number}\n`);
    write(`twice/testdata/${name}.ans`, `${2 * number}\n`);
  }
}

/** Opens a file of the desk, or a server's address. Pieces move at once, unless the options say otherwise. */
export async function open(name, options = {}) {
  const origin = name.startsWith("http:") ? new URL(name).origin : undefined;
  // The headless shell has no windows and toolbars to draw, and so takes half the time.
  const executablePath = findBrowser("chromium", ["chromium-headless-shell", "chromium"]);
  browser ??= chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  const page = await (await browser).newPage({ reducedMotion: "reduce", ...options });
  page.on("pageerror", (error) => complaints.push(error.message));
  // A form that comes back with its fault has a status that the console mentions.
  const isRefusal = (message) => /status of 4/.test(message.text()) && !message.location().url.includes("/assets/");
  // On a busy machine a test can type into a field before the page is first drawn, which the browser remarks on.
  const isEarlyFocus = (message) => message.text().startsWith("Autofocus processing was blocked");
  page.on("console", (message) => isRefusal(message) || isEarlyFocus(message) || complaints.push(message.text()));
  page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : complaints.push(dialog.message())));
  const isOwn = (request) => request.isNavigationRequest() || new URL(request.url()).origin === origin;
  page.on("request", (request) => isOwn(request) || complaints.push(request.url()));
  await page.goto(origin ? name : pathToFileURL(path.join(desk, name)).href);
  return page;
}

/** Opens a server's address, and signs in on the way there. */
export async function openAs(token, address, options = {}) {
  const page = await open(address, options);
  await page.getByLabel("Your token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const says = (page, text) => page.locator("main").getByText(text).first().waitFor();

/** Clicks a control, and gives the name and the bytes of the file that it downloads. */
export async function download(control) {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
}

/** Checks that no cell of a table, no verdict and no control lies beside the screen. */
export async function assertAllInSight(page) {
  const outside = await page.locator("html, .scroll td, .badge, button, select, textarea, nav a").evaluateAll((all) =>
    all
      .filter((own) => (own.matches("html") ? own.scrollWidth : own.getBoundingClientRect().right) > innerWidth)
      .map((own) => own.outerHTML.slice(0, 100)),
  );
  assert.deepEqual(outside, [], page.url());
}

/** Checks that the page, as it is now, fits a phone and has taken nobody's text for markup. */
export async function assertSound(page) {
  await page.waitForLoadState();
  const size = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 800 });
  await assertAllInSight(page);
  assert.equal(await page.locator("img").count(), 0, page.url());
  await page.setViewportSize(size);
}

/** Checks that a page fits a phone, and has light text on a dark ground if that is wanted. */
export async function assertFitsAPhoneInTheDark(name, options = {}) {
  const page = await open(name, { viewport: { width: 340, height: 640 }, colorScheme: "dark", ...options });
  const [width, ground, ink] = await page.evaluate(() => {
    const { backgroundColor, color } = getComputedStyle(document.body);
    return [document.documentElement.scrollWidth, ...[backgroundColor, color].map((rgb) => Number(rgb.match(/\d+/)))];
  });
  assert.ok(width <= 340 && ground < 50 && ink > 200, `${name}: ${width} px wide, ${ink} on ${ground}`);
  await page.close();
}
