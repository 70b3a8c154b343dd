// Checks what one of the teacher's files of tests needs. The arguments are its path and the packages that it imports.
// A message that starts with JUDGE_MISSING is about this machine, and any other about the file.
"use strict";

const { spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const { builtinModules, createRequire } = require("node:module");
const { join, resolve } = require("node:path");

/** @param {string} cause */
function fail(cause) {
  console.error(cause);
  process.exit(1);
}

const [file, ...packages] = process.argv.slice(2);

// The driver needs the runner's events to name the file of each test.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 6)) {
  const advice = "To install it, see https://nodejs.org";
  fail(`JUDGE_MISSING the tests need Node.js 20.6 or later, and this is ${process.version}\n${advice}`);
}

const folders = createRequire(resolve(file)).resolve.paths("any") ?? [];
for (const name of packages) {
  if (!builtinModules.includes(name) && !folders.some((folder) => existsSync(join(folder, name)))) {
    const advice = `To install it, run this in the problem's folder: npm install ${name}`;
    fail(`JUDGE_MISSING ${file} imports the package ${name}, which is not installed\n${advice}`);
  }
}

const syntax = spawnSync(process.execPath, ["--check", file], { encoding: "utf8" });
if (syntax.status !== 0) fail(syntax.stderr.split("\n    at ")[0]);
