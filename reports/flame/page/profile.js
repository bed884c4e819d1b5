// All that the page knows, in the form that its views ask for. Nothing in it changes.
import { Stacks } from "./stacks.js";
import { unpack } from "./unpack.js";
/** @import { Data, PackedFrame } from "./unpack.js" */

/**
 * @typedef {PackedFrame & {qualified: string, shown: string, drawn: string}} Frame
 *
 * @typedef {object} Label Frames that are drawn alike: those of a function, of a name, or of a box.
 * @property {string} name
 * @property {string} brief Without parameters.
 * @property {string} binary Without its folders.
 * @property {number} kind
 * @property {number[]} frames
 *
 * @typedef {Label & {ownName: string, pid: string, tid: string}} Group A thread, process or layer. An id may be "500.1", or "-1" for none.
 * @typedef {Awaited<ReturnType<typeof loadProfile>>} Profile
 */

/** A box without code: the root, a group, or a mark. @param {Data} data @param {string} name @returns {Label} */
export function plainLabel(data, name) {
	return { name, brief: name, binary: "", kind: data.kinds.length - 1, frames: [] };
}

/** @param {Frame[]} frames @param {(frame: Frame) => string} keyOf */
function classify(frames, keyOf) {
	/** @type {Map<string, number>} */
	const ids = new Map();
	/** @type {Label[]} */
	const all = [];
	const byFrame = new Uint32Array(frames.length);

	frames.forEach((frame, index) => {
		const key = keyOf(frame);
		const id = ids.get(key) ?? all.length;
		if (id === all.length) {
			const { drawn, full, qualified, renamed, binary = "", kind } = frame;
			const brief = drawn === full ? qualified : (renamed ?? drawn);
			ids.set(key, id);
			all.push({ name: drawn, brief, binary: binary.slice(binary.lastIndexOf("/") + 1), kind, frames: [] });
		}
		all[id].frames.push(index);
		byFrame[index] = id;
	});
	return { all, byFrame };
}

/** Origins come in order of their groups. @param {Data} data */
function findGroups(data) {
	/** @type {Group[]} */
	const all = [];
	const byOrigin = Uint32Array.from(data.origins, ([group, pid, tid]) => {
		const ownName = group ?? "";
		const name = tid === "-1" ? ownName : `${ownName}-${pid}/${tid}`;
		if (all.at(-1)?.name !== name) all.push({ ...plainLabel(data, name), ownName, pid, tid });
		return all.length - 1;
	});
	return { all, byOrigin };
}

/** What turns a side's weight into its cost: for one unit of work, and in a comparison of one run. @param {Data} data @param {boolean} isBase */
function scaleOfSide(data, isBase) {
	const runs = data.runs.filter((run) => run.isBase === isBase);
	return runs.length ? 1 / runs[0].per / (data.isComparison ? runs.length : 1) : 0;
}

/** @param {Data} data */
export async function loadProfile(data) {
	const { frames: packed, shapes, cells, isInterval } = await unpack(data);
	const frames = packed.map((frame) => {
		const shown = frame.shown ?? frame.full;
		return Object.assign(frame, { qualified: frame.qualified ?? frame.full, shown, drawn: frame.drawn ?? shown });
	});
	/** A comparison goes by names alone, since two builds have different binaries. @param {Frame} frame */
	const functionKey = (frame) => (data.isComparison ? frame.drawn : `${frame.drawn}\0${frame.binary}`);
	const ownerStacks = new Stacks(shapes);
	const isHidden = frames.map(({ isInlined }) => Boolean(isInlined && data.hidesInlined));
	const isWait = Uint8Array.from(data.origins, (origin) => Number(origin[4]));

	return {
		data,
		frames,
		stacks: ownerStacks.without(isHidden),
		/** With the frames that only count as owners. */
		ownerStacks,
		isHidden,
		cells,
		names: classify(frames, (frame) => frame.drawn),
		functions: classify(frames, functionKey),
		labels: classify(frames, (frame) => frame.kind + functionKey(frame)),
		groups: findGroups(data),
		/** These three are by origin. */
		runOf: Uint32Array.from(data.origins, (origin) => origin[3]),
		isWait,
		isInterval,
		hasWaits: isWait.includes(1),
		hasTimes: data.time.tick > 0 && data.time.to > data.time.from && cells.count > 0 && !data.isComparison,
		scale: scaleOfSide(data, false),
		baseScale: scaleOfSide(data, true),
	};
}
