// Buttons, boxes and keys. They only change the address, and are set from it in turn.
import { element, find, make } from "./dom.js";
import { rankGroups } from "./timeline.js";
import { formatShare, formatTime } from "./words.js";
/** @import { Navigate } from "./address.js" */
/** @import { Answers } from "./answers.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Profile } from "./profile.js" */

const COPIED_MS = 1500;
const NO_ZOOM = { zoom: "", leaves: "", chosen: "" };

/** Each has buttons, whose values are those of the view's key of this name. */
const SWITCHES = /** @type {const} */ (["only", "widths", "compare"]);

/** @param {Profile} profile */
function fillControls(profile) {
	const { data, groups, hasWaits, isWait } = profile;
	const { weights, order } = rankGroups(profile);
	const whole = weights.reduce((sum, weight) => sum + weight, 0);
	const picker = find("#group", HTMLSelectElement);

	picker.add(new Option(`All ${data.grouping}${data.grouping === "process" ? "es" : "s"}`, ""));
	for (const group of order) {
		const { name } = groups.all[group];
		if (name) picker.add(new Option(`${name} (${formatShare(weights[group], whole)}${data.isComparison ? " after" : ""})`, name));
	}
	picker.hidden = groups.all.length < 2;
	element("#only").hidden = !hasWaits || !isWait.includes(0);
	element("#widths").hidden = element("#compare").hidden = !data.isComparison;
	element("#sets").append(...data.sets.map((value) => make("option", { value })));
	document.body.classList.toggle("comparison", data.isComparison);
}

async function copyCommand() {
	const button = element("#copy");

	getSelection()?.selectAllChildren(element("#command"));
	// Only a secure context has a clipboard. Elsewhere the command is left selected.
	await navigator.clipboard?.writeText(element("#command").textContent ?? "").then(
		() => (button.textContent = "Copied"),
		() => {},
	);
	setTimeout(() => (button.textContent = "Copy"), COPIED_MS);
}

/** @param {Graph} graph @param {Navigate} navigate */
function listenToControls(graph, navigate) {
	const search = find("#search", HTMLInputElement);
	const picker = find("#group", HTMLSelectElement);

	picker.onchange = () => navigate({ thread: picker.value });
	search.oninput = () => navigate({ search: search.value, chosen: "" });
	element("#inverted").onclick = () => navigate({ inverted: graph.answers.view.inverted ? "" : "1" });
	element("#reset").onclick = () => navigate(NO_ZOOM);
	element("#unchoose").onclick = () => navigate(graph.answers.chosen ? { chosen: "" } : { search: "" });
	element("#copy").onclick = copyCommand;
	element("#whole-time").onclick = () => navigate({ from: "", to: "", axis: "" });
	element("#enlarge").onclick = () => {
		const { window } = graph.answers.narrowing;
		if (window) navigate({ axis: `${formatTime(window.from)}-${formatTime(window.to)}` });
	};
	for (const end of ["from", "to"]) {
		const input = find(`#${end}`, HTMLInputElement);
		input.onchange = () => navigate({ [end]: input.value.trim() });
	}
	for (const [id, key] of [...SWITCHES.map((name) => [name, name]), ["questions", "ask"]])
		for (const button of element(`#${id}`).querySelectorAll("button")) button.onclick = () => navigate({ [key]: button.value });
}

/** @param {Graph} graph @param {Navigate} navigate */
function listenToKeys(graph, navigate) {
	const search = find("#search", HTMLInputElement);
	const focusGraph = () => element("#scroller").focus({ preventScroll: true });
	/** @type {Record<string, () => void>} */
	const keys = {
		ArrowUp: () => graph.move("up"),
		ArrowDown: () => graph.move("down"),
		ArrowLeft: () => graph.move("left"),
		ArrowRight: () => graph.move("right"),
		Enter: () => graph.zoomTo(graph.current),
		Escape: () => navigate(NO_ZOOM),
		"/": () => search.select(),
		n: () => graph.goToNextMatch(),
		i: () => element("#inverted").click(),
	};
	let usesPointer = false;

	// A control that was worked with the pointer hands the keys back to the graph.
	addEventListener("pointerdown", () => (usesPointer = true));
	addEventListener("change", ({ target }) => usesPointer && target instanceof HTMLSelectElement && focusGraph());
	addEventListener("click", ({ target }) => usesPointer && target instanceof Element && target.closest("button, summary") && focusGraph());
	addEventListener("keydown", (event) => {
		const { key, target } = event;
		const isForControl =
			(target instanceof HTMLSelectElement && key.startsWith("Arrow")) ||
			(key === "Enter" && target instanceof Element && target.matches("button, summary, select"));

		usesPointer = false;
		if (event.ctrlKey || event.metaKey || event.altKey || isForControl) return;
		if (target instanceof HTMLInputElement) {
			if (key !== "Escape" && key !== "Enter") return;
			focusGraph();
			if (target === search && key === "Escape") navigate({ search: "" });
			else if (target === search) graph.goToNextMatch();
		} else if (Object.hasOwn(keys, key)) {
			event.preventDefault();
			keys[key]();
		}
	});
}

/** @param {Graph} graph @param {Navigate} navigate */
export function connectControls(graph, navigate) {
	fillControls(graph.answers.selected.profile);
	listenToControls(graph, navigate);
	listenToKeys(graph, navigate);
}

/** @param {Answers} answers */
export function showControls({ view, narrowing, drawsBase }) {
	const search = find("#search", HTMLInputElement);
	const values = { only: narrowing.only, widths: drawsBase ? "before" : "after", compare: view.compare };

	if (search.value !== view.search) search.value = view.search;
	find("#group", HTMLSelectElement).value = narrowing.group?.name ?? "";
	element("#inverted").ariaPressed = String(Boolean(view.inverted));
	find("#reset", HTMLButtonElement).disabled = !view.zoom && !view.leaves;
	find("#enlarge", HTMLButtonElement).disabled = !narrowing.window;
	find("#whole-time", HTMLButtonElement).disabled = !narrowing.window && !view.axis;
	for (const name of SWITCHES)
		for (const button of element(`#${name}`).querySelectorAll("button")) button.ariaPressed = String(button.value === values[name]);
}
