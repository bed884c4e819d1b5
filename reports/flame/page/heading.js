// The words around the graph: what it is of, what 100% is, the legend, and what the page leaves out.
import { measure } from "./answers.js";
import { palette } from "./colors.js";
import { element, find, make } from "./dom.js";
import { costText, describeChange, describeCost, describeMatch } from "./figures.js";
import { formatCount, formatTime } from "./words.js";
/** @import { Answers } from "./answers.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Data } from "./unpack.js" */

/** What does not depend on the view, and can be shown before the stacks are unpacked. @param {Data} data */
export function fillHeading({ heading, warnings }) {
	const [title, ...scope] = heading.split("\n").filter((line) => line && !line.startsWith("100% is "));

	element("#title").textContent = title;
	element("#scope").textContent = scope.join(" · ");
	element("#warnings summary").textContent = formatCount(warnings.length, "warning");
	element("#warnings ul").append(...warnings.map(({ message }) => make("li", {}, message)));
	Object.assign(find("#warnings", HTMLDetailsElement), { hidden: !warnings.length, open: warnings.length <= 2 });
}

/** @param {Answers} answers */
function describeWhole({ selected, narrowing: { group, window, only } }) {
	const { change } = measure(selected, selected.total);
	const limits = [
		group && `${selected.profile.data.grouping} ${group.name}`,
		window && `from ${formatTime(window.from)} to ${formatTime(window.to)}`,
		only && `only ${only}`,
	].filter(Boolean);
	const figures = change ? describeChange(selected, change) : describeCost(selected, selected.total);

	return ["100% is ", ...figures, ...limits.flatMap((limit) => [" ", make("mark", {}, String(limit))])];
}

/** @param {Answers} answers */
function describeSearch({ selected, search }) {
	if (!search) return [];
	if (!search.found) return [make("span", { className: "caution" }, search.error)];
	return selected.isEmpty(search.matched.tally) ? ["No match"] : ["Matched ", ...describeMatch(selected, search.matched)];
}

/** @param {Profile} profile @returns {[title: string, color: string][]} */
function legendOf({ data, frames, isHidden, hasWaits }) {
	if (data.isComparison)
		return [["Costs more", palette.change(1, 0.8)], ["Costs less", palette.change(-1, 0.8)], ["Noise, or the same", palette.noise()]];

	/** @type {[string, string][]} */
	const entries = data.kinds.flatMap(({ title }, kind) =>
		frames.some((frame, i) => frame.kind === kind && !isHidden[i]) ? [[title, palette.kind(data, kind)]] : [],
	);
	const stripes = `repeating-linear-gradient(135deg, ${palette.waiting()} 0 3px, ${palette.waitingStripe()} 3px 4px)`;
	return hasWaits ? [...entries, ["Waiting", stripes]] : entries;
}

/** @param {Answers} answers */
function describeOmissions({ selected }) {
	const { prunedBelow, time, minPercent, isComparison } = selected.profile.data;
	const lostTime = time.tick ? `time goes in steps of ${formatTime(time.tick)}` : "it has no times";

	return [
		selected.isEmpty(selected.total) && "No samples are selected.",
		prunedBelow &&
			`The profile is too large for a page, so calls of less than ${costText(selected, prunedBelow)} may be drawn as [pruned]. ` +
				"Widths are exact, but searches and tables can fall short of the commands.",
		time.isCoarse && `The profile is too large for a page, so ${isComparison ? "the noise of a single run may be understated" : lostTime}.`,
		minPercent && `Frames of less than ${minPercent}% are not drawn.`,
	];
}

/** @param {Answers} answers */
export function showHeading(answers) {
	const entries = legendOf(answers.selected.profile).map(([title, color]) => {
		const swatch = make("i", {});
		swatch.style.background = color;
		return make("li", {}, swatch, title);
	});

	element("#whole").replaceChildren(...describeWhole(answers));
	element("#matched").replaceChildren(...describeSearch(answers));
	element("#legend").replaceChildren(...entries);
	element("#omissions").textContent = describeOmissions(answers).filter(Boolean).join(" ");
}
