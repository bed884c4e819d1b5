// The colours of the graph and the time axis, in the light and in the dark.
import { hashText } from "./address.js";
/** @import { Change } from "./change.js" */
/** @import { Label } from "./profile.js" */
/** @import { Data } from "./unpack.js" */

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const HUES = { slower: 4, faster: 214, match: 325, waiting: 180 };
const HATCH_SIZE = 6;

/** @param {number} hue @param {number} saturation @param {number} strength From 0, pale, to 1. */
function shade(hue, saturation, strength) {
	return darkScheme.matches
		? `hsl(${hue} ${0.85 * saturation}% ${20 + 22 * strength}%)`
		: `hsl(${hue} ${saturation}% ${92 - 28 * strength}%)`;
}

export const palette = {
	match: () => shade(HUES.match, 95, 0.9),
	noise: () => shade(220, 6, darkScheme.matches ? 0.4 : 0.15),
	waiting: () => shade(HUES.waiting, 42, 0.4),
	waitingStripe: () => shade(HUES.waiting, 42, 0.72),
	/** @param {number} amount @param {number} strength */
	change: (amount, strength) => shade(amount > 0 ? HUES.slower : HUES.faster, 85, strength),
	/** @param {Data} data @param {number} kind */
	kind: (data, kind, strength = 0.75) => shade(data.kinds[kind].hue, data.kinds[kind].saturation, strength),
};

/** Neighbours of one kind differ in shade. @param {Data} data @param {Label} label */
export function colorOfLabel(data, { name, kind, frames }) {
	return palette.kind(data, kind, frames.length ? 0.5 + (0.42 * (hashText(name.slice(-60)) % 101)) / 100 : 0.35);
}

/** The deeper, the larger a part of the box has changed. @param {Change} change */
export function colorOfChange({ amount, isNoise, base, head }) {
	if (isNoise || !amount) return palette.noise();
	return palette.change(amount, 0.2 + 0.8 * Math.sqrt(Math.abs(amount) / Math.max(base.mean, head.mean)));
}

/** Waiting is striped, so that it does not rest on colour alone. @param {CanvasRenderingContext2D} target */
export function waitingFill(target) {
	const tile = new OffscreenCanvas(HATCH_SIZE, HATCH_SIZE);
	const context = tile.getContext("2d");

	if (!context) return palette.waiting();
	context.fillStyle = palette.waiting();
	context.fillRect(0, 0, HATCH_SIZE, HATCH_SIZE);
	context.fillStyle = palette.waitingStripe();
	for (let x = 0; x < HATCH_SIZE; x++) context.fillRect(x, HATCH_SIZE - 1 - x, 1, 1);
	return target.createPattern(tile, "repeat") ?? palette.waiting();
}
