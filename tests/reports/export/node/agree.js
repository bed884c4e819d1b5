// Runs the command that a flame page suggests, and holds the page's exact figures against its JSON.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {Record<string, string | number>} Row Its name, and its figures by their class.
 * @typedef {{weight: number, samples: number, waiting?: number}} Cost
 * @typedef {{before: number, after: number, status: string, significant: boolean, percent_interval: (number | null)[]}} Change
 */

/** @param {Page} page @param {string} selector @returns {Promise<Row[]>} */
function readRows(page, selector) {
	return page.locator(selector).evaluateAll((rows) =>
		rows.map((row) => ({
			name: row.querySelector("button")?.value ?? "",
			status: row.querySelector(".status")?.textContent ?? "",
			...Object.fromEntries([...row.querySelectorAll("data")].map((data) => [data.className, Number(data.value)])),
		})),
	);
}

/** Scrolling makes the rest of a table's rows. @param {Page} page @param {string} id */
async function readTable(page, id) {
	await page.locator(id).evaluate((scroller) => {
		for (let height = 0; height < scroller.scrollHeight; scroller.dispatchEvent(new Event("scroll")))
			scroller.scrollTop = height = scroller.scrollHeight;
	});
	return readRows(page, `${id} tbody tr`);
}

/** In any order. @param {(string | number)[][]} shown @param {(string | number)[][]} printed */
function assertSameRows(shown, printed) {
	assert.deepEqual(shown.map(String).sort(), printed.map(String).sort());
}

/** @param {Row} shown @param {Cost} cost */
function assertCost(shown, { weight, samples, waiting }) {
	assert.deepEqual([shown.weight, shown.samples ?? shown.weight], [weight, samples]);
	if (typeof waiting === "number") assert.equal(shown.waiting, waiting);
}

/** @param {Row | undefined} shown @param {Change} change @param {string} name */
function assertChange(shown, change, name) {
	const [low, high] = change.percent_interval;
	const message = `${name}: ${JSON.stringify(shown)} against ${JSON.stringify(change)}`;
	const isTested = !String(shown?.status).endsWith("untested");
	const bounds = change.before && isTested ? { low, high } : {};

	assert.ok(shown, message);
	for (const [key, value] of Object.entries({ before: change.before, after: change.after, ...bounds }))
		if (value === null) assert.equal(shown[key], Infinity, message);
		else assert.ok(Math.abs(Number(shown[key]) - value) <= 1e-4 * Math.max(1, Math.abs(value)), message);
	if (shown.status) assert.equal(shown.status === change.status, change.significant, message);
}

/** Throws if they differ. Returns how many rows were alike. @param {Page} page */
export async function checkAgreement(page) {
	const command = `${await page.textContent("#command")} --format json -q`.replace(/^perfsift/, '"$PERFSIFT"');
	const json = JSON.parse(execFileSync("sh", ["-c", command], { encoding: "utf8", maxBuffer: Infinity }));
	/** @type {(Cost & Change & {name: string, path?: string[], self: Cost & Change, total: Cost & Change})[]} */
	const printed = json.rows;
	const hasSubject = await page.isVisible("#subject");
	const shown = await readTable(page, hasSubject ? "#paths" : "#functions");
	const [whole] = await readRows(page, "#whole");
	const [matched] = await readRows(page, "#subject-cost");

	assert.equal(shown.length, printed.length);
	if (json.command === "diff") {
		const measure = (await page.getAttribute("#compare [aria-pressed=true]", "value")) === "total" ? "total" : "self";
		const byName = new Map(shown.map((row) => [row.name, row]));

		assertChange(hasSubject ? matched : whole, json.overall, "overall");
		for (const row of printed) {
			const name = row.path?.[0] ?? row.name;
			assertChange(byName.get(name), hasSubject ? row : row[measure], name);
		}
		return printed.length;
	}
	assertCost(whole, json.total);
	if (json.command === "top") {
		assertSameRows(
			shown.map(({ name, self, total }) => [name, self, total]),
			printed.map(({ name, self, total }) => [name, self.weight, total.weight]),
		);
		return printed.length;
	}
	if (json.command !== "owners") assertCost(matched, json.matched);
	assertSameRows(
		shown.map(({ name, weight }) => [name, weight]),
		printed.map(({ path, weight }) => [String(path), weight]),
	);
	return printed.length;
}
