import js from "@eslint/js";
import globals from "globals";

export default [
	js.configs.recommended,
	{ rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
	// The tests also hand functions to the browser.
	{ files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
	{
		files: ["reports/**"],
		languageOptions: { globals: globals.browser },
		rules: {
			// Names must stay text.
			"no-eval": "error",
			"no-restricted-properties": [
				"error",
				{ property: "innerHTML" },
				{ property: "outerHTML" },
				{ property: "insertAdjacentHTML" },
			],
		},
	},
];
