// The cells that a view counts, and sums of them.
import { parseTime } from "./words.js";
/** @import { Profile } from "./profile.js" */
/** @import { Time } from "./unpack.js" */

/**
 * A tally is a row of sums. In a comparison the first two are of the head, and each run's follow.
 *
 * @typedef {Float64Array} Tally
 * @typedef {{from: number, to: number}} TimeWindow It includes both ends.
 */
export const WEIGHT = 0;
export const SAMPLES = 1;
export const WAITING = 2; // which is part of the weight
export const BASE_WEIGHT = 2; // in its place, in a comparison
export const BASE_SAMPLES = 3;

/** Within a run's part of a tally, after its weight and samples. */
export const RUN_SQUARES = 2;
export const RUN_BLOCKS = 3;
export const TIME_BLOCKS = 20;

/**
 * Moves each end to the nearest tick, where the page can be exact. null for all of the time.
 *
 * @param {Time} time @param {string} fromText @param {string} toText
 * @returns {TimeWindow | null}
 */
export function windowOnTicks(time, fromText, toText) {
	/** @param {number} wanted @param {number} otherwise */
	const place = (wanted, otherwise) => {
		if (Number.isNaN(wanted)) return otherwise;
		const near = wanted <= time.from || wanted >= time.to ? wanted : Math.round(wanted / time.tick) * time.tick;
		return Math.min(Math.max(near, time.from), time.to);
	};
	const [from, to] = [place(parseTime(fromText), time.from), place(parseTime(toText), time.to)].sort((a, b) => a - b);

	return from < to && (from > time.from || to < time.to) ? { from, to } : null;
}

export class Selected {
	/**
	 * @param {Profile} profile
	 * @param {number} group -1 for all.
	 * @param {string} only "running", "waiting" or "".
	 * @param {TimeWindow | null} window
	 */
	constructor(profile, group, only, window) {
		const { cells, groups, isWait, data } = profile;
		const wanted = isWait.map((waits, origin) =>
			Number((group < 0 || groups.byOrigin[origin] === group) && only !== (waits ? "running" : "waiting")),
		);

		this.profile = profile;
		/** By cell: the part that lies in the window. */
		this.weight = window && cells.start.length ? cells.weight.slice() : cells.weight;
		/** The chosen cells, in order. */
		this.cells = this.choose(wanted, window);

		this.width = data.isComparison ? BASE_SAMPLES + 1 : WAITING + 1;
		/** In a comparison: where each run's part of a tally starts. */
		this.runs = (data.isComparison ? data.runs : []).map((run) => {
			const hasBlocks = run.hasBlocks && data.time.tick > 0;
			const at = this.width;
			this.width += RUN_BLOCKS + (hasBlocks ? TIME_BLOCKS : 0);
			return { ...run, hasBlocks, at };
		});
		this.total = this.tally(this.cells);
	}

	/** @param {Uint8Array} wanted By origin. @param {TimeWindow | null} window */
	choose(wanted, window) {
		const { cells, isInterval, data } = this.profile;
		const { tick, firstTick } = data.time;
		const from = window ? window.from - firstTick : 0;
		const to = window ? window.to - firstTick : Infinity;
		const firstSlot = window ? 2 * Math.floor(from / tick) : 0;
		const lastSlot = 2 * Math.ceil(to / tick);
		const chosen = new Uint32Array(cells.count);
		let count = 0;

		for (let cell = 0; cell < cells.count; cell++) {
			const origin = cells.origin[cell];
			if (!wanted[origin]) continue;
			if (window && isInterval[origin]) {
				if (!this.clip(cell, from, to)) continue;
			} else if (cells.slot[cell] < firstSlot || cells.slot[cell] > lastSlot) {
				continue;
			}
			chosen[count++] = cell;
		}
		return chosen.subarray(0, count);
	}

	/** Keeps the part of a wait that is in the window, if there is one. @param {number} cell @param {number} from @param {number} to */
	clip(cell, from, to) {
		const { cells, data } = this.profile;
		const start = cells.start[cell];
		if (!cells.length[cell]) return from <= start && start <= to;

		const inside = Math.min(start + cells.length[cell], to) - Math.max(start, from);
		if (data.unit === "ns") this.weight[cell] = inside;
		return inside > 0;
	}

	/** @param {number} cell @param {Float64Array} sums @param {number} at Where the tally starts among them. */
	add(cell, sums, at) {
		const { cells, isWait, runOf } = this.profile;
		const weight = this.weight[cell];
		const samples = cells.samples[cell];

		if (!this.runs.length) {
			sums[at + WEIGHT] += weight;
			sums[at + SAMPLES] += samples;
			sums[at + WAITING] += weight * isWait[cells.origin[cell]];
			return;
		}

		const run = this.runs[runOf[cells.origin[cell]]];
		sums[at + (run.isBase ? BASE_WEIGHT : WEIGHT)] += weight;
		sums[at + (run.isBase ? BASE_SAMPLES : SAMPLES)] += samples;
		sums[at + run.at + WEIGHT] += weight;
		sums[at + run.at + SAMPLES] += samples;
		sums[at + run.at + RUN_SQUARES] += cells.squares[cell];
		if (run.hasBlocks) sums[at + run.at + RUN_BLOCKS + cells.slot[cell] / 2] += weight;
	}

	/** @param {Uint32Array[]} lists Of cells. @returns {Tally} */
	tally(...lists) {
		const sums = new Float64Array(this.width);
		for (const list of lists) for (let i = 0; i < list.length; i++) this.add(list[i], sums, 0);
		return sums;
	}

	/** Tallies that lie side by side, so that a million cells can be added to them quickly. @param {number} count */
	tallies(count) {
		const sums = new Float64Array(count * this.width);
		/** @param {number} index @returns {Tally} */
		const get = (index) => sums.subarray(index * this.width, (index + 1) * this.width);
		return { sums, get };
	}

	/** @param {Tally} tally */
	isEmpty(tally) {
		return !tally[SAMPLES] && !(this.runs.length && tally[BASE_SAMPLES]);
	}
}
