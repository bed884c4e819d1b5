// node drive.js PAGE [dark] <STEPS: uses a flame page as a person would, and prints what it shows.
// A step is a line: a verb from the table below, and its argument.
import { readFileSync } from "node:fs";
import { checkAgreement } from "./agree.js";
import { settle, withPage } from "./browser.js";

const ROW_HEIGHT = 20;
const [path, scheme] = process.argv.slice(2);

await withPage(path, { colorScheme: scheme === "dark" ? "dark" : "light", deviceScaleFactor: 2 }, async (page, requests) => {
	const canvas = page.locator("#canvas");

	/** @param {string} place "PERCENT ROW": across the graph, and rows from its root's edge. */
	async function positionOf(place) {
		const [percent, row] = place.split(" ").map(Number);
		const { width, height } = await canvas.evaluate((it) => it.getBoundingClientRect().toJSON());
		const isInverted = (await page.getAttribute("#inverted", "aria-pressed")) === "true";
		return { x: (percent * width) / 100, y: (isInverted ? row * ROW_HEIGHT : height - (row + 1) * ROW_HEIGHT) + 2 };
	}

	/** @param {string} span "FROM TO", in percent of the time axis. */
	async function drag(span) {
		const { x, y, width } = await page.locator("#activity").evaluate((it) => it.getBoundingClientRect().toJSON());
		const [from, to] = span.split(" ").map((percent) => x + (Number(percent) * width) / 100);
		await page.mouse.move(from, y + 5);
		await page.mouse.down();
		await page.mouse.move(to, y + 5, { steps: 2 });
		await page.mouse.up();
	}

	/** @param {string} place */
	async function printHue(place) {
		const [red, green, blue] = await canvas.evaluate((/** @type {HTMLCanvasElement} */ element, { x, y }) => {
			const scale = element.width / element.clientWidth;
			return [...(element.getContext("2d")?.getImageData(x * scale, y * scale, 1, 1).data ?? [])];
		}, await positionOf(place));
		const radians = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
		const names = ["red", "orange", "yellow", "green", "green", "green", "teal", "blue", "blue", "purple", "pink", "pink"];
		const name = Math.max(red, green, blue) - Math.min(red, green, blue) < 8 ? "grey" : names[(Math.round((6 * radians) / Math.PI) + 12) % 12];
		console.log(`${Math.max(red, green, blue) + Math.min(red, green, blue) > 255 ? "light" : "dark"} ${name}`);
	}

	/** @type {Record<string, (argument: string) => unknown>} */
	const verbs = {
		point: async (place) => canvas.hover({ position: await positionOf(place) }),
		click: async (place) => canvas.click({ position: await positionOf(place) }),
		toggle: (selector) => page.click(selector),
		press: async (keys) => {
			for (const key of keys.split(" ")) await page.keyboard.press(key).then(() => settle(page));
		},
		type: (text) => page.keyboard.type(text),
		search: (text) => page.fill("#search", text),
		drag,
		window: (ends) => page.evaluate(([from, to]) => (location.hash += `&from=${from}&to=${to}`), ends.split(" ")),
		reload: () => page.reload(),
		back: () => page.goBack(),
		forward: () => page.goForward(),
		agree: async () => console.log(`${(await page.textContent("#command"))?.split(" ")[1]}: ${await checkAgreement(page)}`),
		names: async (table) => console.log((await page.locator(`${table} tbody button`).allInnerTexts()).join(" ")),
		value: async (selector) => console.log(await page.inputValue(selector)),
		size: (size) => page.setViewportSize({ width: Number(size.split(" ")[0]), height: Number(size.split(" ")[1]) }),
		overflow: async () => console.log(await page.evaluate("document.documentElement.scrollWidth - innerWidth")),
		picture: (file) => page.screenshot({ path: file, scale: "css" }),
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
		await settle(page);
		await verbs[verb](words.join(" "));
	}
});
