// Runs the tests that standard input names with Node's own test runner. This file is also that runner's reporter.
//
// An id has the form `FILE:NUMBER`, and stands for one call of `test` or `it` in the file. The judge has rewritten that
// call to `__judge.test(NUMBER, test)(...)`, and each call of `describe` to `__judge.suite(describe)(...)`.
"use strict";

const assert = require("node:assert");
const { AsyncLocalStorage } = require("node:async_hooks");
const { spawnSync } = require("node:child_process");
const { openSync, readFileSync, writeSync } = require("node:fs");
const { resolve } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { inspect, stripVTControlCharacters } = require("node:util");
const { runInThisContext } = require("node:vm");

const MESSAGE_LENGTH = 300;
const TEXT_LENGTH = 4000;
const MOST_FRAMES = 12;

// Tests may replace these.
const { setImmediate } = globalThis;
const exit = process.exit.bind(process);
const now = process.uptime.bind(process);
const root = process.cwd() + "/";

/**
 * @typedef {{ id: string, token: string, calls: number, pending: number, seconds: number, done: boolean }} Case
 * @typedef {{ test?: Case, cases: Set<Case>, parent?: Call, ended: boolean }} Call One test or suite that was declared.
 * @typedef {{ type: string, data: any }} RunnerEvent
 */

/** @type {(event: RunnerEvent) => void} */
let onEvent = () => {};

/** @param {AsyncIterable<RunnerEvent>} events */
module.exports = async function reporter(events) {
  for await (const event of events) onEvent(event);
};

/** The file that the judge reads. One case at a time is started, and is charged with all that happens. */
class Report {
  #file = openSync(String(process.env.JUDGE_REPORT), "a");
  #startedAt = 0;
  #room = 0;
  /** @type {Case | undefined} */
  started;

  /** @param {string} kind @param {string} [text] */
  #write(kind, text) {
    writeSync(this.#file, text === undefined ? `${kind}\n` : `${kind}\t${text.replace(/[\r\n]/g, " ")}\n`);
  }

  /** @param {string} file */
  load(file) {
    this.#write("load", `${file}:`);
  }

  /** @param {Case | undefined} test */
  start(test) {
    if (!test || test.done || test === this.started) return;
    if (this.started) this.started.seconds += now() - this.#startedAt;
    this.started = test;
    this.#startedAt = now();
    this.#room = TEXT_LENGTH;
    this.#write("start", test.id);
  }

