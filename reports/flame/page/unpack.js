// Reads what html.c, page_frames.c and segments.c write.

/**
 * @typedef {object} Data
 * @property {string} heading The title, then further lines.
 * @property {{message: string}[]} warnings
 * @property {string} unit
 * @property {number} minPercent
 * @property {"thread" | "process" | "layer"} grouping
 * @property {boolean} drawsGroups
 * @property {boolean} hidesInlined Inlined frames then count only as owners.
 * @property {boolean} isComparison Time then counts the blocks of each run.
 * @property {number} alpha
 * @property {{isBase: boolean, isUncounted: boolean, hasBlocks: boolean, per: number}[]} runs
 * @property {string[]} files
 * @property {string[]} baseFiles
 * @property {[name: string, value: string | null][]} options Those of the command that made the page.
 * @property {{title: string, hue: number, saturation: number}[]} kinds
 * @property {string[]} sets
 * @property {string} frames Packed JSON, of a PackedFrame each.
 * @property {number} prunedBelow A weight; 0 if every stack is whole.
 * @property {[group: string | null, pid: string, tid: string, run: number, isWait: boolean][]} origins
 * @property {Time} time
 * @property {Segment[]} segments
 *
 * @typedef {object} Time In ns after a recording's first sample. cells.h explains ticks and slots.
 * @property {number} tick 0 for a page without times.
 * @property {number} firstTick
 * @property {number} from
 * @property {number} to
 * @property {boolean} isCoarse Whether it was made so to keep the page small.
 *
 * @typedef {object} PackedFrame
 * @property {string} full
 * @property {string} [qualified] Unless it is the full name, as for the next.
 * @property {string} [shown]
 * @property {boolean} [showsRaw]
 * @property {string} [renamed] The qualified form of a shown name that --rename has made.
 * @property {string} [drawn] The stable name of a comparison, unless it is the shown one.
 * @property {[qualified: string, full: string, isRust: boolean][]} [otherNames]
 * @property {string} [binary]
 * @property {string} [otherPath]
 * @property {boolean} [isMark]
 * @property {boolean} [isInlined]
 * @property {boolean} [isUnresolved]
 * @property {boolean} [isSealed] What it calls is its own work, as with an allocator.
 * @property {number} kind
 * @property {number} sets A bit for each.
 *
 * @typedef {"shapes" | "frames" | "origins" | "slots" | "costs" | "waits" | "spreads"} ColumnKey
 * @typedef {Record<ColumnKey, string> & {stackCount: number, nodeCount: number, cellCount: number}} Segment
 * @typedef {Record<ColumnKey, Varints>} Columns
 *
 * @typedef {ReturnType<typeof allocateShapes>} Shapes
 * @typedef {ReturnType<typeof allocateCells>} Cells
 */

/** @type {ColumnKey[]} */
const COLUMN_KEYS = ["shapes", "frames", "origins", "slots", "costs", "waits", "spreads"];

class Varints {
	/** @param {Uint8Array} bytes */
	constructor(bytes) {
		this.bytes = bytes;
		this.at = 0;
	}

	next() {
		let byte = this.bytes[this.at++];
		let value = byte & 0x7f;
		for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
			byte = this.bytes[this.at++];
			value += (byte & 0x7f) * scale;
		}
		return value;
	}
}

/** @param {string} packed */
async function inflate(packed) {
	const text = atob(packed);
	const bytes = new Uint8Array(text.length);
	for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);

	const { readable, writable } = new DecompressionStream("deflate");
	const writer = writable.getWriter();
	const [inflated] = await Promise.all([new Response(readable).arrayBuffer(), writer.write(bytes), writer.close()]);
	return new Uint8Array(inflated);
}

/** @param {Segment} segment */
async function inflateColumns(segment) {
	const entries = COLUMN_KEYS.map(async (key) => [key, new Varints(await inflate(segment[key]))]);
	return /** @type {Columns} */ (Object.fromEntries(await Promise.all(entries)));
}

