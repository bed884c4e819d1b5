// node drive.js PAGE [dark] <STEPS: uses a flame page as a person would, and prints what it shows.
// A step is a line: a verb from the table below, and its argument.
import { readFileSync } from "node:fs";
import { withPage } from "./browser.js";

const ROW_HEIGHT = 20;
const [path, scheme] = process.argv.slice(2);

await withPage(path, { colorScheme: scheme === "dark" ? "dark" : "light", deviceScaleFactor: 2 }, async (page, requests) => {
	const canvas = page.locator("#canvas");
	const painted = () => page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");

	/** @param {string} place "PERCENT ROW": across the graph, and rows from its top. */
	function positionOf(place) {
		const [percent, row] = place.split(" ").map(Number);
		return { x: percent * 10, y: (row + 0.1) * ROW_HEIGHT };
	}

	/** @param {string} place */
	async function printHue(place) {
		const [red, green, blue] = await canvas.evaluate((/** @type {HTMLCanvasElement} */ element, { x, y }) => {
			const scale = element.width / element.clientWidth;
			return [...(element.getContext("2d")?.getImageData(x * scale, y * scale, 1, 1).data ?? [])];
		}, positionOf(place));
		const radians = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
		const names = ["red", "orange", "yellow", "green", "green", "green", "blue", "blue", "blue", "purple", "pink", "pink"];
		const name = red === green && green === blue ? "grey" : names[(Math.round((6 * radians) / Math.PI) + 12) % 12];
		console.log(`${Math.max(red, green, blue) + Math.min(red, green, blue) > 255 ? "light" : "dark"} ${name}`);
	}

	/** @type {Record<string, (argument: string) => unknown>} */
	const verbs = {
		point: (place) => canvas.hover({ position: positionOf(place) }),
		click: (place) => canvas.click({ position: positionOf(place) }),
		toggle: (selector) => page.click(selector),
		press: async (keys) => {
			for (const key of keys.split(" ")) await page.keyboard.press(key);
		},
		type: (text) => page.keyboard.type(text),
		search: (text) => page.fill("#search", text),
		pick: (index) => page.selectOption("#group", { index: Number(index) }),
		print: async (selector) => console.log((await page.innerText(selector)).replace(/\s+/g, " ").trim()),
		count: async (selector) => console.log(await page.locator(selector).count()),
		hue: printHue,
		density: async () =>
			console.log(await canvas.evaluate((/** @type {HTMLCanvasElement} */ it) => it.width / it.clientWidth)),
		requests: () => console.log(requests.length),
	};

	for (const step of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
		const [verb, ...words] = step.split(" ");
		await painted();
		await verbs[verb](words.join(" "));
	}
});
