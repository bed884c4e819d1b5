// What `top`, `split`, `callers` and `owners` answer. Each must agree with its file in reports/.
import { plainLabel } from "./profile.js";
/** @import { Label, Profile } from "./profile.js" */
/** @import { Stacks } from "./stacks.js" */
/** @import { Selected, Tally } from "./selection.js" */

/**
 * @typedef {object} Found Where a pattern matches.
 * @property {string} pattern
 * @property {Uint8Array} matches By frame.
 * @property {Int32Array} outermost By stack: a level, or -1.
 * @property {Int32Array} innermost
 *
 * @typedef {(profile: Profile, found: Found) => {stacks: Stacks, levelOf: (stack: number) => number}} RowFinder
 * `levelOf` gives the level of a stack's row: one beyond either end for the mark, or NaN for no row.
 */

/** @type {RowFinder} */
function findCallees({ stacks }, { outermost }) {
	return { stacks, levelOf: (stack) => (outermost[stack] < 0 ? NaN : outermost[stack] + 1) };
}

/** @type {RowFinder} */
function findCallers({ stacks }, { innermost }) {
	return { stacks, levelOf: (stack) => (innermost[stack] < 0 ? NaN : innermost[stack] - 1) };
}

/** The walk from the leaf passes over an allocator's insides and all library code, and must pass a match. @type {RowFinder} */
function findOwners({ ownerStacks: stacks, frames, data }, { matches }) {
	const runtime = 1 << data.sets.indexOf("@runtime");
	const sealed = stacks.findMatches(Uint8Array.from(frames, ({ isSealed }) => Number(isSealed === true))).outermost;
	const { innermost } = stacks.findMatches(matches);
	/** @param {number} stack @param {number} level @param {number} sets */
	const passOver = (stack, level, sets) => {
		for (; level >= 0; level--) {
			const frame = stacks.frameAt(stack, level);
			if (!matches[frame] && !(frames[frame].sets & sets)) break;
		}
		return level;
	};
	/** @param {number} stack */
	const levelOf = (stack) => {
		if (innermost[stack] < 0) return NaN;
		const start = (sealed[stack] < 0 ? stacks.depth[stack] : sealed[stack]) - 1;
		const owner = passOver(stack, start, ~0);

		if (owner >= innermost[stack]) return NaN;
		if (owner >= 0 && !frames[stacks.frameAt(stack, owner)].isMark) return owner;
		// Where no code of the program is in sight, a frame of the runtime says more than no owner.
		return passOver(stack, Math.min(start, innermost[stack]), ~runtime);
	};
	return { stacks, levelOf };
}

/** @type {Record<string, {command: string, title: string, mark: string, findRows: RowFinder}>} */
export const QUESTIONS = {
	callees: { command: "split", title: "Callee", mark: "<self>", findRows: findCallees },
	callers: { command: "callers", title: "Caller", mark: "<root>", findRows: findCallers },
	owners: { command: "owners", title: "Owner", mark: "<none>", findRows: findOwners },
};

/** Of the stacks that hold a match, each counted once. @param {Selected} selected @param {Found} found */
export function tallyMatched(selected, { outermost }) {
	const { cells, profile } = selected;
	const sums = new Float64Array(selected.width);

	for (let i = 0; i < cells.length; i++) if (outermost[profile.cells.stack[cells[i]]] >= 0) selected.add(cells[i], sums, 0);
	return sums;
}

/** @param {Selected} selected @param {Found} found @param {string} question @returns {{label: Label, tally: Tally}[]} */
export function breakDown(selected, found, question) {
	const { cells, profile, width } = selected;
	const { names } = profile;
	const { mark, findRows } = QUESTIONS[question];
	const { stacks, levelOf } = findRows(profile, found);
	const labels = [...names.all, plainLabel(profile.data, mark)];
	const { sums, get } = selected.tallies(labels.length);
	/** @type {Set<number>} */
	const rows = new Set();

	for (let i = 0, stack = -1, row = -1; i < cells.length; i++) {
		if (profile.cells.stack[cells[i]] !== stack) {
			stack = profile.cells.stack[cells[i]];
			const level = levelOf(stack);
			if (Number.isNaN(level)) row = -1;
			else rows.add((row = level >= 0 && level < stacks.depth[stack] ? names.byFrame[stacks.frameAt(stack, level)] : names.all.length));
		}
		if (row >= 0) selected.add(cells[i], sums, row * width);
	}
	return [...rows].map((row) => ({ label: labels[row], tally: get(row) }));
}

/**
 * Each function's own and total cost. Stacks are visited in order with a running sum, and a function
 * gains what that sum gains while it is on the path, so recursion counts once.
 *
 * @param {Selected} selected
 * @returns {{label: Label, self: Tally, total: Tally}[]}
 */
export function tallyFunctions(selected) {
	const { cells, profile, width } = selected;
	const { stacks, functions } = profile;
	const { shared, depth, base, nodes } = stacks;
	const own = selected.tallies(functions.all.length);
	const totals = selected.tallies(functions.all.length);
	const running = new Float64Array(width);
	const timesOnPath = new Uint32Array(functions.all.length);
	const path = new Uint32Array(stacks.deepest);
	/** @param {number} id @param {number} sign */
	const addRunning = (id, sign) => {
		for (let i = 0; i < width; i++) totals.sums[id * width + i] += sign * running[i];
	};

	for (let stack = 0, level = 0, next = 0; ; stack++) {
		for (const kept = stack < stacks.count ? shared[stack] : 0; level > kept; level--)
			if (!--timesOnPath[path[level - 1]]) addRunning(path[level - 1], 1);
		if (stack === stacks.count) break;
		for (; level < depth[stack]; level++) {
			path[level] = functions.byFrame[nodes[base[stack] + level]];
			if (!timesOnPath[path[level]]++) addRunning(path[level], -1);
		}
		for (; next < cells.length && profile.cells.stack[cells[next]] === stack; next++) {
			selected.add(cells[next], running, 0);
			selected.add(cells[next], own.sums, path[level - 1] * width);
		}
	}
	return functions.all
		.map((label, id) => ({ label, self: own.get(id), total: totals.get(id) }))
		.filter(({ total }) => !selected.isEmpty(total));
}
