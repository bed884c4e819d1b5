// node measure.js PAGE PATTERN...: for bench/page. Prints the seconds until the graph is painted, and then those of each search.
import { settle, withPage } from "./browser.js";

const [path, ...patterns] = process.argv.slice(2);

await withPage(path, {}, async (page) => {
	await settle(page);
	console.log(await page.evaluate(() => performance.getEntriesByName("graph")[0].startTime / 1000));
	for (const pattern of patterns) {
		const seconds = await page.locator("#search").evaluate(async (/** @type {HTMLInputElement} */ search, text) => {
			const start = performance.now();

			search.value = text;
			search.dispatchEvent(new Event("input"));
			while (document.body.ariaBusy === "true") await new Promise(requestAnimationFrame);
			await new Promise((painted) => setTimeout(painted));
			return (performance.now() - start) / 1000;
		}, pattern);
		if (!(await page.isVisible("#paths tbody"))) throw new Error(`${pattern} matches nothing`);
		console.log(seconds);
	}
});
