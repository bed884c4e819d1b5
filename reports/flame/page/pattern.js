// The pattern language of docs/patterns.md. It must agree with query/match/pattern.c.
import { PatternError, RegexRunner, escapeRegex } from "./regex.js";
/** @import { Frame, Label, Profile } from "./profile.js" */

/** @param {string} text @param {boolean} isExact @returns {(qualified: string, full: string) => boolean} */
function compileText(text, isExact) {
	const readsParameters = text.includes("(");
	if (isExact) return (qualified, full) => qualified === text || full === text;
	return (qualified, full) => qualified.includes(text) || (readsParameters && full.includes(text));
}

/** For text and =name. @param {string} text @param {boolean} isExact @returns {(frame: Frame) => boolean} */
function compileName(text, isExact) {
	const test = compileText(text, isExact);
	const testRust = compileText(text.replace(/(?<!^)<[A-Z](, ?[A-Z])*>/g, ""), isExact);

	return (frame) => {
		if ((isExact || !frame.isUnresolved) && test(frame.qualified, frame.full)) return true;
		if (frame.otherNames?.some(([qualified, full, isRust]) => (isRust ? testRust : test)(qualified, full))) return true;
		if (frame.showsRaw) return test(frame.shown, frame.shown) && !frame.full.includes(text);
		return frame.renamed !== undefined && frame.shown.includes(text) && test(frame.renamed, frame.shown);
	};
}

export class FrameMatcher {
	/** @param {Profile} profile */
	constructor({ frames, data }) {
		this.frames = frames;
		this.sets = data.sets;
		this.regexes = new RegexRunner(frames.map(({ full, isUnresolved, otherNames = [] }) => (isUnresolved ? [] : [full]).concat(otherNames.map((name) => name[1]))));
	}

	/** @param {(frame: Frame) => unknown} test */
	where(test) {
		return Uint8Array.from(this.frames, (frame) => (test(frame) ? 1 : 0));
	}

	/** 1 for each frame that matches. It may throw a PatternError. @param {string} pattern */
	async match(pattern) {
		const [, form = "", text] = /^(=|re:|bin:|@)?(.*)$/s.exec(pattern) ?? [];

		if (form === "@") {
			const set = this.sets.indexOf(pattern);
			if (set < 0) throw new PatternError(`The sets are ${this.sets.join(" ")}`);
			return this.where((frame) => frame.sets & (1 << set));
		}
		if (!text) throw new PatternError("The pattern is empty");
		if (form === "bin:") return this.where((frame) => frame.binary?.includes(text) || frame.otherPath?.includes(text));
		return form === "re:" ? this.regexes.run(text) : this.where(compileName(text, form === "="));
	}

	/** One that matches all frames of a name, of which a comparison's stable name can have several. @param {Label} label */
	patternFor(label) {
		const frames = label.frames.map((index) => this.frames[index]);
		if (frames.every(({ shown }) => shown === frames[0].shown)) return `=${frames[0].shown}`;
		if (frames[0].isUnresolved) return `bin:${label.name.slice(1).replace(/PID.*/, "")}`;
		return `re:^(${[...new Set(frames.map(({ full }) => escapeRegex(full)))].join("|")})$`;
	}
}
