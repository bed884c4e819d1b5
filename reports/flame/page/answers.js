// From a view to all that the page shows for it. Each step is kept until what it depends on changes.
import { CallTree, InvertedTree } from "./boxes.js";
import { Change, correctFamily } from "./change.js";
import { FrameMatcher } from "./pattern.js";
import { QUESTIONS, breakDown, tallyFunctions, tallyMatched } from "./questions.js";
import { PatternError } from "./regex.js";
import { BASE_WEIGHT, Selected, WEIGHT, windowOnTicks } from "./selection.js";
/** @import { View } from "./address.js" */
/** @import { Box, BoxTree } from "./boxes.js" */
/** @import { Label, Profile } from "./profile.js" */
/** @import { Found } from "./questions.js" */
/** @import { Tally } from "./selection.js" */

/**
 * @typedef {{tally: Tally, change: Change | null}} Measured It has a change in a comparison.
 * @typedef {{label: Label, self: Measured, total: Measured}} FunctionRow
 * @typedef {Measured & {label: Label}} PathRow
 * @typedef {Awaited<ReturnType<ReturnType<typeof createAnswerer>>>} Answers
 */

/**
 * @template {unknown[]} Arguments, Result
 * @param {(...args: Arguments) => Result} compute
 * @returns {(...args: Arguments) => Result}
 */
export function rememberLast(compute) {
	/** @type {{args: Arguments, result: Result} | undefined} */
	let last;
	return (...args) => {
		if (!last?.args.every((arg, i) => arg === args[i])) last = { args, result: compute(...args) };
		return last.result;
	};
}

/** @param {Selected} selected @param {Tally} tally @returns {Measured} */
export function measure(selected, tally) {
	return { tally, change: selected.profile.data.isComparison ? new Change(selected, tally) : null };
}

/** @param {Selected} selected @param {Measured[]} family */
function correct(selected, family) {
	return correctFamily(family.flatMap(({ change }) => change ?? []), selected.profile.data.alpha);
}

/** In a comparison, `level` is what the p of a function's total must be below, and so that of a box. @param {Selected} selected */
function rankFunctions(selected) {
	/** @type {FunctionRow[]} */
	const rows = tallyFunctions(selected).map(({ label, self, total }) => ({
		label,
		self: measure(selected, self),
		total: measure(selected, total),
	}));

	correct(selected, rows.map((row) => row.self));
	return { rows, level: correct(selected, rows.map((row) => row.total)) };
}

/** @param {Selected} selected @param {Found} found @param {string} question @returns {PathRow[]} */
function rankPaths(selected, found, question) {
	const rows = breakDown(selected, found, question).map(({ label, tally }) => ({ label, ...measure(selected, tally) }));
	/** @param {PathRow} row */
	const size = ({ tally, change }) => (change ? Math.abs(change.amount) : tally[WEIGHT]);

	correct(selected, rows);
	return rows.sort((a, b) => size(b) - size(a) || (a.label.name < b.label.name ? -1 : 1));
}

/** One pattern after another, with its cost in a selection. @param {Profile} profile */
function createSearcher(profile) {
	const matcher = new FrameMatcher(profile);
	const locate = rememberLast(async (/** @type {string} */ pattern) => {
		const matches = await matcher.match(pattern);
		return { pattern, matches, ...profile.stacks.findMatches(matches) };
	});
	const search = rememberLast(async (/** @type {Selected} */ selected, /** @type {string} */ pattern) => {
		try {
			const found = await locate(pattern);
			return { found, matched: measure(selected, tallyMatched(selected, found)) };
		} catch (error) {
			if (error instanceof PatternError) return { error: error.message };
			throw error;
		}
	});
	return { matcher, search };
}

/** A zoom outlives Inverted: each tree is of the samples that the other is zoomed to. */
function createTrees() {
	const wholeTree = rememberLast((/** @type {Selected} */ selected) => new CallTree(selected, selected.cells, "all"));
	const wholeInverse = rememberLast((/** @type {Selected} */ selected) => new InvertedTree(selected, selected.cells, "all"));
	const narrowed = rememberLast((/** @type {BoxTree} */ other, /** @type {Box} */ box) => {
		const [Tree, words] = other instanceof CallTree ? [InvertedTree, "all under"] : [CallTree, "all that end in"];
		let first = box;
		while (other instanceof InvertedTree && first.parent?.parent) first = first.parent;
		return new Tree(other.selected, other.cellsOf(box), `${words} ${first.label.brief}${first === box ? "" : ` from ${box.label.brief}`}`);
	});

	/** @param {Selected} selected @param {View} view */
	return (selected, { inverted, zoom, leaves }) => {
		const [own, other] = inverted ? [wholeInverse, wholeTree] : [wholeTree, wholeInverse];
		const [ownPath, otherPath] = inverted ? [leaves, zoom] : [zoom, leaves];
		const otherZoom = otherPath ? other(selected).follow(otherPath) : null;
		/** @type {BoxTree} */
		const tree = otherZoom?.parent ? narrowed(other(selected), otherZoom) : own(selected);

		return { tree, zoomed: tree.follow(ownPath) };
	};
}

/** @param {Profile} profile */
export function createAnswerer(profile) {
	const { data, groups, names } = profile;
	const windowOf = rememberLast(windowOnTicks);
	const select = rememberLast((/** @type {ConstructorParameters<typeof Selected>} */ ...args) => new Selected(...args));
	const functionsOf = rememberLast(rankFunctions);
	const pathsOf = rememberLast(rankPaths);
	const treeOf = createTrees();
	const typed = createSearcher(profile);
	const clicked = createSearcher(profile);

	/** @param {View} view */
	return async (view) => {
		const groupIndex = view.thread ? groups.all.findIndex(({ name }) => name === view.thread) : -1;
		const window = profile.hasTimes ? windowOf(data.time, view.from, view.to) : null;
		const only = profile.hasWaits && ["running", "waiting"].includes(view.only) ? view.only : "";
		const selected = select(profile, groupIndex, only, window);
		const question = Object.hasOwn(QUESTIONS, view.ask) ? view.ask : "callees";
		const chosen = view.chosen ? names.all.find(({ name }) => name === view.chosen) : undefined;
		const search = view.search ? await typed.search(selected, view.search) : null;
		const subject = chosen ? await clicked.search(selected, clicked.matcher.patternFor(chosen)) : search;
		const matched = subject?.matched?.tally;
		const hasVanished = matched && !matched[WEIGHT] && matched[BASE_WEIGHT] > 0;

		return {
			view,
			narrowing: { group: groupIndex < 0 ? undefined : groups.all[groupIndex], window, only },
			selected,
			...treeOf(selected, view),
			drawsBase: data.isComparison && (view.widths ? view.widths === "before" : Boolean(hasVanished)),
			search,
			chosen,
			/** The chosen function, or else the search. */
			subject,
			question,
			// The graph need not wait for these two.
			functions: () => functionsOf(selected),
			paths: () => (subject?.found ? pathsOf(selected, subject.found, question) : []),
		};
	};
}
