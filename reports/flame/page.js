// The flame page. Names come from recordings, so they only ever become text nodes or canvas text.

/**
 * What html.c writes. "Weights" are one number, or two in a differential graph: now, and before.
 *
 * @typedef {object} PackedTree
 * @property {number[]} boxes In preorder: name, depth, samples, weights, pruned children's weights.
 * @property {number} widestPruned As shown; 0 for a whole tree.
 *
 * @typedef {object} View
 * @property {number} [group] The name of its thread or process. The last view has none, and is of all.
 * @property {PackedTree} upright
 * @property {PackedTree} inverted
 * @property {Census} [census] Only if the upright tree is pruned.
 *
 * @typedef {object} Census
 * @property {number[]} totals A name, then the weights of all stacks that hold it, pruned or not.
 * @property {number[]} unlisted The summed totals of the names that there was no room for.
 * @property {number[][]} poll Randomly chosen stacks: the weight that each stands for, then its names.
 *
 * @typedef {object} Data
 * @property {string} heading
 * @property {{message: string}[]} warnings
 * @property {string} unit
 * @property {number} scale
 * @property {number} beforeScale
 * @property {string | null} groupTitle
 * @property {number} groupCount
 * @property {{title: string, hue: number, saturation: number}[]} kinds
 * @property {View[]} views
 * @property {[text: string, binary: string, kind: number][]} names
 */

/**
 * @typedef {object} Box
 * @property {number} name
 * @property {number} depth
 * @property {number} samples
 * @property {number[]} weight By side, as are the next two.
 * @property {number[]} pruned
 * @property {number[]} start
 * @property {Box | null} parent
 * @property {Box[]} children
 *
 * @typedef {{root: Box, boxes: Box[], rows: number, largestChange: number, widestPruned: number}} Tree
 */

const ROW_HEIGHT = 20;
const PADDING = 4;
const THINNEST_BOX = 0.2;
const CLOSE_BOUNDS = 0.02; // of the whole: an estimate would be no better
const VIVID_CHANGE = 0.2; // of the whole: less never gets the full colour, so noise stays pale
const NOW = 0;
const BEFORE = 1;
const HUES = { slower: 4, faster: 214, match: 325 };

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
function find(selector, type) {
	const element = document.querySelector(selector);
	if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
	return element;
}

/** @param {string} tag @param {(Node | string)[]} children */
function make(tag, ...children) {
	const element = document.createElement(tag);
	element.append(...children);
	return element;
}

/** @param {string} selector @param {string} text */
function setText(selector, text) {
	find(selector, HTMLElement).textContent = text;
}

/** @type {Data} */
const data = JSON.parse(find("#data", HTMLScriptElement).text);
const isDifferential = data.beforeScale > 0;
const sides = isDifferential ? 2 : 1;
const scales = [data.scale, data.beforeScale];
const wholeView = data.views[data.views.length - 1];
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

const scroller = find("#scroller", HTMLElement);
const canvas = find("#canvas", HTMLCanvasElement);
const tooltip = find("#tooltip", HTMLElement);
const picker = find("#group", HTMLSelectElement);
const inverted = find("#inverted", HTMLInputElement);
const widthsFromBefore = find("#before", HTMLInputElement);
const search = find("#search", HTMLInputElement);
const reset = find("#reset", HTMLButtonElement);

// Trees

/** @type {Map<PackedTree, Tree>} */
const unpacked = new Map();

/** @param {Box} box */
function changeOf(box) {
	return isDifferential ? box.weight[NOW] * scales[NOW] - box.weight[BEFORE] * scales[BEFORE] : 0;
}

