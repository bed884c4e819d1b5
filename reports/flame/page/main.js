// The page: its address gives a view, the view gives answers, and each part shows its share of them.
import { readView, writeView } from "./address.js";
import { createAnswerer } from "./answers.js";
import { darkScheme } from "./colors.js";
import { connectControls, showControls } from "./controls.js";
import { element, find } from "./dom.js";
import { Graph } from "./graph.js";
import { fillHeading, showHeading } from "./heading.js";
import { createPanels } from "./panels.js";
import { loadProfile } from "./profile.js";
import { Timeline } from "./timeline.js";
/** @import { Navigate } from "./address.js" */
/** @import { Data } from "./unpack.js" */

/** Lets the browser paint, and take what was typed meanwhile. */
function breathe() {
	return new Promise((done) => (document.hidden ? setTimeout(done) : requestAnimationFrame(() => setTimeout(done))));
}

async function start() {
	/** @type {Data} */
	const data = JSON.parse(find("#data", HTMLScriptElement).text);
	fillHeading(data);

	const profile = await loadProfile(data);
	const answer = createAnswerer(profile);
	let latest = 0;

	/** @type {Navigate} */
	function navigate(change) {
		writeView(change);
		render();
	}

	const first = await answer(readView());
	const graph = new Graph(first, navigate);
	const timeline = profile.hasTimes ? new Timeline(first, navigate) : null;
	const showPanels = createPanels(navigate);

	/** A newer view takes over wherever this one waits. */
	async function render() {
		const turn = ++latest;

		document.body.ariaBusy = "true";
		const answers = await answer(readView());
		if (turn !== latest) return;
		showControls(answers);
		showHeading(answers);
		timeline?.show(answers);
		graph.show(answers);
		await breathe();
		performance.mark("graph");
		if (turn !== latest) return;
		showPanels(answers);
		document.body.ariaBusy = "false";
	}

	connectControls(graph, navigate);
	addEventListener("popstate", render);
	darkScheme.addEventListener("change", render);
	await render();
}

start().catch((error) => {
	element("#omissions").textContent = `This page cannot be shown: ${error}`;
	throw error;
});
