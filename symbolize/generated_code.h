/*
 * Names and unwind data that a language runtime gives for its code, in a jitdump or a perf map. The
 * code may be in anonymous memory, in no recorded map, or precompiled into a file without symbols.
 */
#pragma once

#include "symbolize/frame_cache.h"
#include "symbolize/perf_maps.h"

/* Each worker has its own. */
struct generated_code {
	struct frame_cache *frame_cache;
	struct perf_maps maps;
	struct cached_name *names; /* made when first needed */
	struct map table_by_data;  /* an index plus one, by the address of a jit_unwind_data */
	ARRAY(struct unwind_table *) tables;
	const struct recorded_binary *last_dump;
	struct image *last_dump_image;
	struct code_range range;
};

void generated_code_init(struct generated_code *code, struct frame_cache *frame_cache,
			 struct processes *processes);
/* Only after the unwinder that used its tables. */
void generated_code_deinit(struct generated_code *code);

/* Whether a runtime may name addresses of this process. */
bool generated_code_exists(struct generated_code *code, int32_t pid, const struct task *task);

/* FRAME_NONE unless a runtime names the address, and no symbol of a mapped file does. */
uint32_t generated_code_frame(struct generated_code *code, const struct raw_sample *sample,
			      const struct task *task, const struct region *region,
			      uint64_t address);

/* What the task's jitdump, which it must have, holds at the address. Sets *dump to its image. */
struct jit_code generated_code_find(struct generated_code *code, const struct raw_sample *sample,
				    const struct task *task, uint64_t address, struct image **dump);

/*
 * For an address without a table of its own, in a task that has a jitdump: `unaided`, or a range
 * with the table that the jitdump has for it. The result is valid until the next call.
 */
const struct code_range *generated_code_range(struct generated_code *code,
					      const struct raw_sample *sample,
					      const struct task *task,
					      const struct code_range *unaided, uint64_t address);
