// Activity by thread over time. Dragging across it selects a window.
import { rememberLast } from "./answers.js";
import { palette, waitingFill } from "./colors.js";
import { element, find, make, prepareCanvas, snap } from "./dom.js";
import { windowOnTicks } from "./selection.js";
import { formatCount, formatTime } from "./words.js";
/** @import { Navigate } from "./address.js" */
/** @import { Answers } from "./answers.js" */
/** @import { Profile } from "./profile.js" */
/** @import { TimeWindow } from "./selection.js" */

const LANE_HEIGHT = 18;
const LANES_MAX = 40;
const BAR_WIDTH_MIN = 3;
const SAMPLES_PER_BAR_MIN = 2;
const AXIS_LABEL_WIDTH = 90;
const DRAG_PIXELS_MIN = 3;

/** The first of 1, 2, 5, 10, 20... that is this large. @param {number} least */
function roundStep(least) {
	const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
	return power * ([1, 2, 5].find((lead) => lead * power >= least) ?? 10);
}

/** The indexes of the groups, heaviest first, and the weight of each. @param {Profile} profile */
export function rankGroups({ cells, groups, data, runOf }) {
	const weights = new Float64Array(groups.all.length);
	const counts = Uint8Array.from(runOf, (run) => Number(!data.runs[run].isBase));

	for (let cell = 0; cell < cells.count; cell++)
		weights[groups.byOrigin[cells.origin[cell]]] += cells.weight[cell] * counts[cells.origin[cell]];
	return { weights, order: [...groups.all.keys()].sort((a, b) => weights[b] - weights[a]) };
}

/** The weight of running and of waiting in each bar of each lane. @param {Profile} profile @param {Uint32Array} laneOf By group. @param {TimeWindow} axis @param {number} width */
function measureActivity({ cells, groups, isInterval, data }, laneOf, axis, width) {
	const { tick, firstTick, from, to } = data.time;
	const length = axis.to - axis.from;
	const samples = (cells.samples.reduce((sum, count) => sum + count, 0) * length) / (to - from);
	const barLength = tick * Math.ceil(length / Math.max(1, Math.min(width / BAR_WIDTH_MIN, samples / SAMPLES_PER_BAR_MIN)) / tick);
	const bars = Math.ceil(length / barLength);
	const running = new Float64Array((LANES_MAX + 1) * bars);
	const waiting = new Float64Array(running.length);
	const offset = Math.floor(axis.from / tick) * tick - firstTick;

	for (let cell = 0; cell < cells.count; cell++) {
		const lane = laneOf[groups.byOrigin[cells.origin[cell]]] * bars;
		if (!isInterval[cells.origin[cell]]) {
			const bar = Math.floor(((cells.slot[cell] >> 1) * tick - offset) / barLength);
			if (bar >= 0 && bar < bars) running[lane + bar] += cells.weight[cell];
			continue;
		}
		const start = (cells.start[cell] - offset) / barLength;
		const end = start + Math.max(cells.length[cell], 1) / barLength;
		for (let bar = Math.max(0, Math.floor(start)); bar < Math.min(end, bars); bar++)
			waiting[lane + bar] += (cells.weight[cell] * (Math.min(end, bar + 1) - Math.max(start, bar))) / (end - start);
	}
	return { bars, barLength, running, waiting };
}

export class Timeline {
	/** @param {Answers} answers @param {Navigate} navigate */
	constructor(answers, navigate) {
		const { profile } = answers.selected;
		const { order } = rankGroups(profile);
		const others = order.length - LANES_MAX;

		this.answers = answers;
		this.navigate = navigate;
		this.time = profile.data.time;
		this.canvas = find("#activity", HTMLCanvasElement);
		this.laneOf = new Uint32Array(order.length);
		order.forEach((group, rank) => (this.laneOf[group] = Math.min(rank, LANES_MAX)));
		this.activity = rememberLast((/** @type {number} */ from, /** @type {number} */ to, /** @type {number} */ width) =>
			measureActivity(profile, this.laneOf, { from, to }, width),
		);
		this.buttons = order.slice(0, LANES_MAX).map((group) => {
			const { name } = profile.groups.all[group];
			const onclick = () => navigate({ thread: this.answers.narrowing.group?.name === name ? "" : name });
			return make("button", { type: "button", title: name, onclick }, name);
		});
		element("#lane-names").append(...this.buttons, others > 0 ? make("span", {}, formatCount(others, "other")) : "");
		element("#timeline").classList.toggle("with-ids", profile.groups.all.some(({ tid }) => tid !== "-1"));
		element("#timeline").hidden = false;
		new ResizeObserver(() => this.show(this.answers)).observe(element("#timeline"));
		this.canvas.addEventListener("pointerdown", (event) => this.drag(event));
	}

	/** What is drawn. @returns {TimeWindow} */
	get axis() {
		const [from = "", to = ""] = this.answers.view.axis.split("-");
		return windowOnTicks(this.time, from, to) ?? this.time;
	}

	/** From 0 to 1 across the axis. @param {number} time */
	placeOf(time) {
		const { from, to } = this.axis;
		return Math.min(Math.max((time - from) / (to - from), 0), 1);
	}

