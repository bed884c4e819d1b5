// Tables of names and their figures. They can have 100,000 rows, so rows are made as they are scrolled to.
import { colorOfLabel } from "./colors.js";
import { make } from "./dom.js";
import { amountText, costText, figure, intervalFigures, percentText, shareText, verdictClass } from "./figures.js";
import { SAMPLES, WAITING, WEIGHT } from "./selection.js";
import { fitName, formatCost, formatNumber, formatShare } from "./words.js";
/** @import { Measured } from "./answers.js" */
/** @import { Change } from "./change.js" */
/** @import { Label } from "./profile.js" */
/** @import { Selected } from "./selection.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(row: Row) => number} size What it is sorted by, largest first.
 * @property {(row: Row) => HTMLTableCellElement} cell
 */

const ROWS_AT_ONCE = 100;
const NAME_COLUMNS = { alone: 40, compared: 28 };

/**
 * A share, on a bar of that length whose waiting part has its own colour.
 *
 * @template Row
 * @param {Selected} selected @param {string} key @param {string} title
 * @param {(row: Row) => Measured} of
 * @returns {Column<Row>}
 */
export function shareColumn(selected, key, title, of, whole = selected.total[WEIGHT]) {
	/** @param {Row} row */
	const cell = (row) => {
		const { tally } = of(row);
		const hint = `${costText(selected, tally[WEIGHT])}, ${shareText(selected, tally[WEIGHT])} of all; samples: ${formatNumber(tally[SAMPLES])}`;
		const made = make("td", { className: "share", title: hint }, figure(tally[WEIGHT], formatShare(tally[WEIGHT], whole), key));

		made.style.setProperty("--all", `${(100 * tally[WEIGHT]) / whole || 0}%`);
		made.style.setProperty("--running", `${(100 * (tally[WEIGHT] - tally[WAITING])) / whole || 0}%`);
		return made;
	};
	return { key, title, size: (row) => of(row).tally[WEIGHT], cell };
}

/**
 * @template Row
 * @param {Selected} selected @param {(row: Row) => Measured} of
 * @returns {Column<Row>}
 */
export function costColumn(selected, of) {
	/** @param {Row} row */
	const size = (row) => of(row).tally[WEIGHT];
	const title = selected.profile.data.unit === "ns" ? "Time" : "Weight";
	return { key: "cost", title, size, cell: (row) => make("td", {}, costText(selected, size(row))) };
}

/**
 * The columns of `diff`.
 *
 * @template Row
 * @param {Selected} selected @param {(row: Row) => Measured} of
 * @returns {Column<Row>[]}
 */
export function changeColumns(selected, of) {
	const { unit } = selected.profile.data;
	/**
	 * @param {string} title @param {(change: Change) => number} size @param {(change: Change) => (Node | string)[]} content
	 * @returns {Column<Row>}
	 */
	const column = (title, size, content) => {
		/** @param {Row} row */
		const changeOf = (row) => /** @type {Change} */ (of(row).change);
		/** @param {Row} row */
		const cell = (row) => make("td", { className: verdictClass(changeOf(row)) }, ...content(changeOf(row)));
		return { key: title.toLowerCase(), title, size: (row) => size(changeOf(row)), cell };
	};

	return [
		column("Before", ({ base }) => base.mean, ({ base }) => [figure(base.mean, formatCost(base.mean, unit), "before")]),
		column("After", ({ head }) => head.mean, ({ head }) => [figure(head.mean, formatCost(head.mean, unit), "after")]),
		column("Change", ({ amount }) => Math.abs(amount), (change) => [amountText(selected, change), make("small", { className: "status" }, change.status)]),
		column("By", ({ percent }) => Math.abs(percent), (change) => [percentText(change), make("small", {}, ...intervalFigures(change))]),
	];
}

/**
 * @template {{label: Label}} Row
 * @param {HTMLElement} scroller
 * @param {object} table
 * @param {Selected} table.selected
 * @param {HTMLTableCellElement[]} table.headers The last is that of the names.
 * @param {Column<Row>[]} table.columns
 * @param {Row[]} table.rows
 * @param {(name: string) => void} table.choose
 * @param {string} table.empty What to say if there are no rows.
 */
export function fillTable(scroller, { selected, headers, columns, rows, choose, empty }) {
	const { data } = selected.profile;
	const nameColumns = data.isComparison ? NAME_COLUMNS.compared : NAME_COLUMNS.alone;
	const body = make("tbody", {});
	/** @param {Row} row */
	const makeRow = (row) => {
		const { name, binary, kind, frames } = row.label;
		const swatch = make("i", {});
		const button = make("button", { type: "button", value: name, disabled: !frames.length }, swatch, fitName(row.label, nameColumns));
		const onclick = frames.length ? () => choose(name) : null;

		swatch.style.background = colorOfLabel(data, row.label);
		const nameCell = make("td", { className: "name", title: [name, data.kinds[kind].title, binary].filter(Boolean).join("\n") }, button);
		return make("tr", { onclick }, ...columns.map((column) => column.cell(row)), nameCell);
	};
	const addRows = () => body.append(...rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE).map(makeRow));

	addRows();
	headers[headers.length - 1].className = "name";
	scroller.replaceChildren(rows.length ? make("table", {}, make("thead", {}, make("tr", {}, ...headers)), body) : make("p", {}, empty));
	scroller.scrollTop = 0;
	scroller.onscroll = () => {
		if (scroller.scrollTop + 3 * scroller.clientHeight > scroller.scrollHeight) addRows();
	};
}

/** Scrolls the table alone, and not the page around it. @param {HTMLElement} scroller @param {Element | null} row */
export function revealRow(scroller, row) {
	if (!row) return;
	const { top, bottom, height } = row.getBoundingClientRect();
	const frame = scroller.getBoundingClientRect();

	scroller.scrollTop += Math.min(top - height - frame.top, 0) + Math.max(bottom - frame.bottom, 0);
}