  /** Passes on the start of what a test prints. @param {string} text */
  print(text) {
    if (!this.started || this.#room <= 0) return;
    const lines = text.slice(0, this.#room).replace(/\n$/, "").split("\n");
    this.#room -= text.length;
    if (this.#room <= 0) lines.push("[the rest is not shown]");
    for (const line of lines) this.#write("output", line);
  }

  /** @param {Case} test @param {Failure} [failure] */
  finish(test, failure) {
    if (test.done) return;
    this.start(test);
    this.#write("time", (test.seconds + now() - this.#startedAt).toFixed(6));
    if (failure) {
      this.#write("message", failure.message);
      for (const line of failure.details) this.#write("detail", line);
      this.#write(failure.kind);
    } else {
      this.#write("pass", test.token);
    }
    test.done = true;
    this.started = undefined;
  }
}

/** @typedef {{ kind: "fail" | "error" | "uncompiled", message: string, details: string[] }} Failure */

/** @param {string} message @returns {Failure} */
const plainFailure = (message) => ({ kind: "fail", message, details: [] });

/** Words what was thrown for the student. @param {any} thrown @returns {Failure} */
function describeFailure(thrown) {
  const isRunnersOwn = (/** @type {any} */ error) => error?.code === "ERR_TEST_FAILURE";
  let error = thrown;
  while (isRunnersOwn(error) && error.cause instanceof Error) error = error.cause;
  if (isRunnersOwn(error)) return plainFailure(error.message);
  const isAssertion = error?.name === "AssertionError";
  let text = error instanceof Error ? `${isAssertion ? "" : `${error.name}: `}${error.message}` : inspect(error);
  text = stripVTControlCharacters(text.slice(0, TEXT_LENGTH)).replaceAll(root, "").split("\nRequire stack:")[0].trim();
  const summary = text.replace(/\s*\n\s*/g, " ");
  const message = summary.length > MESSAGE_LENGTH ? `${text.split("\n")[0].slice(0, MESSAGE_LENGTH)} ...` : summary;
  const details = [...(message === text ? [] : text.split("\n")), ...frames(String(error?.stack))];
  return { kind: isAssertion ? "fail" : "error", message, details };
}

/** The frames of the tests and of the student's own files, each once and with its line of source. */
function frames(/** @type {string} */ stack) {
  const places = [...stack.matchAll(/(?:^|\(|at (?:async )?)((?:file:\/\/)?\/[^\n]*?):(\d+)(?::\d+\)?)?$/gm)];
  const shown = new Map();
  for (const [, place, line] of places) {
    const path = place.startsWith("file:") ? fileURLToPath(place) : place;
    if (path.startsWith(root) && path !== __filename && !path.includes("/node_modules/")) {
      shown.set(`at ${path.slice(root.length)}:${line}`, sourceLine(path, Number(line)));
    }
  }
  return [...shown].slice(0, MOST_FRAMES).flat().filter(Boolean);
}

/** @param {string} path @param {number} number */
function sourceLine(path, number) {
  try {
    const line = readFileSync(path, "utf8").split("\n")[number - 1].trim();
    return `    ${line.replace(/__judge\.\w+\((?:\d+, )?([\w$.]+)\)/g, "$1").slice(0, MESSAGE_LENGTH)}`;
  } catch {
    return "";
  }
}

/** The run of one file of tests. */
class Run {
  #runner = require("node:test");
  #report = new Report();
  /** The calls, by the made-up file name under which the runner reports each. @type {Map<string, Call>} */
  #calls = new Map();
  /** @type {AsyncLocalStorage<Call>} */
  #suite = new AsyncLocalStorage();
  /** How many of the file and the bodies of its suites are still running, and so may declare more tests. */
  #declaring = 1;
  /** The first failure among the subtests of the running test. @type {Failure | undefined} */
  #subtestFailure;
  /** The failure of a suite's body, which may be why a test was never declared. @type {Failure | undefined} */
  #suiteFailure;
  #cases;

  /** @param {Map<number, Case>} cases */
  constructor(cases) {
    this.#cases = cases;
  }

  /** @param {string} file */
  async start(file) {
    this.#prepare();
    this.#report.load(file);
    process.argv[1] = resolve(file);
    try {
      await import(pathToFileURL(file).href);
    } catch (error) {
      this.#end(describeLoadFailure(error, file));
    }
    this.#declaring--;
    this.#settle();
  }

  #prepare() {
    const hooks = { test: this.#wrapTest.bind(this), suite: this.#wrapSuite.bind(this) };
    Object.defineProperty(globalThis, "__judge", { value: Object.freeze(hooks) });
    // The student's code shares these objects with the tests.
    Object.freeze(assert);
    Object.freeze(assert.strict);
    for (const stream of [process.stdout, process.stderr]) {
      stream.write = (/** @type {string | Uint8Array} */ chunk, /** @type {any[]} */ ...rest) => {
        this.#report.print(Buffer.from(chunk).toString());
        if (typeof rest.at(-1) === "function") process.nextTick(rest.at(-1));
        return true;
      };
    }
    process.on("beforeExit", () => this.#onIdle());
    onEvent = (event) => this.#onEvent(event);

  }

  /** @param {number} number @param {Function} declare */
  #wrapTest(number, declare) {
    return (/** @type {any[]} */ ...values) => {
      const test = this.#cases.get(number);
      if (!test) return Promise.resolve();
      const call = { test, cases: new Set([test]), parent: this.#suite.getStore(), ended: false };
      for (let suite = call.parent; suite; suite = suite.parent) suite.cases.add(test);
      test.calls++;
      test.pending++;
      // An empty suite announces the test. A hook `beforeEach` would not know its case, and would run for subtests.
      this.#runner.describe(() => void this.#runner.before(() => this.#begin(call)));
      return this.#declare(call, declare, parseArguments(values));
    };
  }

  /** @param {Function} declare */
  #wrapSuite(declare) {
    return (/** @type {any[]} */ ...values) => {
      const [name, options, body] = parseArguments(values);
      /** @type {Call} */
      const call = { cases: new Set(), parent: this.#suite.getStore(), ended: false };
      const run = async (/** @type {unknown} */ context) => {
        this.#runner.before(async () => {
          await this.#begin(call);
          // The suite's own hooks may be what ended the last process, so they run only for a test that needs them.
          if (call.cases.size === 0) throw new Error("no test of this suite is to run");
        });
        this.#declaring++;
        try {
          await this.#suite.run(call, () => body?.call(context, context));
        } catch (error) {
          this.#suiteFailure ??= describeFailure(error);
          throw error;
        } finally {
          this.#declaring--;
        }
      };
      return this.#declare(call, declare, [name, { ...options, concurrency: 1 }, run]);
    };
  }

  /** The runner's events name the file that declared a test, so each call is made from a script of its own name. */
  #declare(/** @type {Call} */ call, /** @type {Function} */ declare, /** @type {unknown[]} */ values) {
    const filename = `/judge/call-${this.#calls.size}`;
    this.#calls.set(filename, call);
    return runInThisContext("(declare, values) => declare(...values)", { filename })(declare, values);
  }

  /** The runner's events arrive through a stream. They must be in the report before this `call` can hang. */
  async #begin(/** @type {Call} */ call) {
    await new Promise((done) => setImmediate(done));
    this.#subtestFailure = undefined;
    this.#report.start([...call.cases].find((test) => !test.done));
  }