/** @param {PackedTree} packed @returns {Tree} */
function unpack({ boxes: numbers, widestPruned }) {
	/** @type {Box[]} */
	const boxes = [];
	/** @type {Box[]} */
	const latest = [];
	let largestChange = 0;

	for (let at = 0; at < numbers.length; at += 3 + 2 * sides) {
		const depth = numbers[at + 1];
		const parent = depth ? latest[depth - 1] : null;
		const elder = parent?.children.at(-1);
		const box = {
			name: numbers[at],
			depth,
			samples: numbers[at + 2],
			weight: numbers.slice(at + 3, at + 3 + sides),
			pruned: numbers.slice(at + 3 + sides, at + 3 + 2 * sides),
			start: elder?.weight.map((weight, i) => elder.start[i] + weight) ?? parent?.start ?? [0, 0],
			parent,
			children: [],
		};
		parent?.children.push(box);
		boxes.push(box);
		latest[depth] = box;
		largestChange = Math.max(largestChange, Math.abs(changeOf(box)));
	}
	largestChange = Math.max(largestChange, VIVID_CHANGE * boxes[0].weight[NOW] * scales[NOW]);
	return { root: boxes[0], boxes, rows: latest.length, largestChange, widestPruned };
}

/** @param {PackedTree} packed */
function treeOf(packed) {
	const known = unpacked.get(packed) ?? unpack(packed);
	unpacked.set(packed, known);
	return known;
}

// What is being looked at

let view = wholeView;
let side = NOW;
let tree = treeOf(view.upright);
let zoomed = tree.root;
/** @type {Box | null} Under the pointer, or reached with the keys. */
let current = null;
/** @type {boolean[] | null} By name, during a search. */
let matches = null;

// Words

