// The flame graph: where its boxes lie, how they are painted, and moving among them.
import { rememberLast } from "./answers.js";
import { lineageOf, pathOf } from "./boxes.js";
import { Change } from "./change.js";
import { colorOfChange, colorOfLabel, palette, waitingFill } from "./colors.js";
import { element, find, make, prepareCanvas, snap } from "./dom.js";
import { costText, shareText } from "./figures.js";
import { fillTooltip, hideTooltip, placeTooltip } from "./tooltip.js";
import { fitName } from "./words.js";
/** @import { Navigate } from "./address.js" */
/** @import { Answers } from "./answers.js" */
/** @import { Box, BoxTree } from "./boxes.js" */
/** @import { Found } from "./questions.js" */

/** @typedef {{box: Box, x: number, width: number}} Placed */

const ROW_HEIGHT = 20;
const LABEL_PADDING = 4;
const THINNEST_BOX = 0.4;
const CALLERS_IN_SIGHT = 3;
const DIMMED = 0.55;

/**
 * What matches inside the boxes that are too thin to draw. Most of `malloc` often lies there.
 *
 * @param {Placed[][]} thinRows @param {BoxTree} tree @param {Found} found @param {boolean} drawsBase
 * @returns {Placed[][]} Each is as wide as its matching part.
 */
function findThinMatches(thinRows, tree, found, drawsBase) {
	/** @param {Box | null} box @returns {boolean} */
	const isUnderMatch = (box) => box !== null && (box.label.frames.some((frame) => found.matches[frame]) || isUnderMatch(box.parent));

	return thinRows.map((row) =>
		row.flatMap(({ box, x, width }) => {
			const part = tree.matchedPart(box, found, drawsBase);
			return part > 0 && !isUnderMatch(box.parent) ? { box, x, width: width * part } : [];
		}),
	);
}

export class Graph {
	/** @param {Answers} answers @param {Navigate} navigate */
	constructor(answers, navigate) {
		this.answers = answers;
		this.navigate = navigate;
		this.scroller = element("#scroller");
		this.canvas = find("#canvas", HTMLCanvasElement);
		/** @type {Placed[][]} By depth, from left to right. */
		this.rows = [];
		/** @type {Placed[][]} Likewise, those that are too thin to draw, though their parents are not. */
		this.thinRows = [];
		this.thinMatches = rememberLast(findThinMatches);
		/** @type {Box | null} Under the pointer, or reached with the keys. */
		this.current = null;
		/** @type {WeakMap<Box, Change>} */
		this.changes = new WeakMap();
		this.height = 0;
		this.pendingPaint = 0;

		this.scroller.addEventListener("scroll", () => this.repaint());
		new ResizeObserver(() => this.layOut()).observe(element("#graph"));
		this.canvas.addEventListener("mouseleave", () => this.setCurrent(null));
		this.canvas.addEventListener("mousemove", (event) => {
			const box = this.boxAt(event);
			if (box !== this.current) this.setCurrent(box);
			if (box) placeTooltip(event.clientX, event.clientY);
		});
		this.canvas.addEventListener("click", (event) => this.zoomTo(this.boxAt(event)));
	}

	/** @param {Answers} answers */
	show(answers) {
		const old = this.answers;
		const hasMoved = !this.rows.length || answers.zoomed !== old.zoomed || answers.drawsBase !== old.drawsBase;

		this.answers = answers;
		if (hasMoved) this.layOut();
		this.setCurrent(null);
		this.paint();
	}

	/** @param {Box} box */
	sizeOf(box) {
		return this.answers.drawsBase ? box.other : box.weight;
	}

	/** @param {Box} box */
	changeOf(box) {
		const { selected, tree, functions } = this.answers;
		let change = this.changes.get(box) ?? null;

		if (!change && selected.profile.data.isComparison) {
			change = new Change(selected, tree.tallyOf(box));
			change.isSignificant = change.p < (box.parent ? functions().level : change.alpha);
			this.changes.set(box, change);
		}
		return change;
	}

