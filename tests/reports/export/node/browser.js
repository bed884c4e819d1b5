import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/**
 * Opens a local file in $CHROMIUM. A script error or a dialog fails the run.
 *
 * @param {string} path
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: import("playwright-core").Page, requests: string[]) => Promise<void>} use
 */
export async function withPage(path, options, use) {
	const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--enable-unsafe-swiftshader"] });
	/** @type {string[]} */
	const requests = [];
	/** @type {string[]} */
	const faults = [];

	try {
		const page = await browser.newPage({ viewport: { width: 1040, height: 900 }, offline: true, ...options });
		page.setDefaultTimeout(60_000);
		page.on("request", (request) => requests.push(request.url()));
		page.on("pageerror", (error) => faults.push(error.message));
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
