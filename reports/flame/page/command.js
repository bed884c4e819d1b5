// The command line that prints what the page shows.
import { QUESTIONS } from "./questions.js";
import { escapeRegex } from "./regex.js";
import { formatTime } from "./words.js";
/** @import { Group, Profile } from "./profile.js" */
/** @import { TimeWindow } from "./selection.js" */

/**
 * @typedef {{group: Group | undefined, window: TimeWindow | null, only: string}} Narrowing What the page has selected.
 * @typedef {[name: string, value: string | null][]} Options
 */

const WINDOW_OPTIONS = ["from", "to", "tail", "until-last", "after-first"];
/** They reshape stacks, and no command that the page suggests takes them. */
const SHAPE_OPTIONS = ["root", "fold-recursion", "split", "depth", "rules", "any-frame", "callers", "owners"];

/** For a POSIX shell, and for zsh, which expands a word that starts with "=". @param {string} word */
function quote(word) {
	return /^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Profile} profile @param {Group} group @returns {Options} */
function groupOptions({ data }, { ownName, pid, tid }) {
	// A comparison takes the pids out of names.
	const hasPids = data.isComparison && /[:-]PID/.test(ownName);
	const pattern = hasPids ? `re:^${escapeRegex(ownName).replace(/([:-])PID/g, "$1\\d+")}$` : `=${ownName}`;

	if (tid === "-1") return [[data.grouping, pattern]];
	return [["thread", pattern], ["pid", String(parseInt(pid))], ["tid", String(parseInt(tid))]];
}

/** @param {Options} options @param {string} only @returns {Options[number]} */
function optionForOnly(options, only) {
	const states = options.flatMap(([name, value]) => (name === "state" && value ? value.split(",") : []));

	if (only === "running") return ["state", "running"];
	return states.length ? ["state", states.filter((state) => state.trim() !== "running").join(",")] : ["trace-offcpu", "off-cpu"];
}

/** The page's own options, with what it has narrowed in place of the wider ones. @param {Profile} profile @param {Narrowing} narrowing */
function optionsFor(profile, { group, window, only }) {
	const { options } = profile.data;
	/** @type {Options} */
	const added = group ? groupOptions(profile, group) : [];

	if (window) added.push(["from", formatTime(window.from)], ["to", formatTime(window.to)]);
	if (only) added.push(optionForOnly(options, only));
	if (!options.some(([name]) => name === "focus"))
		for (const [name, value] of options) if (name === "root" || name === "split") added.push(["focus", value]);

	const dropped = [...SHAPE_OPTIONS, ...(window ? WINDOW_OPTIONS : []), ...added.map(([name]) => name)];
	return [...options.filter(([name]) => !dropped.includes(name)), ...added];
}

/** @param {Profile} profile @param {boolean} isBase */
function recordingsOf({ data }, isBase) {
	return (isBase ? data.baseFiles : data.files).map((path) => (/^-./.test(path) ? `./${path}` : path));
}

/**
 * Without a pattern, the command for the table of functions. "" if no command can say it.
 *
 * @param {Profile} profile @param {Narrowing} narrowing @param {string} question @param {string | undefined} pattern
 * @param {string} compare
 */
export function commandFor(profile, narrowing, question, pattern, compare) {
	const { isComparison, grouping } = profile.data;
	const options = optionsFor(profile, narrowing).flatMap(([name, value]) => [`--${name}`, ...(value === null ? [] : [value])]);
	const { command } = QUESTIONS[question];
	let words = ["top", ...recordingsOf(profile, false), ...options];

	if (narrowing.group && grouping === "layer") return "";
	if (isComparison) {
		if (pattern && command !== "split") return "";
		words = ["diff", ...recordingsOf(profile, true), "--vs", ...words.slice(1), ...(pattern ? ["--split", pattern] : [])];
		if (!pattern && compare === "total") words.push("--sort", compare);
	} else if (pattern) {
		words = [command, pattern.startsWith("-") ? `re:${escapeRegex(pattern)}` : pattern, ...words.slice(1)];
	}
	return ["perfsift", ...words].map(quote).join(" ");
}

/** Why the command's figures may differ, or "". @param {Profile} profile @param {Narrowing} narrowing @param {string} question */
export function caveatFor({ data, groups, frames }, { group }, question) {
	const hasInlined = data.hidesInlined || data.options.some(([name]) => name === "inline");
	const templates = 1 << data.sets.indexOf("@stl");
	const shaping = data.options.find(([name]) => ["root", "fold-recursion", "split"].includes(name));
	/** @param {Group} other */
	const sharesIds = (other) => other !== group && other.ownName === group?.ownName && parseInt(other.tid) === parseInt(group.tid);

	if (shaping) return `The command sees whole stacks, and this page what --${shaping[0]} has left of them.`;
	if (question === "owners" && !hasInlined && frames.some(({ sets }) => sets & templates))
		return "The command also finds owners that were inlined into library templates. For those, make the page with --inline.";
	return groups.all.some(sharesIds) ? "Several threads had this id, and the command counts them all." : "";
}
