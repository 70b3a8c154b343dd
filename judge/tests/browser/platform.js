// A course platform for the tests of LTI, which `../lti_platform.py` plays.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { checkout, leaveRunning, open } from "./support.js";

const ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership";
const ROLES = {
  teacher: [`${ROLE}#Instructor`],
  assistant: [`${ROLE}#Instructor`, `${ROLE}/Instructor#TeachingAssistant`],
  student: [`${ROLE}#Learner`],
};
const FIELDS = {
  issuer: "Issuer",
  client_id: "Client ID",
  deployments: "Deployment IDs",
  login_url: "Authentication URL",
  token_url: "Access token URL",
  keys_url: "Key set URL",
};

/**
 * Starts a platform whose course is called "Course cs1".
 * @param {Record<string, ["teacher" | "assistant" | "student", string]>} people The role and name for each id.
 * Each person's email address is `ID@example.org`.
 */
export async function startPlatform(people) {
  const child = spawn("python3", [`${checkout}/judge/tests/lti_platform.py`], { stdio: ["pipe", "pipe", "inherit"] });
  const [line] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  assert.ok(line instanceof Buffer, "the platform did not start; run scripts/install");
  leaveRunning(child);
  const platform = new Platform(JSON.parse(line));
  await platform.enrol(people);
  return platform;
}

class Platform {
  constructor(settings) {
    this.settings = settings;
  }

  /** Changes these keys of the platform's state, and gives all of it. */
  async state(changes = {}) {
    return (await fetch(`${this.settings.issuer}/state`, { method: "POST", body: JSON.stringify(changes) })).json();
  }

  /** Replaces the roster. */
  async enrol(people) {
    const member = ([id, [role, name]]) => ({ user_id: id, roles: ROLES[role], name, email: `${id}@example.org` });
    await this.state({ members: Object.entries(people).map(member) });
  }

  /** Registers it under the name "Campus", on the page of a teacher of the service. */
  async register(page) {
    await page.goto(new URL("/platforms", page.url()).href);
    await page.getByLabel("The platform's name").fill("Campus");
    await page.getByRole("button", { name: "Add a platform" }).click();
    const own = (label) => page.getByLabel(label).inputValue();
    const tool = { launch: await own("Tool URL"), login: await own("Login URL"), keys: await own("Public key set") };
    this.origin = new URL(tool.launch).origin;
    await this.state({ tool });
    for (const [key, label] of Object.entries(FIELDS)) await page.getByLabel(label).fill(this.settings[key]);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Saved.").waitFor();
  }

  /** Gives the address at which a launch begins. `lti_platform.py` lists the options, such as `link` and `framed`. */
  address(user, options = {}) {
    return `${this.settings.issuer}/start?${new URLSearchParams({ launch: JSON.stringify({ user, ...options }) })}`;
  }

  /** Links the platform's course to the one with this title, or to a new one, on the page of the teacher above. */
  async link(page, user, title) {
    await page.goto(this.address(user), { waitUntil: "commit" });
    if (title) await page.getByLabel("Course", { exact: true }).selectOption({ label: title });
    await page.getByRole("button", { name: "Set up" }).click();
    await page.waitForURL(/\/courses\/\d+$/);
  }

  /** Launches in a browser of its own, and gives the judge's page. The option `link` is what `deepLink` gave. */
  async launch(user, options = {}) {
    const page = await open(`${this.origin}/sign-in`);
    await page.goto(this.address(user, options), { waitUntil: "commit" });
    await page.waitForURL(/\/(courses|assignments)\/\d+$/);
    return page;
  }

  /** Chooses an assignment in the platform's frame, and gives the number of its link. The page stays there. */
  async deepLink(page, user, title) {
    await page.goto(this.address(user, { pick: true, framed: true }));
    const frame = page.frameLocator("iframe");
    await frame.getByRole("button", { name: title, exact: true }).click();
    await frame.getByText(`Added ${title}`).waitFor();
    return (await this.state()).links.length - 1;
  }

  /** Gives the latest points of each user in the column with this title. */
  async scores(title) {
    const scores = (await this.state()).scores.filter((score) => score.label === title);
    return Object.fromEntries(scores.map((score) => [score.userId, score.scoreGiven]));
  }

  /** Waits until the column has exactly these points, such as `{ bo: 9.5 }`. */
  async assertScores(title, expected) {
    for (const end = Date.now() + 30_000; ; await setTimeout(50)) {
      try {
        return assert.deepEqual(await this.scores(title), expected);
      } catch (error) {
        if (Date.now() > end) throw error;
      }
    }
  }
}
