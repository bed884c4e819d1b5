// The regexes of the command line, which are PCRE2's, on the browser's engine.

/** What is wrong with a pattern, in words for whoever typed it. */
export class PatternError extends Error {}

const REGEX_PATIENCE_MS = 2000;

/** @type {Record<string, string>} */
const POSIX_CLASSES = {
	alnum: "a-zA-Z0-9",
	alpha: "a-zA-Z",
	blank: " \\t",
	digit: "0-9",
	lower: "a-z",
	punct: "!-\\/:-@\\[-`\\{-~",
	space: "\\s",
	upper: "A-Z",
	word: "\\w",
	xdigit: "0-9a-fA-F",
};

/** @type {Record<string, string>} */
const OTHER_SPELLINGS = { "\\A": "^", "\\z": "$", "\\Z": "$", "\\h": "[ \\t]", "(?P<": "(?<" };

/** @param {string} text */
export function escapeRegex(text) {
	return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** JavaScript's Unicode mode refuses an escape that is not needed, and a bracket that lacks one. @param {string} token */
function literal(token) {
	return `\\u{${token.codePointAt(token.startsWith("\\") ? 1 : 0)?.toString(16)}}`;
}

/** @param {string} members What stands between the brackets of a class. */
function translateClass(members) {
	return members.replace(/\[:(\w+):\]|\\[^a-zA-Z0-9]|\]/gu, (token, name) =>
		name ? (POSIX_CLASSES[name] ?? "\\?") : literal(token),
	);
}

/** Whatever is left that only PCRE2 knows, such as "a++", is then a SyntaxError. @param {string} source */
function translateRegex(source) {
	const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
	const tokens =
		/\\Q(.*?)(?:\\E|$)|\[(\^?)(\]?(?:\[:\w+:\]|\\.|[^\]\\])*)\]|\\[pP]\{\w+\}|\\.|\(\?P<|\{\d+(?:,\d*)?\}|[\]{}]/gsu;
	const body = source.slice(prefix.length).replace(tokens, (token, quoted, negation, members) => {
		if (quoted !== undefined) return escapeRegex(quoted);
		if (members !== undefined) return `[${negation}${translateClass(members)}]`;
		return OTHER_SPELLINGS[token] ?? (/^(\\[^a-zA-Z0-9]|[\]{}])$/u.test(token) ? literal(token) : token);
	});
	return new RegExp(body, `${flags}u`);
}

/** The whole script of the worker. It is sent the texts once, and then one regex after another. */
function serveRegexes() {
	/** @type {string[][]} */
	let texts = [];
	onmessage = ({ data }) => {
		if (data instanceof RegExp) postMessage(Uint8Array.from(texts, (names) => Number(names.some((name) => data.test(name)))));
		else texts = data;
	};
}

/** Tries regexes on some texts in a worker, which can be stopped when one runs away. */
export class RegexRunner {
	/** @param {string[][]} texts */
	constructor(texts) {
		this.texts = texts;
		/** @type {Worker | null} */
		this.idle = null;
		this.script = URL.createObjectURL(new Blob([`(${serveRegexes})()`], { type: "text/javascript" }));
		/** @type {(() => void) | null} */
		this.giveUp = null;
	}

	startWorker() {
		const worker = new Worker(this.script);
		worker.postMessage(this.texts);
		return worker;
	}

	/** Whether it finds something in any text of each list. An earlier one that still runs is given up. @param {string} source @returns {Promise<Uint8Array>} */
	async run(source) {
		let regex;
		try {
			regex = translateRegex(source);
		} catch {
			throw new PatternError("Not a regex that a browser can read");
		}
		this.giveUp?.();

		const worker = this.idle ?? this.startWorker();
		this.idle = null;
		worker.postMessage(regex);
		return new Promise((resolve, reject) => {
			const giveUp = () => {
				clearTimeout(timer);
				worker.terminate();
				reject(new PatternError("The regex takes too long; nested repeats such as (a+)+ are the usual cause"));
			};
			const timer = setTimeout(giveUp, REGEX_PATIENCE_MS);

			this.giveUp = worker.onerror = giveUp;
			worker.onmessage = ({ data }) => {
				clearTimeout(timer);
				this.giveUp = null;
				this.idle = worker;
				resolve(data);
			};
		});
	}
}
