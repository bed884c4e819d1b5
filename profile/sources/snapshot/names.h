/*
 * The contents of names sections: the texts, frames, threads and stacks that samples refer to.
 * Each section adds to those before it.
 */
#pragma once

#include "base/cursor.h"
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

/* A column's numbers, as far as they are sound. */
struct number_column {
	ARRAY(uint32_t) list;
	size_t next;
	bool failed; /* something unsound follows them */
};

/* A section, read as far as that needs none before it. Start zeroed, and reuse it. */
struct names_section {
	struct cursor columns[NAMES_COLUMN_COUNT];
	struct number_column stacks;
	struct number_column callees;
	bool failed;
};

/* Borrows the contents. */
void names_section_read(struct names_section *section, struct cursor contents);
void names_section_deinit(struct names_section *section);

/* False if the section is malformed. What came before the fault stays valid. */
bool names_add(struct snapshot_names *names, struct names_section *section, uint32_t version,
	       const struct context *context);

/* Replaces the list with the stack's frames, as a sample has them. */
static inline void names_unfold(const struct snapshot_names *names, size_t stack,
				struct frame_table *table, frame_list *frames)
{
	branch_stacks_unfold(&names->stacks, stack, frames);
	if (!frames->count)
		array_push(frames, frame_table_add(table, (struct frame_key){ 0 }));
}
