// The distinct stacks, in dictionary order, so that every call is a run of them. A level counts from the root.
/** @import { Shapes } from "./unpack.js" */

export class Stacks {
	/** @param {Shapes} shapes */
	constructor({ shared, depth, nodes }) {
		this.count = shared.length;
		this.shared = shared;
		this.depth = depth;
		this.nodes = nodes;
		this.deepest = 0;
		/** Adding a level that the stack does not share gives that frame's place among the nodes. */
		this.base = new Int32Array(this.count);
		/** The nearest stacks before and after that share less. */
		this.before = new Int32Array(this.count);
		this.after = new Int32Array(this.count).fill(this.count);

		for (let stack = 0, node = 0; stack < this.count; stack++) {
			let other = stack - 1;
			while (other >= 0 && shared[other] >= shared[stack]) other = this.before[other];
			this.before[stack] = other;
			this.base[stack] = node - shared[stack];
			node += depth[stack] - shared[stack];
			this.deepest = Math.max(this.deepest, depth[stack]);
		}
		for (let stack = this.count - 1; stack >= 0; stack--) {
			let other = stack + 1;
			while (other < this.count && shared[other] >= shared[stack]) other = this.after[other];
			this.after[stack] = other;
		}
	}

	/** @param {number} stack @param {number} level */
	frameAt(stack, level) {
		while (this.shared[stack] > level) stack = this.before[stack];
		return this.nodes[this.base[stack] + level];
	}

	/** The first later stack that is not in the same call at this level. @param {number} stack @param {number} level */
	endOfCall(stack, level) {
		let end = stack + 1;
		while (end < this.count && this.shared[end] > level) end = this.after[end];
		return end;
	}

	/** The same stacks, under the same numbers, less some frames. @param {boolean[]} isDropped By frame. @returns {Stacks} */
	without(isDropped) {
		if (!isDropped.includes(true)) return this;
		const keptBelow = new Uint32Array(this.deepest + 1); // by level, in the current stack
		const shared = new Uint32Array(this.count);
		const depth = new Uint32Array(this.count);

		for (let stack = 0; stack < this.count; stack++) {
			for (let level = this.shared[stack]; level < this.depth[stack]; level++)
				keptBelow[level + 1] = keptBelow[level] + Number(!isDropped[this.nodes[this.base[stack] + level]]);
			shared[stack] = keptBelow[this.shared[stack]];
			depth[stack] = keptBelow[this.depth[stack]];
		}
		return new Stacks({ shared, depth, nodes: this.nodes.filter((frame) => !isDropped[frame]) });
	}

	/** For each stack, the levels of its first and last matching frame, or -1. @param {Uint8Array} matches By frame. */
	findMatches(matches) {
		const { shared, depth, base, nodes } = this;
		const outermost = new Int32Array(this.count);
		const innermost = new Int32Array(this.count);
		const lastBelow = new Int32Array(this.deepest + 1).fill(-1); // by level, in the current stack

		for (let stack = 0, first = -1; stack < this.count; stack++) {
			let last = lastBelow[shared[stack]];
			if (last < 0) first = -1;
			for (let level = shared[stack]; level < depth[stack]; level++) {
				if (matches[nodes[base[stack] + level]]) last = level;
				if (first < 0) first = last;
				lastBelow[level + 1] = last;
			}
			outermost[stack] = first;
			innermost[stack] = last;
		}
		return { outermost, innermost };
	}
}
