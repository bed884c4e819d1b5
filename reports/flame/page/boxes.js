// The call tree and its inverse. A box gets children only when they are asked for, as most are never drawn.
import { hashText } from "./address.js";
import { plainLabel } from "./profile.js";
/** @import { Label } from "./profile.js" */
/** @import { Found } from "./questions.js" */
/** @import { Selected } from "./selection.js" */

/**
 * @typedef {object} Box
 * @property {Label} label
 * @property {Box | null} parent
 * @property {number} depth
 * @property {number[]} ranges Its cells: pairs of a start and an end in its tree's order.
 * @property {number} weight
 * @property {number} other What waits, or in a comparison the base's weight.
 * @property {Box[] | null} children By name.
 */

/** @param {Label} label @param {Box | null} parent @returns {Box} */
function emptyBox(label, parent) {
	return { label, parent, depth: parent ? parent.depth + 1 : 0, ranges: [], weight: 0, other: 0, children: null };
}

/** @param {Box} box */
function stepOf({ label }) {
	return hashText(`${label.kind}${label.name}`).toString(36);
}

/** From the root down to the box itself. @param {Box} box */
export function lineageOf(box) {
	const boxes = [box];
	for (let above = box.parent; above; above = above.parent) boxes.push(above);
	return boxes.reverse();
}

/** For the address. @param {Box} box */
export function pathOf(box) {
	return lineageOf(box).slice(1).map(stepOf).join(".");
}

/** What both trees have: some of the selected cells, in an order in which boxes are ranges. */
export class BoxTree {
	/** @param {Selected} selected @param {Uint32Array} order @param {string} title */
	constructor(selected, order, title) {
		const { data, isWait } = selected.profile;

		this.selected = selected;
		this.profile = selected.profile;
		this.order = order;
		this.root = emptyBox(plainLabel(data, title), null);
		/** By origin: whether its cells count for a box's `weight`, and for its `other`. */
		this.inWeight = Uint8Array.from(data.origins, (origin) => Number(!data.runs[origin[3]].isBase));
		this.inOther = data.isComparison ? this.inWeight.map((isHead) => 1 - isHead) : isWait;
	}

	/** @abstract @param {Box} box @returns {Box[]} */
	divide(box) {
		throw new Error(`${box.label.name} is in no kind of tree`);
	}

	/** @param {Box} box */
	childrenOf(box) {
		box.children ??= this.divide(box).sort(({ label: a }, { label: b }) => Number(a.name > b.name) - Number(a.name < b.name));
		return box.children;
	}

	/** As far along a path as this selection has it. @param {string} path */
	follow(path) {
		let box = this.root;
		for (const step of path.split(".").filter(Boolean)) {
			const child = this.childrenOf(box).find((each) => stepOf(each) === step);
			if (!child) break;
			box = child;
		}
		return box;
	}

	/** @param {Box} box */
	tallyOf({ ranges }) {
		const sums = new Float64Array(this.selected.width);
		for (let i = 0; i < ranges.length; i += 2)
			for (let at = ranges[i]; at < ranges[i + 1]; at++) this.selected.add(this.order[at], sums, 0);
		return sums;
	}

	/** From 0 to 1: how much of the box is in stacks that hold a match. @param {Box} box @param {Found} found @param {boolean} ofBase */
	matchedPart({ ranges, weight, other }, { outermost }, ofBase) {
		const { stack, origin } = this.profile.cells;
		const counts = ofBase ? this.inOther : this.inWeight;
		let matched = 0;

		for (let i = 0; i < ranges.length; i += 2) {
			for (let at = ranges[i]; at < ranges[i + 1]; at++) {
				const cell = this.order[at];
				if (outermost[stack[cell]] >= 0) matched += this.selected.weight[cell] * counts[origin[cell]];
			}
		}
		return matched / (ofBase ? other : weight);
	}

	/** In order. @param {Box} box */
	cellsOf({ ranges }) {
		const isInBox = new Uint8Array(this.profile.cells.count);
		for (let i = 0; i < ranges.length; i += 2)
			for (let at = ranges[i]; at < ranges[i + 1]; at++) isInBox[this.order[at]] = 1;
		return this.selected.cells.filter((cell) => isInBox[cell]);
	}
}

/**
 * Sorts some cells in place, stably, by keys from 0 up to `keyCount`.
 *
 * @param {Uint32Array} cells @param {Uint32Array} keys By position. @param {number} keyCount
 * @returns {Uint32Array} Where the cells of each key end.
 */
function sortByKeys(cells, keys, keyCount) {
	const next = new Uint32Array(keyCount + 1);
	const unsorted = cells.slice();

	for (let i = 0; i < keys.length; i++) next[keys[i] + 1]++;
	for (let key = 0; key < keyCount; key++) next[key + 1] += next[key];
	for (let i = 0; i < keys.length; i++) cells[next[keys[i]]++] = unsorted[i];
	return next;
}

