import js from "@eslint/js";
import globals from "globals";

export default [
	js.configs.recommended,
	{ rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
	{ files: ["tests/**"], languageOptions: { globals: globals.node } },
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
