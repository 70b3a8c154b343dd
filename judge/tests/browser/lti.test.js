import assert from "node:assert/strict";
import { test } from "node:test";
import { startPlatform } from "./platform.js";
import { assertFitsAPhoneInTheDark, judge, open, openAs, press, says, serve, writeTwice } from "./support.js";

writeTwice();
const people = { ida: ["teacher", "Ida Ek"], bo: ["student", "Bo <b>Li</b>"] };
const [url, platform] = await Promise.all([serve(["twice"]), startPlatform(people)]);

/** Clicks a control of the platform's frame, and gives the tab that this opens. */
async function newTab(page, name) {
  const opened = page.context().waitForEvent("page");
  await page.frameLocator("iframe").getByText(name).click();
  return opened;
}

async function blockThirdPartyCookies(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.setCookieControls", {
    enableThirdPartyCookieRestriction: true,
    disableThirdPartyCookieMetadata: true,
    disableThirdPartyCookieHeuristics: true,
  });
}

const { token } = judge("token add ada --role teacher");
const teacher = await openAs(token, `${url}/sign-in`, { timezoneId: "Asia/Tokyo" });
await blockThirdPartyCookies(teacher);

test("a teacher registers the platform, and their first launch makes the course", async () => {
  await platform.register(teacher);
  await teacher.goto(platform.address("ida"), { waitUntil: "commit" });
  await says(teacher, "Set up Course cs1");
  await teacher.reload();
  assert.equal(await teacher.getByLabel("Time zone").inputValue(), "Asia/Tokyo");
  await teacher.getByRole("button", { name: "Set up" }).dblclick();
  await teacher.waitForURL(`${url}/courses/1`);
  await teacher.goBack();
  await teacher.getByRole("link", { name: "New assignment" }).click();
  await teacher.getByLabel("Title").fill("Lab <1>");
  await teacher.locator("[name=problem-0]").selectOption("twice");
  await teacher.locator("[name=weight-0]").fill("20");
  await press(teacher, "Make the assignment");
  await teacher.waitForURL(`${url}/assignments/1`);
  await teacher.getByRole("navigation").getByText("ada").waitFor();
});

test("deep linking and a student's launch work in the platform's frame without third-party cookies", async () => {
  const link = await platform.deepLink(teacher, "ida", "Lab <1>");
  const student = await open(`${url}/sign-in`);
  await blockThirdPartyCookies(student);
  await student.goto(platform.address("bo", { link, framed: true }));
  const tab = await newTab(student, "Open in a new tab");
  await tab.waitForURL(`${url}/assignments/1`);
  const keepsCookies = () => {
    document.cookie = "probe=1; SameSite=None; Secure";
    return document.cookie.includes("probe");
  };
  assert.equal(await student.frames()[1].evaluate(keepsCookies), false);

  await student.goto(platform.address("bo", { lifetime: -100, framed: true }));
  await student.frameLocator("iframe").getByText("it has expired").waitFor();
});

test("a frame without storage uses a partitioned cookie, and without that offers a new tab", async () => {
  const student = await open(`${url}/sign-in`);
  await blockThirdPartyCookies(student);
  await student.addInitScript(() => {
    const refuse = () => { throw new DOMException("blocked", "SecurityError"); };
    if (window.top !== window) Object.defineProperty(window, "sessionStorage", { get: refuse });
  });
  await student.goto(platform.address("bo", { link: 0, framed: true }));
  await (await newTab(student, "Open in a new tab")).waitForURL(`${url}/assignments/1`);

  await student.addInitScript(() => Object.defineProperty(document, "cookie", { get: () => "", set: () => {} }));
  await student.goto(platform.address("bo", { link: 0, framed: true }));
  await (await newTab(student, "Go on in a new tab")).waitForURL(`${url}/assignments/1`);
});

test("a login that was begun elsewhere signs nobody in", async () => {
  const login = await (await fetch(platform.address("bo"))).text();
  const page = await open(`${url}/sign-in`);
  await page.goto(login.match(/data-next="(.*?)"/)[1].replaceAll("&amp;", "&"), { waitUntil: "commit" });
  await says(page, "not begun in this browser");
  assert.deepEqual(await page.context().cookies(), []);
});

test("the teacher sees a mark fail, and sends it again", async () => {
  const student = await platform.launch("bo", { link: 0 });
  await student.goto(`${url}/assignments/1/problems/twice`);
  await student.getByLabel("Paste your program").fill("print(2 * int(input()))");
  await student.getByLabel("Language").selectOption("python");
  await press(student, "Submit");
  await says(student, "accepted");
  await platform.state({ failing: { scores: 503 } });
  await teacher.goto(`${url}/assignments/1`);
  await teacher.locator("[name=released]").selectOption("marks");
  await teacher.locator("[name=action][value=release]").click();
  await teacher.getByRole("link", { name: "Platform", exact: true }).click();
  await says(teacher, "down for maintenance");
  await says(teacher, "Bo <b>Li</b>");
  const storageState = await teacher.context().storageState();
  for (const path of ["platforms/1", "assignments/1/platform"]) {
    await assertFitsAPhoneInTheDark(`${url}/${path}`, { storageState });
  }
  await platform.state({ failing: {} });
  await press(teacher, "Send now");
  await platform.assertScores("Lab <1>", { bo: 20 });
});
