/* A profile whose file is read once, when it is opened, and whose samples then stay in memory. */
#pragma once

#include "base/interner.h"
#include "profile/profile.h"

struct parsed_sample {
	uint64_t time;
	struct cost cost;
	uint32_t ordinal;
	uint32_t stack;
	uint32_t task; /* index among the tasks */
	int32_t cpu;
	uint32_t event;
};

/* A thread under one name. */
struct held_task {
	int32_t pid; /* both are -1 when unknown */
	int32_t tid;
	uint32_t process_generation;
	uint32_t thread_generation;
	uint32_t thread; /* their names, as ids of label frames */
	uint32_t process;
};

/* A source begins with this. It is zeroed, and the source fills in `profile`. */
struct held_profile {
	struct profile profile;
	ARRAY(struct parsed_sample) samples;
	ARRAY(struct held_task) tasks;
	struct interner stacks;	    /* of frame ids, leaf first */
	ARRAY(uint8_t) truncations; /* by stack */
	ARRAY(uint32_t) next_stack; /* that is being put together */
	size_t stored_frames;
	bool has_callers;
	bool has_inlined;
	bool has_lines;
	struct warnings warnings;
	enum warning_kind origin; /* one of WARN_FROM_* */
};

extern const struct source_ops held_ops;

/* As named_add_frame. The result may be FRAME_NONE. */
uint32_t held_add_frame(struct held_profile *held, const struct context *context,
			struct frame_key key);

/* Adds a caller to the next stack, unless it is FRAME_NONE. */
static inline void held_push_frame(struct held_profile *held, uint32_t frame)
{
	if (frame != FRAME_NONE)
		array_push(&held->next_stack, frame);
}

/* Ends the next stack, and gives its id. False past a limit. */
bool held_end_stack(struct held_profile *held, uint32_t *stack, struct error *err);
/* Its event must be among the profile's. False past a limit. */
bool held_add_sample(struct held_profile *held, struct parsed_sample sample, struct error *err);

/*
 * After the last sample. Unless its stacks `reach_roots` when they are whole, as those of perf do,
 * only one that is marked as cut counts as broken.
 */
void held_finish(struct held_profile *held, bool reach_roots);

/* FRAME_KERNEL or FRAME_JIT, by the name that perf gives a mapping. */
uint32_t held_flags_of_binary(const char *path);
