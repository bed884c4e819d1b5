// Costs as the page writes them. A figure's element also holds its exact value.
import { make } from "./dom.js";
import { BASE_WEIGHT, SAMPLES, WAITING, WEIGHT } from "./selection.js";
import { formatCost, formatCount, formatPercentChange, formatShare, withSign } from "./words.js";
/** @import { Measured } from "./answers.js" */
/** @import { Change } from "./change.js" */
/** @import { Selected, Tally } from "./selection.js" */

/** @param {number} value @param {string} text */
export function figure(value, text, className = "") {
	return make("data", { value: String(value), className }, text);
}

/** @param {Selected} selected @param {number} weight */
export function costText({ profile }, weight, isBase = false) {
	return formatCost(weight * (isBase ? profile.baseScale : profile.scale), profile.data.unit);
}

/** Of all that is selected on that side. @param {Selected} selected @param {number} weight */
export function shareText({ total }, weight, isBase = false) {
	return formatShare(weight, total[isBase ? BASE_WEIGHT : WEIGHT]);
}

/** @param {Selected} selected @param {Change} change */
export function amountText({ profile }, { amount }) {
	return withSign(amount, (size) => formatCost(size, profile.data.unit));
}

/** "+12.00%", or "" for what the base lacks. @param {Change} change */
export function percentText(change) {
	return change.inBase ? formatPercentChange(change.percent) : "";
}

/** "+8.1% to +16.3%", or nothing where the text has no bounds either. @param {Change} change */
export function intervalFigures(change) {
	if (!change.inBase || !change.isTested) return [];
	const [low, high] = change.interval().map((end, i) => figure(end, formatPercentChange(end, 1), i ? "high" : "low"));
	return [low, " to ", high];
}

/** The class that colours a change. @param {Change | null} change */
export function verdictClass(change) {
	if (!change?.isSignificant) return change?.isNoise ? "noise" : "";
	return change.amount > 0 ? "grew" : "shrank";
}

/** "131.25 ms in 525 samples", and how much of that is waiting. @param {Selected} selected @param {Tally} tally */
export function describeCost(selected, tally) {
	const { data, scale, hasWaits } = selected.profile;
	const samples = figure(tally[SAMPLES], formatCount(tally[SAMPLES], "sample"), "samples");

	return [
		figure(tally[WEIGHT], costText(selected, tally[WEIGHT]), "weight"),
		...(scale === 1 ? [] : [" per unit"]),
		...(data.unit === "samples" && scale === 1 ? [] : [" in ", samples]),
		...(hasWaits ? [", ", figure(tally[WAITING], costText(selected, tally[WAITING]), "waiting"), " of it waiting"] : []),
	];
}

/** Both sides, and the change with its interval and verdict. @param {Selected} selected @param {Change} change */
export function describeChange(selected, change) {
	const { unit } = selected.profile.data;
	const interval = intervalFigures(change);

	return [
		figure(change.base.mean, formatCost(change.base.mean, unit), "before"),
		" before, ",
		figure(change.head.mean, formatCost(change.head.mean, unit), "after"),
		" after: ",
		make("b", { className: verdictClass(change) }, percentText(change) || amountText(selected, change)),
		...(interval.length ? [" (", ...interval, ")"] : []),
		`, ${change.status}`,
	];
}

/** Of a search, or of a function. @param {Selected} selected @param {Measured} measured */
export function describeMatch(selected, { tally, change }) {
	if (change) return describeChange(selected, change);
	return [make("b", {}, shareText(selected, tally[WEIGHT])), ", ", ...describeCost(selected, tally)];
}
