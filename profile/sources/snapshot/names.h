/*
 * The contents of names sections: the texts, frames, threads and stacks that samples refer to.
 * Each section adds to those before it. Ids go by first use, so they are the same on every run.
 */
#pragma once

#include "base/cursor.h"
#include "base/interner.h"
#include "profile/profile.h"
#include "profile/sources/snapshot/stacks.h"

enum names_column {
	NAMES_TEXTS,
	NAMES_FRAMES,
	NAMES_THREADS,
	NAMES_STACKS,
	NAMES_CALLEES,
	/* Format 1 ends here. */
	NAMES_ALIASES,
	NAMES_GENERATIONS,
	NAMES_OTHER_PATHS,
	NAMES_NAMELESS,
	NAMES_COLUMN_COUNT
};

struct names_builder {
	const struct frame_table *frames;
	struct interner texts;
	ARRAY(uint32_t) id_plus_one_by_frame;
	uint32_t frame_count;
	struct interner threads;
	struct branch_index stacks;
	struct buffer columns[NAMES_COLUMN_COUNT]; /* what is new since the last section */
};

void names_builder_init(struct names_builder *builder, const struct frame_table *frames);
void names_builder_deinit(struct names_builder *builder);
uint32_t names_builder_thread(struct names_builder *builder, const struct sample *sample);
uint32_t names_builder_stack(struct names_builder *builder, const struct sample *sample,
			     struct stack_digest digest);
/* About how many bytes the next section would have; 0 when there is nothing new. */
size_t names_builder_pending(const struct names_builder *builder);
void names_builder_finish(struct names_builder *builder, struct buffer *contents);

struct named_thread {
	int32_t pid;
	int32_t tid;
	uint32_t name; /* label frames */
	uint32_t process;
	uint32_t process_generation;
	uint32_t thread_generation;
};

/* A zeroed one is empty. */
struct snapshot_names {
	string_list texts;
	ARRAY(uint32_t) frames;
	ARRAY(struct named_thread) threads;
	struct branch_stacks stacks; /* of frames in the source's table */
	bool has_inlined;	     /* frames */
	struct arena arena;
};

void names_deinit(struct snapshot_names *names);
/* False if the contents are malformed. What came before the fault stays valid. */
bool names_decode(struct snapshot_names *names, struct cursor contents, uint32_t version,
		  const struct context *context);

/* Replaces the list with the stack's frames, as a sample has them. */
static inline void names_unfold(const struct snapshot_names *names, size_t stack,
				struct frame_table *table, frame_list *frames)
{
	branch_stacks_unfold(&names->stacks, stack, frames);
	if (!frames->count)
		array_push(frames, frame_table_add(table, (struct frame_key){ 0 }));
}
