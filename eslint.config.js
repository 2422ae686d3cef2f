import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/static/"] },
  js.configs.recommended,
  {
    files: ["**/*.{js,jsx}"],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    // ESLint does not see that JSX uses a component; TypeScript does, and reports unused ones.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z][a-z]" }] },
  },
];
