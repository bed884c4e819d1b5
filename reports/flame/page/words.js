// Numbers, times and names as people read them.

/** @type {Intl.NumberFormat[]} */
const formatsByDecimals = [];
/** @type {Record<string, number>} */
const NANOSECONDS = { h: 3600e9, min: 60e9, s: 1e9, ms: 1e6, us: 1e3, µs: 1e3, ns: 1 };

/** @param {number} value */
export function formatNumber(value, decimals = 0) {
	formatsByDecimals[decimals] ??= new Intl.NumberFormat("en-US", {
		minimumFractionDigits: decimals,
		maximumFractionDigits: decimals,
	});
	return formatsByDecimals[decimals].format(value);
}

/** @param {number} count @param {string} noun */
export function formatCount(count, noun) {
	return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} cost @param {string} unit */
export function formatCost(cost, unit) {
	if (unit !== "ns") return `${formatNumber(cost, Number.isInteger(cost) || cost >= 1000 ? 0 : 2)} ${unit}`;
	if (cost >= 1e10) return `${formatNumber(cost / 1e9, 2)} s`;
	if (cost >= 1e5 || cost === 0) return `${formatNumber(cost / 1e6, 2)} ms`;
	return cost >= 1e3 ? `${formatNumber(cost / 1e3, 2)} µs` : `${formatNumber(cost)} ns`;
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
	const percent = whole > 0 ? (100 * part) / whole : 0;
	return percent > 0 && percent < 0.005 ? "<0.01%" : `${formatNumber(percent, 2)}%`;
}

/** @param {number} value @param {(size: number) => string} format */
export function withSign(value, format) {
	return (value < 0 ? "−" : "+") + format(Math.abs(value));
}

/** @param {number} percent */
export function formatPercentChange(percent, decimals = 2) {
	return withSign(percent, (size) => (size === Infinity ? "∞" : `${formatNumber(size, decimals)}%`));
}

/** To the nanosecond, as --from takes it. @param {number} time In ns. */
export function formatTime(time) {
	const unit = ["s", "ms", "us"].find((name) => time >= NANOSECONDS[name]) ?? (time ? "ns" : "s");
	return `${time / NANOSECONDS[unit]}${unit}`;
}

/** In ns, or NaN. A bare number is seconds. @param {string} text */
export function parseTime(text) {
	const [, number, unit] = /^\s*([\d.]+)\s*(\S*)\s*$/.exec(text) ?? [];
	return Math.round(Number(number) * NANOSECONDS[unit || "s"]);
}

/** @param {string} name */
function withoutTemplateArguments(name) {
	let depth = 0;
	let kept = "";
	for (const letter of name) {
		if (letter === "<" && kept && !/operator<?$/.test(kept)) depth++;
		else if (letter === ">" && depth) depth--;
		else if (!depth) kept += letter;
	}
	return kept;
}

/**
 * A name loses its parameters, then template arguments, then packages and scopes, and last its end.
 *
 * @param {{name: string, brief: string}} label
 * @param {number} columns
 */
export function fitName({ name, brief }, columns) {
	if (name.length <= columns) return name;
	if (brief.length <= columns) return brief;

	let text = withoutTemplateArguments(brief);
	for (let scope; text.length > columns && (scope = /^…?[\w.()*-]+?(::|\/|\.(?=[^/]*$))(?=\D)/.exec(text)); )
		text = `…${text.slice(scope[0].length)}`;
	return text.length > columns ? `${text.replace(/^…/, "").slice(0, columns - 1)}…` : text;
}