/** @param {number} stackCount @param {number} nodeCount */
function allocateShapes(stackCount, nodeCount) {
	return {
		/** By stack: how many frames from the root the stack before has too. */
		shared: new Uint32Array(stackCount),
		depth: new Uint32Array(stackCount),
		/** The frames that are not shared, stack after stack. */
		nodes: new Uint32Array(nodeCount),
	};
}

/** They are in order of stack. @param {number} count @param {boolean} hasIntervals @param {boolean} hasSquares */
function allocateCells(count, hasIntervals, hasSquares) {
	return {
		count,
		stack: new Uint32Array(count),
		origin: new Uint32Array(count),
		slot: new Uint16Array(count),
		samples: new Float64Array(count),
		weight: new Float64Array(count),
		/** Of the weights of its samples, in a comparison. */
		squares: new Float64Array(hasSquares ? count : 0),
		/** Of a wait, which has these two in place of a slot. In ns after the first tick. */
		start: new Float64Array(hasIntervals ? count : 0),
		length: new Float64Array(hasIntervals ? count : 0),
	};
}

/** @param {Columns} columns @param {Cells} cells @param {number} first @param {number} end */
function readCosts({ costs, spreads }, cells, first, end) {
	for (let cell = first, each = 0; cell < end; cell++) {
		const samples = costs.next();
		const code = costs.next();
		cells.samples[cell] = samples;
		cells.weight[cell] = code ? code - 1 : each * samples;
		if (code) each = Math.floor((code - 1) / Math.max(samples, 1));
		if (cells.squares.length)
			cells.squares[cell] = Math.floor(cells.weight[cell] ** 2 / Math.max(samples, 1)) + spreads.next() + spreads.next() * 2 ** 64;
	}
}

/**
 * @param {Columns} columns @param {Segment} segment @param {Shapes} shapes @param {Cells} cells
 * @param {Uint8Array} isInterval By origin.
 * @param {{stack: number, node: number, cell: number}} first
 */
function readSegment(columns, segment, shapes, cells, isInterval, first) {
	for (let i = 0; i < segment.nodeCount; i++) shapes.nodes[first.node + i] = columns.frames.next();
	for (let stack = first.stack, cell = first.cell; stack < first.stack + segment.stackCount; stack++) {
		shapes.shared[stack] = columns.shapes.next();
		shapes.depth[stack] = shapes.shared[stack] + columns.shapes.next();
		for (let left = columns.shapes.next(), origin = 0, slot = 0; left; left--, cell++) {
			const step = columns.origins.next();
			origin += step;
			cells.stack[cell] = stack;
			cells.origin[cell] = origin;
			if (isInterval[origin]) {
				cells.start[cell] = columns.waits.next();
				cells.length[cell] = columns.waits.next();
			} else {
				cells.slot[cell] = slot = (step ? 0 : slot) + columns.slots.next();
			}
		}
	}
	readCosts(columns, cells, first.cell, first.cell + segment.cellCount);
}

/** @param {Data} data */
export async function unpack(data) {
	/** @param {"stackCount" | "nodeCount" | "cellCount"} key */
	const count = (key) => data.segments.reduce((sum, segment) => sum + segment[key], 0);
	const isInterval = Uint8Array.from(data.origins, ([, , , , isWait]) => Number(isWait && data.time.tick > 0));
	const shapes = allocateShapes(count("stackCount"), count("nodeCount"));
	const cells = allocateCells(count("cellCount"), isInterval.includes(1), data.isComparison);
	const [frameText, ...columns] = await Promise.all([inflate(data.frames), ...data.segments.map(inflateColumns)]);
	const first = { stack: 0, node: 0, cell: 0 };

	data.segments.forEach((segment, index) => {
		readSegment(columns[index], segment, shapes, cells, isInterval, first);
		first.stack += segment.stackCount;
		first.node += segment.nodeCount;
		first.cell += segment.cellCount;
	});
	/** @type {PackedFrame[]} */
	const frames = JSON.parse(new TextDecoder().decode(frameText));
	return { frames, shapes, cells, isInterval };
}