	/** Inside the window it moves that, on an edge it moves the edge, and elsewhere it makes a new one. @param {PointerEvent} press */
	drag(press) {
		const { left, width } = this.canvas.getBoundingClientRect();
		const { from, to } = this.axis;
		const old = this.answers.narrowing.window;
		const step = roundStep((to - from) / width);
		/** As round as a pixel allows. @param {PointerEvent} event */
		const timeAt = ({ clientX }) => Math.min(Math.max(step * Math.round((from + ((clientX - left) / width) * (to - from)) / step), from), to);
		const pressed = timeAt(press);
		const reach = (2 * DRAG_PIXELS_MIN * (to - from)) / width;
		/** @param {PointerEvent} event */
		const windowAt = (event) => {
			let ends = [pressed, timeAt(event)];
			if (old && Math.abs(pressed - old.from) < reach) ends[0] = old.to;
			else if (old && Math.abs(pressed - old.to) < reach) ends[0] = old.from;
			else if (old && old.from < pressed && pressed < old.to && (old.from > from || old.to < to)) {
				const shift = Math.min(Math.max(ends[1] - pressed, from - old.from), to - old.to);
				ends = [old.from + shift, old.to + shift];
			}
			return windowOnTicks(this.time, formatTime(ends[0]), formatTime(ends[1]));
		};

		if (press.button) return;
		this.canvas.setPointerCapture(press.pointerId);
		this.canvas.onpointermove = (event) => this.showWindow(windowAt(event));
		this.canvas.onlostpointercapture = () => {
			this.canvas.onpointermove = this.canvas.onpointerup = null;
			this.showWindow(this.answers.narrowing.window);
		};
		this.canvas.onpointerup = (event) => {
			const window = Math.abs(event.clientX - press.clientX) < DRAG_PIXELS_MIN ? null : windowAt(event);
			this.navigate({ from: window ? formatTime(window.from) : "", to: window ? formatTime(window.to) : "" });
		};
	}

	/** @param {TimeWindow | null} window */
	showWindow(window) {
		const brush = element("#brush");

		brush.hidden = !window;
		find("#from", HTMLInputElement).value = window ? formatTime(window.from) : "";
		find("#to", HTMLInputElement).value = window ? formatTime(window.to) : "";
		if (!window) return;
		brush.style.left = `${100 * this.placeOf(window.from)}%`;
		brush.style.right = `${100 - 100 * this.placeOf(window.to)}%`;
	}

	drawAxis() {
		const { from, to } = this.axis;
		const least = ((to - from) * AXIS_LABEL_WIDTH) / this.canvas.clientWidth;
		const step = roundStep(least);
		const labels = [];

		for (let time = Math.ceil(from / step) * step; time <= to - least / 2; time += step) {
			labels.push(make("span", {}, formatTime(time)));
			labels[labels.length - 1].style.left = `${100 * this.placeOf(time)}%`;
		}
		element("#axis").replaceChildren(...labels);
		element("#axis").style.width = `${this.canvas.clientWidth}px`;
	}

	paint() {
		const { data, groups } = this.answers.selected.profile;
		const { group, only } = this.answers.narrowing;
		const { from, to } = this.axis;
		const width = this.canvas.clientWidth;
		const lanes = Math.min(groups.all.length, LANES_MAX + 1);
		const { bars, barLength, running, waiting } = this.activity(from, to, width);
		const context = prepareCanvas(this.canvas, width, lanes * LANE_HEIGHT);
		const fills = [palette.kind(data, 0, 1), waitingFill(context)];
		const barWidth = (width * barLength) / (to - from);
		/** @param {number} at */
		const parts = (at) => [only === "waiting" ? 0 : running[at], only === "running" ? 0 : waiting[at]];

		for (let lane = 0; lane < lanes; lane++) {
			// A lane is full when one CPU is, unless its threads together take more.
			let full = data.unit === "ns" ? barLength : Number.MIN_VALUE;
			for (let at = lane * bars; at < (lane + 1) * bars; at++) full = Math.max(full, parts(at)[0] + parts(at)[1]);

			context.globalAlpha = !group || this.laneOf[groups.all.indexOf(group)] === lane ? 1 : 0.3;
			for (let bar = 0; bar < bars; bar++) {
				let bottom = (lane + 1) * LANE_HEIGHT - 1;
				parts(lane * bars + bar).forEach((weight, i) => {
					const height = weight && Math.max(0.7, ((LANE_HEIGHT - 3) * weight) / full);
					context.fillStyle = fills[i];
					bottom -= height;
					context.fillRect(snap(bar * barWidth), bottom, snap((bar + 1) * barWidth) - snap(bar * barWidth), height);
				});
			}
		}
	}

	/** @param {Answers} answers */
	show(answers) {
		const { group, window } = answers.narrowing;

		this.answers = answers;
		for (const button of this.buttons) button.ariaPressed = String(button.title === group?.name);
		this.showWindow(window);
		if (!this.canvas.clientWidth) return;
		this.paint();
		this.drawAxis();
	}
}