/** @param {number} value @param {number} decimals */
function formatNumber(value, decimals) {
	return value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** @param {number} cost Already scaled. */
function formatCost(cost) {
	if (data.unit !== "ns") return `${formatNumber(cost, Number.isInteger(cost) ? 0 : 2)} ${data.unit}`;
	if (cost >= 1e10) return `${formatNumber(cost / 1e9, 2)} s`;
	if (cost >= 1e5 || cost === 0) return `${formatNumber(cost / 1e6, 2)} ms`;
	return cost >= 1e3 ? `${formatNumber(cost / 1e3, 2)} µs` : `${formatNumber(cost, 0)} ns`;
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
	const percent = whole > 0 ? (100 * part) / whole : 0;
	return percent > 0 && percent < 0.005 ? "<0.01%" : `${formatNumber(percent, 2)}%`;
}

/** @param {Box} box */
function nameOf(box) {
	const name = box.parent ? box.name : view.group;
	return name === undefined ? "all" : data.names[name][0];
}

/** @param {number} weight */
function costAndShare(weight, ofSide = side) {
	return [formatCost(weight * scales[ofSide]), formatShare(weight, tree.root.weight[ofSide])];
}

/** @param {Box} box @returns {string[][]} */
function comparisonOf(box) {
	const change = changeOf(box);
	const sign = change < 0 ? "−" : "+";
	const before = box.weight[BEFORE] * scales[BEFORE];
	return [
		["Before", ...costAndShare(box.weight[BEFORE], BEFORE)],
		["After", ...costAndShare(box.weight[NOW], NOW)],
		["Change", sign + formatCost(Math.abs(change)), before ? sign + formatShare(Math.abs(change), before) : "new"],
	];
}

/** @param {Box} box @returns {string[][]} A title and its figures, for each row of a tooltip. */
function factsOf(box) {
	const facts = isDifferential ? comparisonOf(box) : [["Total", ...costAndShare(box.weight[side])]];
	const inChildren = box.children.reduce((sum, child) => sum + child.weight[side], box.pruned[side]);

	if (!inverted.checked) facts.push(["Self", ...costAndShare(Math.max(0, box.weight[side] - inChildren))]);
	if (box.pruned[side])
		facts.push([inverted.checked ? "Pruned callers" : "Pruned callees", ...costAndShare(box.pruned[side])]);
	if (box.depth > zoomed.depth && zoomed.parent)
		facts.push(["Of the zoom", "", formatShare(box.weight[side], zoomed.weight[side])]);
	if (box.samples && !isDifferential) facts.push(["Samples", formatNumber(box.samples, 0)]);
	return facts;
}

// Search

/** @param {string} query @returns {(text: string) => boolean} Capitals count only if it has one. */
function compile(query) {
	const ignoresCase = query === query.toLowerCase();
	if (query.startsWith("re:")) {
		const regex = new RegExp(query.slice("re:".length), ignoresCase ? "i" : "");
		return (text) => regex.test(text);
	}
	return (text) => (ignoresCase ? text.toLowerCase() : text).includes(query);
}

/** The weight under outermost matches, and that plus all that pruning could hide. @param {Tree} searched */
function boundsFromTree(searched) {
	let found = 0;
	let unseen = 0;
	let matchDepth = Infinity;

	for (const box of searched.boxes) {
		if (box.depth > matchDepth) continue;
		matchDepth = matches?.[box.name] ? box.depth : Infinity;
		if (matchDepth === box.depth) found += box.weight[side];
		else unseen += box.pruned[side];
	}
	return { least: found, most: found + unseen };
}

/** Several names can share a sample, so their totals only bound the answer. @param {Census} census */
function boundsFromTotals({ totals, unlisted }) {
	const bounds = { least: 0, most: unlisted[side] };

	for (let at = 0; at < totals.length; at += 1 + sides) {
		const weight = matches?.[totals[at]] ? totals[at + 1 + side] : 0;
		bounds.least = Math.max(bounds.least, weight);
		bounds.most += weight;
	}
	return bounds;
}

/** The matched fraction, or NaN without a poll. */
function estimateFromPoll() {
	let matched = 0;
	let whole = 0;

	for (const [weight, ...names] of (side === NOW && view.census?.poll) || []) {
		if (names.some((name) => matches?.[name])) matched += weight;
		whole += weight;
	}
	return matched / whole;
}

function describeMatches() {
	const bounds = [boundsFromTree(treeOf(view.upright))];
	if (view.census) bounds.push(boundsFromTree(treeOf(view.inverted)), boundsFromTotals(view.census));
	const least = Math.max(...bounds.map((bound) => bound.least));
	const most = Math.min(...bounds.map((bound) => bound.most));
	const [cost, share] = costAndShare(least);
	const [, largestShare] = costAndShare(most);

	if (!most) return "No match";
	if (share === largestShare) return `Matched ${share} (${cost})`;

	const whole = tree.root.weight[side];
	const estimate = Math.min(Math.max(estimateFromPoll() * whole, least), most);
	const range = `${share} to ${largestShare}`;
	if (Number.isNaN(estimate) || most - least < CLOSE_BOUNDS * whole) return `Matched ${range}`;
	return `Matched about ${formatNumber((100 * estimate) / whole, 0)}% (surely ${range})`;
}

function runSearch() {
	matches = null;
	try {
		const test = compile(search.value);
		if (search.value) matches = data.names.map(([text]) => test(text));
		setText("#matched", matches ? describeMatches() : "");
	} catch (error) {
		if (!(error instanceof SyntaxError)) throw error;
		setText("#matched", "Not a regular expression");
	}
	draw();
}

// Drawing

/** @param {number} hue @param {number} saturation @param {number} strength From 0, pale, to 1. */
function shade(hue, saturation, strength) {
	return darkScheme.matches
		? `hsl(${hue} ${0.85 * saturation}% ${20 + 22 * strength}%)`
		: `hsl(${hue} ${saturation}% ${92 - 28 * strength}%)`;
}

/** From 0 to 1, so that neighbours of one kind differ. @param {string} text */
function scatter(text) {
	let hash = 0;
	for (let i = 0; i < Math.min(text.length, 60); i++) hash = (hash * 31 + text.charCodeAt(i)) % 1009;
	return hash / 1009;
}

/** @param {Box} box */
function colorOf(box) {
	if (matches?.[box.name]) return shade(HUES.match, 95, 0.9);
	if (isDifferential) {
		const change = changeOf(box);
		const strength = change ? Math.sqrt(Math.abs(change) / tree.largestChange) : 0;
		return shade(change > 0 ? HUES.slower : HUES.faster, 85 * Math.sqrt(strength), strength);
	}
	if (!box.parent) return shade(0, 0, 0.3);
	const [text, , kind] = data.names[box.name];
	return shade(data.kinds[kind].hue, data.kinds[kind].saturation, 0.5 + 0.42 * scatter(text));
}

/** Flames rise from the root; an inverted graph hangs from its leaves. It is its own inverse. @param {number} depth */
function rowOf(depth) {
	return inverted.checked ? depth : tree.rows - 1 - depth;
}

/** Where on the canvas it is, if it is in the zoom or leads to it. @param {Box} box @param {number} fullWidth */
function placeOf(box, fullWidth) {
	const pixelsPerWeight = fullWidth / zoomed.weight[side];
	const fillsRow = box.depth <= zoomed.depth;
	return {
		x: fillsRow ? 0 : (box.start[side] - zoomed.start[side]) * pixelsPerWeight,
		width: fillsRow ? fullWidth : box.weight[side] * pixelsPerWeight,
	};
}

/** @param {Box} box */
function ancestorsOf(box) {
	const ancestors = [];
	for (let above = box.parent; above; above = above.parent) ancestors.push(above);
	return ancestors;
}

/** All that the zoom shows, and is wide enough to see. @param {number} fullWidth */
function visibleBoxes(fullWidth) {
	const boxes = [zoomed];
	for (const box of boxes)
		for (const child of box.children) if (placeOf(child, fullWidth).width >= THINNEST_BOX) boxes.push(child);
	return boxes.concat(ancestorsOf(zoomed));
}

/** Parameters are the first thing to go. @param {string} name @param {number} columns */
function fitName(name, columns) {
	const brief = name.length > columns ? name.replace(/(?<=[\w>])\([^()]*\)( const)?$/, "") : name;
	return brief.length > columns ? `${brief.slice(0, columns - 1)}…` : brief;
}

function paint() {
	const context = canvas.getContext("2d");
	if (!context) return;
	const { clientWidth, clientHeight, scrollTop } = scroller;
	const style = getComputedStyle(document.body);
	const ink = style.color;
	/** @param {number} length */
	const snap = (length) => Math.round(length * devicePixelRatio) / devicePixelRatio;

	canvas.style.height = `${clientHeight}px`;
	canvas.width = Math.round(clientWidth * devicePixelRatio);
	canvas.height = Math.round(clientHeight * devicePixelRatio);
	context.scale(devicePixelRatio, devicePixelRatio);
	context.font = `12px ${style.getPropertyValue("--code")}`;
	context.strokeStyle = ink;
	const columnWidth = context.measureText("m").width;

	for (const box of visibleBoxes(clientWidth)) {
		const y = snap(rowOf(box.depth) * ROW_HEIGHT - scrollTop);
		if (y < -ROW_HEIGHT || y > clientHeight) continue;
		const { x, width } = placeOf(box, clientWidth);
		const [left, drawnWidth] = width > 3 ? [snap(x), snap(x + width) - snap(x) - 1] : [x, width];
		const columns = Math.floor((width - 2 * PADDING) / columnWidth);

		context.globalAlpha = box.depth < zoomed.depth || (matches && !matches[box.name]) ? 0.5 : 1;
		context.fillStyle = colorOf(box);
		context.fillRect(left, y, drawnWidth, ROW_HEIGHT - 1);
		context.globalAlpha = 1;
		context.fillStyle = ink;
		if (columns >= 3) context.fillText(fitName(nameOf(box), columns), left + PADDING, y + 14, width - PADDING);
		if (box === current) context.strokeRect(left + 0.5, y + 0.5, drawnWidth - 1, ROW_HEIGHT - 2);
	}
}

let pendingPaint = 0;

function draw() {
	cancelAnimationFrame(pendingPaint);
	pendingPaint = requestAnimationFrame(paint);
}

function drawLegend() {
	const entries = isDifferential
		? [
				{ title: "Costs more", hue: HUES.slower, saturation: 85 },
				{ title: "Costs less", hue: HUES.faster, saturation: 85 },
			]
		: data.kinds;
	const items = entries.map(({ title, hue, saturation }) => {
		const swatch = make("i");
		swatch.style.background = shade(hue, saturation, 0.75);
		return make("li", swatch, title);
	});
	find("#legend", HTMLElement).replaceChildren(...items);
}

// Moving about

/** @param {Box | null} box */
function setCurrent(box) {
	current = box;
	tooltip.hidden = true;
	canvas.style.cursor = box ? "pointer" : "";
	setText("#status", box ? `${costAndShare(box.weight[side]).join(", ")}: ${nameOf(box)}` : "");
	draw();
}

/** @param {Box} box @param {number} x @param {number} y */
function showTooltip(box, x, y) {
	const name = data.names[box.name];
	const origin = box.parent ? [data.kinds[name[2]].title, name[1]].filter(Boolean).join(" · ") : "";
	const rows = factsOf(box).map(([title, ...figures]) =>
		make("tr", make("th", title), ...figures.map((figure) => make("td", figure))),
	);

	tooltip.replaceChildren(make("b", nameOf(box)), make("p", origin), make("table", ...rows));
	tooltip.hidden = false;
	const { offsetWidth: width, offsetHeight: height } = tooltip;
	tooltip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - width - 8))}px`;
	tooltip.style.top = `${Math.max(0, y + 18 + height > innerHeight ? y - height - 18 : y + 18)}px`;
}

/** @param {Box} box */
function scrollToBox(box) {
	const top = rowOf(box.depth) * ROW_HEIGHT;
	scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + ROW_HEIGHT - scroller.clientHeight));
}

/** @param {Box} box */
function zoomTo(box) {
	zoomed = box;
	reset.disabled = !box.parent;
	scrollToBox(box);
	setCurrent(box.parent ? box : null);
}

/** @param {MouseEvent} event */
function boxAt({ offsetX, offsetY }) {
	const depth = rowOf(Math.floor((offsetY + scroller.scrollTop) / ROW_HEIGHT));
	const fullWidth = scroller.clientWidth;
	const found = visibleBoxes(fullWidth).find((box) => {
		const { x, width } = placeOf(box, fullWidth);
		return box.depth === depth && x <= offsetX && offsetX < x + width;
	});
	return found ?? null;
}

/** Makes a box current without the pointer, and zooms until it can be seen. @param {Box | null | undefined} box */
function goTo(box) {
	if (!box) return;
	if (!visibleBoxes(scroller.clientWidth).includes(box)) zoomTo(box.parent ?? box);
	scrollToBox(box);
	setCurrent(box);

	const { x, width } = placeOf(box, scroller.clientWidth);
	const { left, top } = scroller.getBoundingClientRect();
	showTooltip(box, left + x + width / 2, top + (rowOf(box.depth) + 0.5) * ROW_HEIGHT - scroller.scrollTop);
}

/** @param {Box} box */
function widestChild(box) {
	return box.children.filter((child) => child.weight[side]).sort((a, b) => b.weight[side] - a.weight[side])[0];
}

/** @param {Box} box @param {number} step */
function neighbour(box, step) {
	const row = visibleBoxes(scroller.clientWidth).filter((other) => other.depth === box.depth);
	return row[row.indexOf(box) + step];
}

/** Widest first. */
function goToNextMatch() {
	const found = tree.boxes.filter((box) => matches?.[box.name] && box.weight[side]);
	found.sort((a, b) => b.weight[side] - a.weight[side]);
	goTo(found[(found.findIndex((box) => box === current) + 1) % found.length]);
}

function describePruning() {
	const whole = Math.max(...tree.root.weight.map((weight, i) => weight * scales[i]));
	const size = `${formatCost(tree.widestPruned)} (${formatShare(tree.widestPruned, whole)})`;
	const listed = data.views.length - 1;
	const notes = [
		tree.widestPruned && `Frames of up to ${size} are left out; the frames that lead to them keep their full width.`,
		listed && listed < data.groupCount && `The picker has the heaviest ${listed} of ${data.groupCount}.`,
		!whole && "No samples were selected.",
	];
	return notes.filter(Boolean).join(" ");
}

function showView() {
	view = data.views[Number(picker.value)];
	side = widthsFromBefore.checked ? BEFORE : NOW;
	tree = treeOf(inverted.checked ? view.inverted : view.upright);
	find("#extent", HTMLElement).style.height = `${tree.rows * ROW_HEIGHT}px`;
	canvas.style.height = "0";
	setText("#pruned", describePruning());
	zoomTo(tree.root);
	runSearch();
}

/** @type {Record<string, (box: Box) => void>} */
const keys = {
	ArrowUp: (box) => goTo(inverted.checked ? box.parent : widestChild(box)),
	ArrowDown: (box) => goTo(inverted.checked ? widestChild(box) : box.parent),
	ArrowLeft: (box) => goTo(neighbour(box, -1)),
	ArrowRight: (box) => goTo(neighbour(box, 1)),
	Enter: zoomTo,
	Escape: () => zoomTo(tree.root),
	"/": () => search.select(),
	n: goToNextMatch,
	i: () => inverted.click(),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
	const { key, target } = event;
	const isForControl = target === picker || (key === "Enter" && target !== scroller && target !== document.body);

	if (event.ctrlKey || event.metaKey || event.altKey) return;
	if (target === search) {
		if (key === "Escape") search.value = "";
		if (key === "Escape" || key === "Enter") {
			scroller.focus();
			runSearch();
			goToNextMatch();
		}
	} else if (Object.hasOwn(keys, key) && !isForControl) {
		event.preventDefault();
		keys[key](current ?? zoomed);
	}
}

function listen() {
	for (const control of [picker, inverted, widthsFromBefore]) control.addEventListener("change", showView);
	search.addEventListener("input", runSearch);
	reset.addEventListener("click", () => zoomTo(tree.root));
	document.addEventListener("keydown", onKey);
	scroller.addEventListener("scroll", draw);
	new ResizeObserver(draw).observe(scroller);
	addEventListener("resize", draw);
	darkScheme.addEventListener("change", () => {
		drawLegend();
		draw();
	});
	canvas.addEventListener("mouseleave", () => setCurrent(null));
	canvas.addEventListener("mousemove", (event) => {
		const box = boxAt(event);
		if (box !== current) setCurrent(box);
		if (box) showTooltip(box, event.clientX, event.clientY);
	});
	canvas.addEventListener("click", (event) => zoomTo(boxAt(event) ?? zoomed));
}

function fillHeader() {
	const [title, ...scope] = data.heading.split("\n").filter(Boolean);
	const count = data.warnings.length;

	setText("#title", title);
	setText("#scope", scope.join(" · "));
	setText("#warnings summary", `${count} warning${count === 1 ? "" : "s"}`);
	find("#warnings ul", HTMLElement).append(...data.warnings.map(({ message }) => make("li", message)));
	Object.assign(find("#warnings", HTMLDetailsElement), { hidden: !count, open: count <= 2 });
}

function fillControls() {
	/** @param {View} of */
	const weightOf = (of) => of.upright.boxes[3];

	picker.add(new Option("All", String(data.views.length - 1)));
	data.views.forEach((each, index) => {
		const share = formatShare(weightOf(each), weightOf(wholeView));
		if (each.group !== undefined) picker.add(new Option(`${data.names[each.group][0]} (${share})`, String(index)));
	});
	setText("#picker span", data.groupTitle ?? "");
	find("#picker", HTMLElement).hidden = data.views.length === 1;
	find("#side", HTMLElement).hidden = !isDifferential;
}

fillHeader();
fillControls();
drawLegend();
listen();
showView();