	/** It also scrolls to where the zoomed box has its callees in sight. */
	layOut() {
		const { tree, zoomed, selected, view } = this.answers;
		const fullWidth = this.scroller.clientWidth;
		const pixels = fullWidth / this.sizeOf(zoomed);
		const least = Math.max(THINNEST_BOX / pixels, (selected.profile.data.minPercent / 100) * this.sizeOf(tree.root));

		this.thinRows = [];
		this.rows = lineageOf(zoomed).map((box) => [{ box, x: 0, width: fullWidth }]);
		for (let row = this.rows[zoomed.depth]; this.sizeOf(zoomed) > 0; this.rows.push(row)) {
			/** @type {Placed[]} */
			const next = [];
			/** @type {Placed[]} */
			const thin = (this.thinRows[this.rows.length] = []);
			for (const placed of row) {
				let { x } = placed;
				for (const box of tree.childrenOf(placed.box)) {
					const width = this.sizeOf(box) * pixels;
					(this.sizeOf(box) >= least ? next : thin).push({ box, x, width });
					x += width;
				}
			}
			if (!next.length) break;
			row = next;
		}

		const passed = Math.max(0, zoomed.depth - CALLERS_IN_SIGHT) * ROW_HEIGHT;
		this.height = Math.max((this.rows.length + 1) * ROW_HEIGHT, this.scroller.clientHeight);
		element("#extent").style.height = `${this.height}px`;
		this.scroller.scrollTop = view.inverted ? passed : this.height - this.scroller.clientHeight - passed;
		this.repaint();
	}

	/** Flames rise from the root, and an inverted graph hangs from its leaves. In sight, it is from 0 up. @param {number} depth */
	topOf(depth) {
		const top = this.answers.view.inverted ? depth * ROW_HEIGHT : this.height - (depth + 1) * ROW_HEIGHT;
		return top - this.scroller.scrollTop;
	}

	/** @param {MouseEvent} event */
	boxAt({ offsetX, offsetY }) {
		const depth = Math.abs(Math.floor((offsetY - this.topOf(0)) / ROW_HEIGHT));
		return this.rows[depth]?.find(({ x, width }) => x <= offsetX && offsetX < x + width)?.box ?? null;
	}

	/** What to highlight. A function that was clicked in the graph has no need to be found there. */
	get sought() {
		const { search, subject, chosen, zoomed } = this.answers;
		return (chosen?.name === zoomed.label.name ? search : subject)?.found;
	}

	/** @param {Box} box */
	isFound({ label }) {
		const { sought } = this;
		return sought !== undefined && label.frames.some((frame) => sought.matches[frame]);
	}

	repaint() {
		cancelAnimationFrame(this.pendingPaint);
		this.pendingPaint = requestAnimationFrame(() => this.paint());
	}

	paint() {
		const { clientWidth, clientHeight } = this.scroller;
		const { selected, zoomed } = this.answers;
		const { data, hasWaits } = selected.profile;
		const context = prepareCanvas(this.canvas, clientWidth, clientHeight);
		const style = getComputedStyle(document.body);
		const ink = style.color;
		const waiting = waitingFill(context);
		const seeks = this.sought !== undefined;

		cancelAnimationFrame(this.pendingPaint);
		context.font = `12px ${style.getPropertyValue("--code")}`;
		context.strokeStyle = ink;
		const columnWidth = context.measureText("m").width;

		this.rows.forEach((row, depth) => {
			const y = snap(this.topOf(depth));
			if (y < -ROW_HEIGHT || y > clientHeight) return;
			for (const { box, x, width } of row) {
				const [left, drawnWidth] = width > 3 ? [snap(x), snap(x + width) - snap(x) - 1] : [x, width];
				const columns = Math.floor((width - 2 * LABEL_PADDING) / columnWidth);
				const change = this.changeOf(box);
				const isFound = this.isFound(box);
				const waitingHeight = hasWaits && !isFound ? snap(((ROW_HEIGHT - 1) * box.other) / box.weight) : 0;

				context.globalAlpha = !isFound && (seeks || depth < zoomed.depth) ? DIMMED : 1;
				if (change) context.fillStyle = colorOfChange(change);
				else context.fillStyle = isFound ? palette.match() : colorOfLabel(data, box.label);
				context.fillRect(left, y, drawnWidth, ROW_HEIGHT - 1 - waitingHeight);
				context.fillStyle = waiting;
				if (waitingHeight) context.fillRect(left, y + ROW_HEIGHT - 1 - waitingHeight, drawnWidth, waitingHeight);
				context.globalAlpha = 1;
				// In a comparison the fill tells the change, so a match is underlined.
				context.fillStyle = palette.match();
				if (change && isFound) context.fillRect(left, y + ROW_HEIGHT - 4, drawnWidth, 3);
				context.fillStyle = ink;
				if (columns >= 3) context.fillText(fitName(box.label, columns), left + LABEL_PADDING, y + 14, width - LABEL_PADDING);
				if (box === this.current) context.strokeRect(left + 0.5, y + 0.5, drawnWidth - 1, ROW_HEIGHT - 2);
			}
		});
		this.paintThinMatches(context);
	}

