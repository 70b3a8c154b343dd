// The real binary, and its pages in a real browser. CHROMIUM names one that is not on the PATH.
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

const onPath = process.env.PATH.split(":").map((folder) => path.join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(fs.existsSync);
assert.ok(executablePath, "chromium is not installed");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });

const env = { ...process.env, XDG_CACHE_HOME: desk };
const [complaints, servers] = [[], []];
after(async () => {
  await browser.close();
  await Promise.all(servers.map((server) => server.kill() && once(server, "exit")));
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

/** Runs a command line whose words have no spaces, and gives its JSON document. */
export function judge(line) {
  const { stdout, stderr } = spawnSync(binary, [...line.split(" "), "--json"], { cwd: desk, env, encoding: "utf8" });
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

/** Starts a server in the desk, and gives its address. */
export async function serve() {
  const options = { cwd: desk, env, stdio: ["ignore", "pipe", "ignore"] };
  servers.push(spawn(binary, ["serve", "--listen", "127.0.0.1:0", "--json"], options));
  return JSON.parse(await once(servers.at(-1).stdout, "data")).url;
}

/** Opens a file of the desk, or a server's address. Pieces move at once, unless the options say otherwise. */
export async function open(name, options = {}) {
  const origin = name.startsWith("http:") ? new URL(name).origin : undefined;
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  page.on("pageerror", (error) => complaints.push(error.message));
  // A form that comes back with its fault has a status that the console mentions.
  const isRefusal = (message) => /status of 4/.test(message.text()) && !message.location().url.includes("/assets/");
  page.on("console", (message) => isRefusal(message) || complaints.push(message.text()));
  page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : complaints.push(dialog.message())));
  const isOwn = (request) => request.isNavigationRequest() || new URL(request.url()).origin === origin;
  page.on("request", (request) => isOwn(request) || complaints.push(request.url()));
  await page.goto(origin ? name : pathToFileURL(path.join(desk, name)).href);
  return page;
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
