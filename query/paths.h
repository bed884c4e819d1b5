/*
 * Costs by path, where a path is any short or long list of ids. Zeroed is empty. Not thread-safe.
 */
#pragma once

#include "base/interner.h"
#include "profile/sample.h"
#include "symbolize/frame_table.h"

struct paths {
	struct interner ids;
	ARRAY(struct cost) costs; /* by the path's index */
};

struct path {
	const uint32_t *ids;
	size_t length;
	struct cost cost;
};

void paths_deinit(struct paths *paths);

/* Returns the path's index. */
uint32_t paths_add(struct paths *paths, const uint32_t *ids, size_t length, struct cost cost);
/* Leaves `from` empty. */
void paths_merge(struct paths *into, struct paths *from);

static inline size_t paths_count(const struct paths *paths)
{
	return paths->costs.count;
}

static inline struct path paths_get(const struct paths *paths, size_t index)
{
	const struct interned *entry = &paths->ids.entries.items[index];
	return (struct path){ entry->bytes, entry->size / sizeof(uint32_t),
			      paths->costs.items[index] };
}

typedef ARRAY(struct path) path_list;

/* Paths of frame ids, by weight and then by name. The list points into `paths`. */
path_list paths_ranked(const struct paths *paths, const struct frame_table *frames);

/*
 * Gives one frame for all that look alike, such as a function's frames in two builds, so that
 * their paths add up. Start with { frames }.
 */
struct namesakes {
	const struct frame_table *frames;
	bool by_line; /* frames on different lines stay apart */
	struct interner looks;
	ARRAY(uint32_t) firsts;
};

void namesakes_deinit(struct namesakes *namesakes);
uint32_t namesakes_first(struct namesakes *namesakes, uint32_t frame);
