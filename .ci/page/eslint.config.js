import js from "@eslint/js";

// TypeScript knows the globals of browsers and of Node, and reports undefined names.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
