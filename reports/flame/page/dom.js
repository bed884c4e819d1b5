// Names come from recordings, so they only ever become text nodes, attributes or canvas text.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 */
export function find(selector, type) {
	const found = document.querySelector(selector);
	if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
	return found;
}

/** @param {string} selector */
export function element(selector) {
	return find(selector, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
	const made = Object.assign(document.createElement(tag), properties);
	made.append(...children);
	return made;
}

/** Gives a canvas its size in CSS pixels, and clears it. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function prepareCanvas(canvas, width, height) {
	const context = canvas.getContext("2d");
	if (!context) throw new Error("the browser cannot draw");
	canvas.style.height = `${height}px`;
	canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
	canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
	context.scale(devicePixelRatio, devicePixelRatio);
	return context;
}

/** To the screen's own pixels. @param {number} length */
export function snap(length) {
	return Math.round(length * devicePixelRatio) / devicePixelRatio;
}