	/** A pixel is as deep in colour as much of it matches. @param {CanvasRenderingContext2D} context */
	paintThinMatches(context) {
		const { sought, answers } = this;
		if (!sought) return;

		context.fillStyle = palette.match();
		this.thinMatches(this.thinRows, answers.tree, sought, answers.drawsBase).forEach((row, depth) => {
			const matchedByPixel = new Float32Array(this.scroller.clientWidth + 1);

			for (const { x, width } of row) matchedByPixel[Math.floor(x)] += width;
			matchedByPixel.forEach((matched, x) => {
				if (!matched) return;
				context.globalAlpha = Math.min(1, 1.5 * Math.sqrt(matched));
				context.fillRect(x, snap(this.topOf(depth)), Math.max(1, matched), ROW_HEIGHT - 1);
			});
		});
	}

	/** @param {Box | null} box */
	setCurrent(box) {
		const { selected, zoomed, drawsBase } = this.answers;
		const described = box ?? zoomed;
		const size = this.sizeOf(described);
		const side = selected.profile.data.isComparison ? (drawsBase ? " before" : " after") : "";

		this.current = box;
		this.canvas.style.cursor = box ? "pointer" : "";
		element("#status").replaceChildren(
			`${costText(selected, size, drawsBase)}, ${shareText(selected, size, drawsBase)}${side}: `,
			make("b", {}, described.label.name),
		);
		if (box) fillTooltip(this.answers, box, this.changeOf(box));
		else hideTooltip();
		this.repaint();
	}

	/** It also chooses the box's function. @param {Box | null} box */
	zoomTo(box) {
		const { view, zoomed } = this.answers;
		if (!box) return;
		if (!box.parent && box === zoomed) this.navigate({ zoom: "", leaves: "", chosen: "" });
		else this.navigate({ [view.inverted ? "leaves" : "zoom"]: pathOf(box), chosen: box.label.frames.length ? box.label.name : "" });
	}

	/** Makes a box current without the pointer, if it is drawn. @param {Box | null | undefined} box */
	goTo(box) {
		const placed = box && this.rows[box.depth]?.find((each) => each.box === box);
		if (!placed) return;

		const top = this.topOf(box.depth);
		this.scroller.scrollTop += Math.min(top, 0) + Math.max(top + ROW_HEIGHT - this.scroller.clientHeight, 0);
		this.setCurrent(box);
		const frame = this.scroller.getBoundingClientRect();
		placeTooltip(frame.left + placed.x + placed.width / 2, frame.top + this.topOf(box.depth) + ROW_HEIGHT / 2);
	}

	/** @param {"up" | "down" | "left" | "right"} direction */
	move(direction) {
		const box = this.current ?? this.answers.zoomed;
		const row = this.rows[box.depth];

		if (direction === "left" || direction === "right")
			this.goTo(row[row.findIndex((placed) => placed.box === box) + (direction === "left" ? -1 : 1)]?.box);
		else if ((direction === "up") === Boolean(this.answers.view.inverted)) this.goTo(box.parent);
		else this.goTo(this.rows[box.depth + 1]?.filter((placed) => placed.box.parent === box).sort((a, b) => b.width - a.width)[0]?.box);
	}

	/** Widest first. */
	goToNextMatch() {
		const found = this.rows.flat().filter(({ box }) => this.isFound(box));
		found.sort((a, b) => b.width - a.width);
		this.goTo(found[(found.findIndex(({ box }) => box === this.current) + 1) % found.length]?.box);
	}
}
