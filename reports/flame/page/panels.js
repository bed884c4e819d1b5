// Beside the graph: the table of functions, and the three questions about the chosen one.
import { rememberLast } from "./answers.js";
import { caveatFor, commandFor } from "./command.js";
import { element, make } from "./dom.js";
import { describeMatch } from "./figures.js";
import { QUESTIONS } from "./questions.js";
import { WEIGHT } from "./selection.js";
import { changeColumns, costColumn, fillTable, revealRow, shareColumn } from "./table.js";
import { formatCount } from "./words.js";
/** @import { Navigate } from "./address.js" */
/** @import { Answers, FunctionRow, PathRow } from "./answers.js" */
/** @import { Found } from "./questions.js" */
/** @import { Selected } from "./selection.js" */
/** @import { Column } from "./table.js" */

/** @param {Selected} selected @param {string} compare @returns {Column<FunctionRow>[]} */
function functionColumns(selected, compare) {
	if (selected.profile.data.isComparison) return changeColumns(selected, (row) => (compare === "total" ? row.total : row.self));
	return [shareColumn(selected, "self", "Self", (row) => row.self), shareColumn(selected, "total", "Total", (row) => row.total)];
}

/**
 * @param {Navigate} navigate @param {Selected} selected @param {FunctionRow[]} all
 * @param {Found | undefined} found @param {string} sort @param {string} compare
 */
function drawFunctions(navigate, selected, all, found, sort, compare) {
	const columns = functionColumns(selected, compare);
	const isReversed = sort.startsWith("-");
	const usual = columns.find(({ key }) => key === "change") ?? columns[0];
	const sorted = sort.endsWith("name") ? null : (columns.find(({ key }) => key === sort.replace("-", "")) ?? usual);
	const rows = all.filter(({ label }) => !found || label.frames.some((frame) => found.matches[frame]));
	const headers = [...columns, { key: "name", title: "Function" }].map(({ key, title }) => {
		const isSorted = key === (sorted?.key ?? "name");
		const onclick = () => navigate({ sort: isSorted && !isReversed ? `-${key}` : key });
		const order = isReversed === Boolean(sorted) ? "ascending" : "descending";
		return make("th", { ariaSort: isSorted ? order : null }, make("button", { type: "button", name: key, onclick }, title));
	});

	rows.sort((a, b) => (sorted && (sorted.size(b) - sorted.size(a) || b.total.tally[WEIGHT] - a.total.tally[WEIGHT])) || (a.label.name < b.label.name ? -1 : 1));
	if (isReversed) rows.reverse();
	element("#function-count").textContent = `${formatCount(rows.length, "function")}${found ? ` of ${all.length.toLocaleString("en-US")}` : ""}`;
	fillTable(element("#functions"), { selected, headers, columns, rows, choose: (chosen) => navigate({ chosen }), empty: "" });
}

/** @param {Answers} answers @param {Navigate} navigate */
function drawPaths({ selected, question, paths }, navigate) {
	const rows = paths();
	const whole = rows.reduce((sum, row) => sum + row.tally[WEIGHT], 0);
	/** @type {Column<PathRow>[]} */
	const columns = selected.profile.data.isComparison
		? changeColumns(selected, (row) => row)
		: [shareColumn(selected, "weight", "Share", (row) => row, whole), costColumn(selected, (row) => row)];
	const headers = [...columns, QUESTIONS[question]].map(({ title }) => make("th", {}, title));
	const hasInlined = selected.profile.data.options.some(([name]) => name === "inline");
	const absent = `It is in no selected sample.${hasInlined ? "" : " To find inlined calls, make the page with --inline."}`;
	const empty = question === "owners" ? "No selected sample ends in it, or in library code that it calls." : absent;

	fillTable(element("#paths"), { selected, headers, columns, rows, choose: (chosen) => navigate({ chosen }), empty });
}

/** @param {Answers} answers @param {Navigate} navigate */
function drawSubject(answers, navigate) {
	const { selected, subject, chosen, question, narrowing, view } = answers;
	const command = commandFor(selected.profile, narrowing, question, subject?.found?.pattern, view.compare);

	element("#subject").hidden = !subject?.found;
	element("#invitation").hidden = Boolean(subject?.found);
	element("#command").replaceChildren(...command.split(/(?<= )/).map((word) => make("span", {}, word)));
	element("#command-line").hidden = !command;
	element("#caveat").textContent = command && caveatFor(selected.profile, narrowing, subject?.found ? question : "");
	if (!subject?.found) return;

	element("#subject-name").textContent = chosen?.name ?? `All that match ${subject.found.pattern}`;
	element("#subject-cost").replaceChildren(...describeMatch(selected, subject.matched));
	for (const tab of element("#questions").querySelectorAll("button")) tab.ariaPressed = String(tab.value === question);
	drawPaths(answers, navigate);
}

/** @param {Navigate} navigate @returns {(answers: Answers) => void} */
export function createPanels(navigate) {
	// Choosing a function leaves the table where it was scrolled to.
	const redrawFunctions = rememberLast(drawFunctions);

	return (answers) => {
		const { selected, functions, search, view, chosen } = answers;

		redrawFunctions(navigate, selected, functions().rows, search?.found, view.sort, view.compare);
		for (const button of element("#functions").querySelectorAll("tbody button"))
			button.ariaCurrent = button.getAttribute("value") === chosen?.name ? "true" : null;
		drawSubject(answers, navigate);
		revealRow(element("#functions"), element("#functions").querySelector("tr:has([aria-current])"));
	};
}
