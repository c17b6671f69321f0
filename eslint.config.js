import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "fuzz", ".tools", "pkg/wasm"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
