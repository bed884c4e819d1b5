import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * Opens a local file in  $CHROMIUM. A script error or a dialog fails the run.
 *
 * @param {string} path
 * @param {import("playwright-core").BrowserContextOptions & {needsWebGl?: boolean}} options
 * @param {(page: import("playwright-core").Page, requests: string[]) => Promise<void>} use
 */
export async function withPage(path, { needsWebGl, ...options }, use) {
	const browser = await chromium.launch({
		executablePath: process.env.CHROMIUM,
		args: [needsWebGl ? "--enable-unsafe-swiftshader" : "--disable-gpu"],
	});
	/** @type {string[]} */
	const requests = [];
	/** @type {string[]} */
	const faults = [];

	try {
		const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, offline: true, ...options });
		page.setDefaultTimeout(60_000);
		page.on("request", (request) => request.url().startsWith("blob:") || requests.push(request.url()));
		page.on("pageerror", (error) => {
			console.error(error);
			faults.push(error.message);
			return page.close();
		});
		page.on("dialog", (dialog) => {
			faults.push(`dialog: ${dialog.message()}`);
			return dialog.dismiss();
		});
		await page.goto(pathToFileURL(path).href);
		await use(page, requests);
	} finally {
		await browser.close();
	}
	if (faults.length) throw new Error(faults.join("\n"));
}

/** Waits until a flame page shows all that its address asks for. @param {import("playwright-core").Page} page */
export async function settle(page) {
	await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
	await page.waitForSelector("body[aria-busy=false]", { state: "attached" });
}
