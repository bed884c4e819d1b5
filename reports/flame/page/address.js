// What is being looked at. It lives in the page's address alone, so reload, links and Back keep it.

const DEFAULT_VIEW = {
	/** The name of a group, whether that is a thread, a process or a layer. */
	thread: "",
	from: "",
	to: "",
	/** "running" or "waiting" */
	only: "",
	/** The part of the time axis that is drawn, as "FROM-TO". */
	axis: "",
	inverted: "",
	/** Whose widths a comparison draws: "before" or "after". */
	widths: "",
	/** Both are paths of boxes: one from the root, and one in the inverted graph. */
	zoom: "",
	leaves: "",
	search: "",
	/** The name of a function. */
	chosen: "",
	ask: "callees",
	/** The key of a column of the table, after a "-" for the opposite order. */
	sort: "",
	/** What the table of a comparison compares: "self" or "total". */
	compare: "self",
};

/**
 * @typedef {typeof DEFAULT_VIEW} View
 * @typedef {(change: Partial<View>) => void} Navigate
 */

const VIEW_KEYS = /** @type {(keyof View)[]} */ (Object.keys(DEFAULT_VIEW));

export function readView() {
	const given = new URLSearchParams(location.hash.slice(1));
	const view = { ...DEFAULT_VIEW };
	for (const key of VIEW_KEYS) view[key] = given.get(key) ?? view[key];
	return view;
}

/** Typing a search is one step of the history, however many keys it takes. @param {Partial<View>} change */
export function writeView(change) {
	const view = { ...readView(), ...change };
	const given = VIEW_KEYS.filter((key) => view[key] !== DEFAULT_VIEW[key]).map((key) => [key, view[key]]);
	const fragment = String(new URLSearchParams(given));
	const isTyping = Boolean(change.search);

	if (fragment === location.hash.slice(1)) return;
	history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", `#${fragment}`);
}

/** FNV-1a. In a path it is short, and unlike an index it means the same in tomorrow's page. @param {string} text */
export function hashText(text) {
	let hash = 0x811c9dc5;
	for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
	return hash >>> 0;
}
