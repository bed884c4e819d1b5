// The figures of one box, beside the pointer.
import { element, make } from "./dom.js";
import { amountText, costText, intervalFigures, percentText, shareText, verdictClass } from "./figures.js";
import { SAMPLES } from "./selection.js";
import { formatNumber, formatShare } from "./words.js";
/** @import { Answers } from "./answers.js" */
/** @import { Box } from "./boxes.js" */
/** @import { Change } from "./change.js" */

/** @typedef {(Node | string)[][]} Facts A title and its figures, for each row. */

/** @param {Answers} answers @param {Box} box @returns {Facts} */
function factsOfCost({ selected, tree, zoomed, view }, box) {
	/** @param {string} title @param {number} weight */
	const fact = (title, weight) => [title, costText(selected, weight), shareText(selected, weight)];
	const facts = [fact("Total", box.weight)];

	if (selected.profile.hasWaits) facts.push(fact("Running", box.weight - box.other), fact("Waiting", box.other));
	if (!view.inverted) facts.push(fact("Self", tree.childrenOf(box).reduce((left, child) => left - child.weight, box.weight)));
	if (box.depth > zoomed.depth && zoomed.parent) facts.push(["Of the zoom", "", formatShare(box.weight, zoomed.weight)]);
	facts.push(["Samples", formatNumber(tree.tallyOf(box)[SAMPLES])]);
	return facts;
}

/** @param {Answers} answers @param {Box} box @param {Change} change @returns {Facts} */
function factsOfChange({ selected }, box, change) {
	const interval = intervalFigures(change);

	return [
		["Before", costText(selected, box.other, true), shareText(selected, box.other, true)],
		["After", costText(selected, box.weight), shareText(selected, box.weight)],
		["Change", amountText(selected, change), percentText(change)],
		...(interval.length ? [["Interval", "", make("span", {}, ...interval)]] : []),
		["Status", "", make("span", { className: verdictClass(change) }, change.status)],
	];
}

export function hideTooltip() {
	element("#tooltip").hidden = true;
}

/** @param {Answers} answers @param {Box} box @param {Change | null} change */
export function fillTooltip(answers, box, change) {
	const { name, binary, kind, frames } = box.label;
	const origin = frames.length ? [answers.selected.profile.data.kinds[kind].title, binary] : [];
	const rows = (change ? factsOfChange(answers, box, change) : factsOfCost(answers, box)).map(([title, ...figures]) =>
		make("tr", {}, make("th", {}, title), ...figures.map((each) => make("td", {}, each))),
	);

	element("#tooltip").replaceChildren(
		make("b", {}, name),
		make("p", {}, origin.filter(Boolean).join(" · ")),
		make("table", {}, ...rows),
	);
}

/** @param {number} x @param {number} y */
export function placeTooltip(x, y) {
	const tooltip = element("#tooltip");

	tooltip.hidden = false;
	const { offsetWidth: width, offsetHeight: height } = tooltip;
	tooltip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - width - 8))}px`;
	tooltip.style.top = `${Math.max(0, y + 18 + height > innerHeight ? y - height - 18 : y + 18)}px`;
}
