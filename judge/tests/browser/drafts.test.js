// Typed code is never lost, in Chromium or in Firefox. Puppeteer drives both, as Playwright needs a Firefox of its own.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import puppeteer from "puppeteer-core";
import { CHROMIUM_FLAGS, findBrowser, judge, serve, stopServer, writeTwice } from "./support.js";

const CODE = "# <twice> é\n\nif True:\n    print(2 * int(input()))\n";
const BROWSERS = {
  // Playwright starts Chromium without its sandbox too, which root cannot have.
  chromium: { browser: "chrome", args: [...CHROMIUM_FLAGS, "--no-sandbox"] },
  firefox: { browser: "firefox" },
};

writeTwice();
const url = await serve(["twice"]);
const problem = `${url}/problems/twice`;

for (const [name, options] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let token = judge(`token add ${name}`).token;
    let browser;
    let page;
    const errors = [];

    const until = (condition, ...values) => page.waitForFunction(condition, { polling: 20 }, ...values);
    const says = (text) => until((text) => document.querySelector("main")?.textContent.includes(text), text);
    const submit = () => page.click("#submit button.main");
    const followLink = (selector) => Promise.all([page.waitForNavigation(), page.click(selector)]);

    /** Gives the code and its language, once the page's script has made the editor. */
    async function form() {
      await until(() => document.querySelector(".editor .numbers"));
      return page.$$eval("#source, #language", (fields) => fields.map((field) => field.value));
    }

    async function paste(text) {
      await form();
      await page.locator("#source").setWaitForStableBoundingBox(false).fill(text, { typingThreshold: 0 });
    }

    async function signIn(token) {
      await page.locator("#token").fill(token, { typingThreshold: 0 });
      await followLink("button.main");
    }

    async function submitted() {
      await submit();
      await says("3 of 3 tests passed");
      return page.evaluate(() => location.pathname);
    }

    async function goBack() {
      await page.evaluate(() => history.back());
      return form();
    }

    before(async () => {
      browser = await puppeteer.launch({ executablePath: findBrowser(name), ...options });
      [page] = await browser.pages();
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(problem);
      await signIn(token);
    });

    after(async () => {
      await browser.close();
      assert.deepEqual(errors, []);
    });

    test("a reload and Back keep the code and its language", async () => {
      await paste(CODE);
      await page.select("#language", "python");
      await page.reload();
      assert.deepEqual(await form(), [CODE, "python"]);
      await followLink("nav a[href='/standings']");
      assert.deepEqual(await goBack(), [CODE, "python"]);
    });

    test("a server that is down loses nothing", async () => {
      await stopServer();
      await submit();
      await says("The server cannot be reached");
      await serve(["twice"], new URL(url).host);
      await page.reload();
      assert.deepEqual(await form(), [CODE, "python"]);
    });

    test("an ended session leads to signing in and back to the code", async () => {
      token = judge(`token replace ${name}`).token;
      await submit();
      await says("Your session has ended");
      await followLink("[role=alert] a");
      await signIn(token);
      assert.deepEqual(await form(), [CODE, "python"]);
    });

    test("the next person at the computer sees no draft of the last one", async () => {
      await followLink("nav form button");
      await signIn(judge(`token add next-to-${name}`).token);
      await page.goto(problem);
      assert.deepEqual(await form(), ["", ""]);
      await followLink("nav form button");
      await signIn(token);
      await page.goto(problem);
      assert.deepEqual(await form(), [CODE, "python"]);
    });

    test("Submit, Back and Submit opens the first submission, even after a refusal", async () => {
      await paste(" ");
      await submit();
      await says("paste a program");
      await paste(CODE);
      const first = await submitted();
      assert.deepEqual(await goBack(), [CODE, "python"]);
      assert.equal(await submitted(), first);
    });

    test("a copy of the listing is the source, without its numbers", async () => {
      await page.$eval(".listing", (listing) => getSelection().selectAllChildren(listing));
      assert.equal((await page.evaluate(() => getSelection().toString())).trimEnd(), CODE.trimEnd());
    });

    test("a new visit starts with an empty editor and the same language", async () => {
      await followLink("h1 a");
      assert.deepEqual(await form(), ["", "python"]);
    });

    test("the editor indents, and Esc and Tab leave it", async () => {
      await page.click("#source");
      await page.keyboard.type("if a {\nb\n}\n");
      await page.keyboard.press("Tab");
      await page.keyboard.type("c\n");
      await page.keyboard.down("Shift");
      await page.keyboard.press("Tab");
      await page.keyboard.up("Shift");
      await page.keyboard.press("Escape");
      await page.keyboard.press("Tab");
      assert.equal(await page.evaluate(() => document.activeElement.id), "files");
      await page.reload();
      assert.deepEqual(await form(), ["if a {\n    b\n}\n    c\n", "python"]);
    });
  });
}
