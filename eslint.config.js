import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig([
  globalIgnores(["target/", "dist/", "problems/*/submissions/", "judge/tests/fixtures/"]),
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["judge/tests/**", "judge/engine/src/frameworks/node/*"], languageOptions: { globals: globals.node } },
]);