  /** @param {RunnerEvent} event */
  #onEvent({ type, data }) {
    const call = this.#calls.get(data?.file);
    if (call && (type === "test:pass" || type === "test:fail")) {
      this.#onEnd(call, data);
      this.#settle();
    } else if (type === "test:fail" && !data.todo && !this.#subtestFailure) {
      this.#subtestFailure = describeFailure(data.details.error);
      this.#subtestFailure.details.unshift(`in the subtest "${data.name}"`);
    }
  }

  /** @param {Call} call @param {any} data */
  #onEnd(call, data) {
    const error = data.details?.error;
    call.ended = true;
    // The reason follows with the failure of the suite.
    if (error?.failureType === "cancelledByParent" && call.parent) return;
    let failure = error && describeFailure(error);
    if (error?.failureType === "subtestsFailed") failure = call.test && (this.#subtestFailure ?? failure);
    if (data.skip !== undefined) failure ??= plainFailure("the test was skipped");
    if (call.test) call.test.pending--;
    if (failure && call.test && call.test.calls > 1) failure.details.unshift(`in the invocation "${data.name}"`);
    if (failure) call.cases.forEach((test) => this.#report.finish(test, failure));
  }

  /** Reports the cases that have passed. A test in a loop can be declared again as long as any test can. */
  #settle() {
    if (this.#declaring > 0) return;
    const cases = [...this.#cases.values()];
    for (const test of cases) if (test.calls > 0 && test.pending === 0) this.#report.finish(test);
    const isDone = (/** @type {Case} */ test) => test.done || (test.calls === 0 && this.#suiteFailure);
    if (cases.every(isDone)) this.#end(this.#suiteFailure);
  }

  /** Nothing is left for Node to wait for. The runner would now cancel all tests, and not only the one at fault. */
  #onIdle() {
    const isWaiting = this.#declaring > 0 || [...this.#calls.values()].some((call) => !call.ended);
    const failure = plainFailure("the test waits for a promise or a callback that never comes");
    if (!isWaiting) this.#end(this.#suiteFailure);
    if (!this.#report.started) this.#end(failure);
    this.#report.finish(/** @type {Case} */ (this.#report.started), failure);
    exit(1);
  }

  /** Fails the cases that are left. @param {Failure} failure */
  #end(failure = plainFailure("the test was never declared")) {
    for (const test of this.#cases.values()) this.#report.finish(test, failure);
    exit(0);
  }
}


/**
 * Each of the name, the options and the body may be missing. The judge has already chosen which tests run.
 * @param {any[]} values @returns {[string | undefined, object, Function | undefined]}
 */
function parseArguments(values) {
  const [name, options, body] = ["string", "object", "function"].map((type) => values.find((it) => typeof it === type));
  const chosen = { skip: false, todo: false, only: undefined };
  return [name ?? body?.name, { ...options, ...chosen }, body];
}

/** The syntax error of an ES module does not say where it is. Node prints that only when it ends with the error. */
function describeLoadFailure(/** @type {any} */ error, /** @type {string} */ file) {
  const failure = describeFailure(error);
  if (!(error instanceof SyntaxError) || String(error.stack).includes("at JSON.parse")) return failure;
  if (!failure.details.some((line) => line.startsWith("at "))) {
    failure.details.push(...frames(spawnSync(process.execPath, [file], { encoding: "utf8" }).stderr ?? ""));
  }
  return { ...failure, kind: "uncompiled" };
}

function main() {
  /** @type {Map<string, Map<number, Case>>} */
  const files = new Map();
  for (const [, token, id, file, number] of readFileSync(0, "utf8").matchAll(/^(.*?)\t((.*):(\d+))$/gm)) {
    const test = { id, token, calls: 0, pending: 0, seconds: 0, done: false };
    files.set(file, (files.get(file) ?? new Map()).set(Number(number), test));
  }
  // As with `node --test`, each file has a process of its own.
  for (const [file, cases] of files) {
    if (files.size === 1) return void new Run(cases).start(file);
    const input = [...cases.values()].map((test) => `${test.token}\t${test.id}\n`).join("");
    const words = [...process.execArgv, __filename];
    const { status, signal } = spawnSync(process.execPath, words, { input, stdio: ["pipe", "inherit", "inherit"] });
    if (signal) process.kill(process.pid, signal);
    if (status !== 0) exit(status ?? 1);
  }
}

// The runner can load this file as its reporter only once it has ended.
setImmediate(main);
