// Whether a change is more than noise. It must agree with query/statistics/ and comparison/change.c, which give the reasons.
import { BASE_SAMPLES, RUN_BLOCKS, RUN_SQUARES, SAMPLES, TIME_BLOCKS, WEIGHT } from "./selection.js";
import { studentQuantile, studentTail } from "./student.js";
/** @import { Selected, Tally } from "./selection.js" */

/**
 * @typedef {{value: number, sampling: number, unseen: number, betweenBlocks: number}} Reading Of one run; all but the first are variances.
 * @typedef {{mean: number, variance: number, freedom: number, runs: number, excess: number, isBorrowed?: boolean}} Estimate Of one side.
 */

const UNSEEN_SAMPLES = 2;
const BLOCK_FREEDOM = (2 * (TIME_BLOCKS - 1) ** 2) / (3 * TIME_BLOCKS - 4);

/** @param {Tally} tally @param {Tally} whole @param {Selected["runs"][number]} run @returns {Reading} */
function readRun(tally, whole, { at, per, hasBlocks }) {
	const typical = tally[at + SAMPLES] ? tally : whole;
	let steps = 0;

	for (let block = at + RUN_BLOCKS + 1; hasBlocks && block < at + RUN_BLOCKS + TIME_BLOCKS; block++)
		steps += (tally[block] - tally[block - 1]) ** 2;
	return {
		value: tally[at + WEIGHT] / per,
		sampling: tally[at + RUN_SQUARES] / per ** 2,
		unseen: (UNSEEN_SAMPLES * typical[at + RUN_SQUARES]) / Math.max(typical[at + SAMPLES], 1) / per ** 2,
		betweenBlocks: (TIME_BLOCKS * steps) / (2 * (TIME_BLOCKS - 1)) / per ** 2,
	};
}

/** @param {Selected} selected @param {Tally} tally @param {boolean} isBase @returns {Estimate} */
function estimateSide(selected, tally, isBase) {
	const runs = selected.runs.filter((run) => run.isBase === isBase);
	const readings = runs.map((run) => readRun(tally, selected.total, run));
	const n = runs.length;
	/** @param {(reading: Reading) => number} term */
	const sum = (term) => readings.reduce((partial, reading) => partial + term(reading), 0);
	const mean = sum(({ value }) => value) / n;
	const floor = sum(({ sampling, unseen }) => sampling + unseen / n) / n;

	if (n > 1) {
		const variance = Math.max(sum(({ value }) => (value - mean) ** 2) / (n - 1), floor) / n;
		return { mean, variance, freedom: n - 1, runs: n, excess: variance - floor / n };
	}
	const { betweenBlocks } = readings[0];
	const variance = runs[0].isUncounted ? Infinity : Math.max(betweenBlocks, floor);
	return { mean, variance, freedom: variance === betweenBlocks && variance > floor ? BLOCK_FREEDOM : Infinity, runs: 1, excess: 0 };
}

/** A single run is as noisy as the other side's several. @param {Estimate} single @param {Estimate} several @returns {Estimate} */
function borrowNoise(single, several) {
	if (single.runs !== 1 || several.runs === 1 || several.mean <= 0) return single;

	const scale = single.mean / several.mean;
	const variance = several.runs * ((several.variance - several.excess) * scale + several.excess * scale ** 2);
	const isNoisier = variance > single.variance || single.variance === Infinity;
	return isNoisier ? { ...single, variance, freedom: several.freedom, isBorrowed: true } : single;
}

/** An end of Fieller's interval for top / bottom. @param {Estimate} top @param {Estimate} bottom @param {number} t */
function leastRatio(top, bottom, t) {
	const a = bottom.mean ** 2 - t * t * bottom.variance;
	const b = top.mean * bottom.mean;
	const c = top.mean ** 2 - t * t * top.variance;
	return c > 0 ? c / (b + Math.sqrt(Math.max(b * b - a * c, 0))) : 0;
}

export class Change {
	/** @param {Selected} selected @param {Tally} tally */
	constructor(selected, tally) {
		const base = estimateSide(selected, tally, true);
		const head = estimateSide(selected, tally, false);

		this.base = borrowNoise(base, head);
		this.head = borrowNoise(head, base);
		this.amount = head.mean - base.mean;
		this.percent = this.amount && (100 * this.amount) / base.mean;
		this.inBase = tally[BASE_SAMPLES] > 0;
		this.inHead = tally[SAMPLES] > 0;
		this.alpha = selected.profile.data.alpha;

		const variance = this.base.variance + this.head.variance;
		const ofHead = this.head.variance / variance;
		this.isTested = variance < Infinity;
		this.freedom =
			this.base.isBorrowed || this.head.isBorrowed || Number.isNaN(ofHead)
				? Math.min(this.base.freedom, this.head.freedom)
				: 1 / (ofHead ** 2 / this.head.freedom + (1 - ofHead) ** 2 / this.base.freedom);
		this.p = 2 * studentTail(this.amount && Math.abs(this.amount) / Math.sqrt(variance), this.freedom);
		this.isSignificant = this.p < this.alpha;
	}

	/** In percent, and not corrected for the number of tests. */
	interval() {
		const t = studentQuantile(this.alpha / 2, this.freedom);
		return [leastRatio(this.head, this.base, t), 1 / leastRatio(this.base, this.head, t)].map((ratio) => 100 * (ratio - 1));
	}

	get isNoise() {
		return this.isTested && !this.isSignificant;
	}

	get direction() {
		if (!this.amount) return "same";
		if (this.inBase !== this.inHead) return this.inHead ? "appeared" : "vanished";
		return this.amount > 0 ? "grew" : "shrank";
	}

	/** As the Status column of `diff` words it. */
	get status() {
		if (this.isSignificant) return this.direction;
		if (this.isTested && this.inBase === this.inHead) return "noise";
		return `${this.direction}, ${this.isTested ? "noise" : "untested"}`;
	}
}

/** Makes them one family, by Benjamini-Hochberg. Returns the level that a p had to be below. @param {Change[]} changes @param {number} alpha */
export function correctFamily(changes, alpha) {
	const tests = changes.filter((change) => change.inBase || change.inHead);
	const sorted = Float64Array.from(tests, (change) => change.p).sort();
	let passed = sorted.length;

	while (passed > 1 && sorted[passed - 1] >= (alpha * passed) / sorted.length) passed--;
	const level = sorted.length ? (alpha * passed) / sorted.length : alpha;
	for (const change of changes) change.isSignificant = change.p < level;
	return level;
}