/** From the roots. Its cells are in order of group and stack, so a box is a few ranges, and its weight a difference of sums. */
export class CallTree extends BoxTree {
	/** @param {Selected} selected @param {Uint32Array} cells In order. @param {string} title */
	constructor(selected, cells, title) {
		super(selected, cells.slice(), title);
		const { groups, data } = this.profile;
		const { origin } = this.profile.cells;
		const groupEnds = data.drawsGroups
			? sortByKeys(this.order, cells.map((cell) => groups.byOrigin[origin[cell]]), groups.all.length)
			: null;

		this.weightBefore = this.runningSum(this.inWeight);
		this.otherBefore = this.runningSum(this.inOther);
		this.extend(this.root, 0, cells.length);
		this.rowsAboveFrames = groupEnds ? 1 : 0;
		if (!groupEnds) return;
		this.root.children = groups.all
			.map((group, i) => this.extend(emptyBox(group, this.root), groupEnds[i - 1] ?? 0, groupEnds[i]))
			.filter(({ ranges }) => ranges[0] < ranges[1]);
	}

	/** @param {Uint8Array} counts By origin. */
	runningSum(counts) {
		const { order } = this;
		const { weight } = this.selected;
		const { origin } = this.profile.cells;
		const sums = new Float64Array(order.length + 1);

		for (let at = 0; at < order.length; at++) sums[at + 1] = sums[at] + weight[order[at]] * counts[origin[order[at]]];
		return sums;
	}

	/** @param {Box} box @param {number} start @param {number} end */
	extend(box, start, end) {
		box.ranges.push(start, end);
		box.weight += this.weightBefore[end] - this.weightBefore[start];
		box.other += this.otherBefore[end] - this.otherBefore[start];
		return box;
	}

	/** The first position in a range whose stack is this one or later. @param {number} stack @param {number} start @param {number} end */
	search(stack, start, end) {
		while (start < end) {
			const middle = (start + end) >>> 1;
			if (this.profile.cells.stack[this.order[middle]] < stack) start = middle + 1;
			else end = middle;
		}
		return start;
	}

	/** @override @param {Box} box */
	divide(box) {
		const { stacks, cells, labels } = this.profile;
		const level = box.depth - this.rowsAboveFrames;
		/** @type {Map<number, Box>} */
		const children = new Map();

		for (let i = 0; i < box.ranges.length; i += 2) {
			for (let start = box.ranges[i], end; start < box.ranges[i + 1]; start = end) {
				const stack = cells.stack[this.order[start]];
				end = this.search(stacks.endOfCall(stack, level), start, box.ranges[i + 1]);
				if (stacks.depth[stack] === level) continue;

				const label = labels.byFrame[stacks.frameAt(stack, level)];
				children.set(label, this.extend(children.get(label) ?? emptyBox(labels.all[label], box), start, end));
			}
		}
		return [...children.values()];
	}
}

/** From the leaves. A box is one range, which is sorted by the next caller when it is divided. */
export class InvertedTree extends BoxTree {
	/** @param {Selected} selected @param {Uint32Array} cells In order. @param {string} title */
	constructor(selected, cells, title) {
		super(selected, cells.slice(), title);
		/** By label, while a box is being divided: its child's number, from 1. */
		this.childByLabel = new Uint32Array(this.profile.labels.all.length);
		this.fill(this.root, 0, cells.length);
	}

	/** @param {Box} box @param {number} start @param {number} end */
	fill(box, start, end) {
		const { order, inWeight, inOther } = this;
		const { weight } = this.selected;
		const { origin } = this.profile.cells;
		let [sum, other] = [0, 0];

		for (let at = start; at < end; at++) {
			sum += weight[order[at]] * inWeight[origin[order[at]]];
			other += weight[order[at]] * inOther[origin[order[at]]];
		}
		return Object.assign(box, { ranges: [start, end], weight: sum, other });
	}

	/** @override @param {Box} box */
	divide(box) {
		const { stacks, cells, labels } = this.profile;
		const [start, end] = box.ranges;
		const own = this.order.subarray(start, end);
		const keys = new Uint32Array(own.length); // 0 where the stack has no more callers
		const met = [];

		for (let i = 0, stack = -1, key = 0; i < own.length; keys[i++] = key) {
			if (cells.stack[own[i]] === stack) continue;
			stack = cells.stack[own[i]];
			key = 0;
			if (stacks.depth[stack] <= box.depth) continue;

			const label = labels.byFrame[stacks.frameAt(stack, stacks.depth[stack] - 1 - box.depth)];
			key = this.childByLabel[label] ||= met.push(label);
		}
		const ends = sortByKeys(own, keys, met.length + 1);
		for (const label of met) this.childByLabel[label] = 0;
		return met.map((label, i) => this.fill(emptyBox(labels.all[label], box), start + ends[i], start + ends[i + 1]));
	}
}
