// node firefox.js PAGE PATTERN: searches a flame page in $FIREFOX, reloads it, and prints what it shows.
// Playwright drives only a Firefox of its own make, so this uses Puppeteer.
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const [path, pattern] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 120_000 });

try {
	const page = await browser.newPage();
	/** @param {string} selector */
	const print = async (selector) => {
		await page.waitForSelector(`body[aria-busy=false] ${selector}`);
		console.log(await page.$eval(selector, (it) => /** @type {HTMLElement} */ (it).innerText.replace(/\s+/g, " ").trim()));
	};

	page.setDefaultTimeout(60_000);
	page.on("pageerror", (error) => console.log(error));
	await page.goto(pathToFileURL(path).href);
	await print("#whole");
	await page.type("#search", pattern);
	await print("#matched");
	await page.reload();
	await print("#paths tbody");
	// How opaque the root is drawn, which a search dims.
	console.log(await page.$eval("canvas#canvas", (it) => it.getContext("2d")?.getImageData(100, it.height - 18, 1, 1).data[3]));
} finally {
	await browser.close();
}
