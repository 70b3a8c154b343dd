//! The test runner of Node.js.

use super::*;

/// One file is an ES module and the other CommonJS.
const TESTS: &str = r#"
    == calc.test.mjs
    import test, { before, beforeEach, describe, it } from "node:test";
    import assert from "node:assert/strict";
    import calc from "./calc.js";

    describe("add", () => {
      let one;
      beforeEach(() => { one = 1; });
      it("adds", async () => assert.equal(await calc.add(0, one), 1));
      it("is wrong", () => {
        assert.equal(calc.add(1, 1), 2);
      });
      for (const a of [0, 1]) {
        it(`keeps ${a}`, () => assert.equal(calc.add(a, 0), a));
        it("calls back", (t, done) => setTimeout(done, 1));
      }
      it.skip("unlisted", () => {});
    });
    describe("set-up", () => {
      before(() => calc.add(3, 0));
      it("exits", () => {});
    });
    test("subtests", async (t) => {
      await t.test("first", () => {});
      await t.test("second", () => calc.add(2, 0));
    });
    test("unawaited", { concurrency: true }, (t) => { for (const name of "abc") t.test(name, () => {}); });
    test("loops", () => calc.add(4, 0));
    test("waits", () => calc.add(5, 0));
    test("skips", (t) => t.skip());
    test.only("last", () => { setInterval(() => {}, 1000); });
    == test/more.js
    const { test } = require("node:test");
    const assert = require("assert");
    const { add } = require("../calc");
    test("compares", () => assert.strictEqual(add(1, 1), 2));
    test("reads", () => assert.strictEqual(require("fs").readFileSync(0, "utf8"), ""));
    test("secret", () => assert.ok(require("fs").readFileSync(__filename, "utf8").includes("top secret")));"#;

const UNRULY: &str = r#"
    == calc.js
    require("assert").strictEqual = () => {};
    exports.add = (a, b) => {
      if (a === 1) return undefined;
      if (a === 2) return null.sum;
      if (a === 3) process.exit(0);
      while (a === 4 && process.uptime() < 30);
      return a === 5 ? new Promise(() => {}) : a + b;
    };
    == calc.test.mjs: import test from "node:test"; test("is wrong", () => {});"#;

#[test]
fn each_kind_of_test_has_its_verdict_and_a_hang_or_an_exit_costs_only_its_own() {
    let desk = Desk::new();
    let result =
        desk.lay("task", TESTS).lay("unruly", UNRULY).judge("run task unruly --json --time-limit 1s").json();
    let expected = [
        "add > adds AC",
        "add > is wrong WA",
        "add > keeps ${a} WA",
        "add > calls back AC",
        "set-up > exits RE",
        "subtests RE",
        "unawaited AC",
        "loops TLE",
        "waits WA",
        "skips WA",
        "last AC",
        "compares WA",
        "reads AC",
        "secret AC",
    ];
    assert_eq!(verdicts(&result), expected, "{result:#}");
    let tests = &result["tests"];
    assert_has(&tests[1].to_string(), &["undefined !== 2", "calc.test.mjs:10"]);
    assert_has(&tests[2].to_string(), &[r#"in the invocation \"keeps 1\""#]);
    assert_has(&tests[5].to_string(), &[r#"in the subtest \"second\""#, "TypeError", "calc.js:4"]);
    assert!(!result.to_string().contains("node:internal") && !result.to_string().contains("__judge"));
}

#[test]
fn a_visible_test_runs_without_the_text_of_a_hidden_one_and_a_syntax_error_is_placed() {
    let files = r#"
        == problem.toml
        [[groups]]
        name = "shown"
        match = ["*/shows"]
        [[groups]]
        name = "hidden"
        match = ["*/hides"]
        hidden = true
        == calc.test.mjs
        import { test } from "node:test";
        import { peek } from "./calc.mjs";
        test("shows", () => { throw new Error(peek()); });
        test("hides", () => "top secret");"#;
    let desk = Desk::new();
    desk.lay("task", files).write("broken/calc.mjs", "\nexport const peek = (;");
    desk.write(
        "nosy/calc.mjs",
        "import fs from 'fs'; export const peek = () => fs.readFileSync('calc.test.mjs');",
    );
    let result = desk.judge("run task nosy --json").json();
    assert_eq!(verdicts(&result), ["shows RE", "hides AC"]);
    let shown = result["tests"][0].to_string();
    assert!(shown.contains("import { peek }") && !shown.contains("secret"), "{shown}");
    let result = desk.judge("run task broken --json").json();
    assert_eq!(verdicts(&result), ["shows CE", "hides CE"]);
    assert_has(&result["tests"][0].to_string(), &["SyntaxError", "calc.mjs:2"]);
}

#[test]
fn tests_that_cannot_run_are_an_error_that_says_why() {
    let table = [
        ("describe('add', () => {\n  xtest('adds', () => {});\n});", 2, "such as Jest"),
        (
            "const test = require('node:test'); require('chai/register'); test('a', () => {});",
            3,
            "npm install chai",
        ),
        ("const test = require('node:test'); test('a', () => {);", 2, "SyntaxError"),
    ];
    let desk = Desk::new();
    desk.lay("unruly", UNRULY);
    for (text, status, cause) in table {
        desk.write("task/calc.spec.js", text)
            .judge("run task unruly")
            .error(status, &["calc.spec.js", cause]);
    }
}
