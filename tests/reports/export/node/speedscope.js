// node speedscope.js FILE: checks it against speedscope's schema and opens it in the app.
// Prints the first profile's title, then each function's total and self cost, as the app shows them.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Ajv } from "ajv";
import { withPage } from "./browser.js";

const app = fileURLToPath(new URL("node_modules/speedscope/dist/release", import.meta.url));
const path = process.argv[2];
/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

const validate = new Ajv({ strict: false }).compile(readJson(`${app}/file-format-schema.json`));
if (!validate(readJson(path))) throw new Error(JSON.stringify(validate.errors));

await withPage(`${app}/index.html`, { needsWebGl: true }, async (page) => {
	await page.setInputFiles("#file", path);
	await page.getByText("Sandwich").click();
	const rows = page.locator("tr:visible", { hasText: "%" });
	await rows.first().waitFor();
	console.log(await page.title());
	for (const row of await rows.allInnerTexts()) console.log(row.replace(/\s+/g, " ").trim());
});
