// node measure.js PAGE PATTERN...: for bench/page. Prints a line for showing the graph and one for each
// search, with the seconds that passed and the CPU seconds of the page's process.
import { settle, withPage } from "./browser.js";

const [path, ...patterns] = process.argv.slice(2);

await withPage(path, {}, async (page) => {
	const session = await page.context().newCDPSession(page);
	let used = 0;
	/** @param {number} seconds */
	const print = async (seconds) => {
		const { metrics } = await session.send("Performance.getMetrics");
		const total = metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN;

		console.log(seconds, total - used);
		used = total;
	};

	await session.send("Performance.enable");
	await settle(page);
	await print(await page.evaluate(() => performance.getEntriesByName("graph")[0].startTime / 1000));
	for (const pattern of patterns) {
		const seconds = await page.locator("#search").evaluate(async (/** @type {HTMLInputElement} */ search, text) => {
			const start = performance.now();

			search.value = text;
			search.dispatchEvent(new Event("input"));
			while (document.body.ariaBusy === "true") await new Promise(requestAnimationFrame);
			await new Promise((painted) => setTimeout(painted));
			return (performance.now() - start) / 1000;
		}, pattern);
		await print(seconds);
		if (!(await page.evaluate(() => document.querySelector("#paths tbody") !== null))) throw new Error(`${pattern} matches nothing`);
	}
});
