/* All distinct frames of a run, with the names to show for them. Safe from any thread. */
#pragma once

#include <stdbool.h>

#include "base/array.h"
#include "base/error.h"
#include "symbolize/frame.h"

enum name_style { NAMES_FULL, NAMES_SHORT, NAMES_RAW };

/* What tells code without a name apart. Each is finer than the one before. */
enum nameless_detail { NAMELESS_BY_BINARY, NAMELESS_BY_FUNCTION, NAMELESS_BY_ADDRESS };

struct rename {
	const char *from;
	const char *to;
};

/* How frames are named. A table borrows this, so it must outlive the table. */
struct naming {
	enum name_style style;
	ARRAY(struct rename) renames;
	bool keeps_inlined; /* in stacks; without it, a frame_translator takes them out */
	bool keeps_lines;
	/*
	 * The report looks up lines itself. Debug files are then found, and the lines and inlined
	 * calls of a snapshot are kept, but a recording's stacks are left as they are.
	 */
	bool finds_own_lines;
	enum nameless_detail unresolved;
};

bool naming_equal(const struct naming *a, const struct naming *b);

/* No frame has this id. */
#define FRAME_NONE UINT32_MAX

enum { FRAMES_LIMIT = 1 << 26 };

struct frame_table;

struct frame_table *frame_table_create(const struct naming *naming);
void frame_table_destroy(struct frame_table *table);
const struct naming *frame_table_naming(const struct frame_table *table);

/* Copies the key's strings. Ids are dense, but their order depends on thread timing. */
uint32_t frame_table_add(struct frame_table *table, struct frame_key key);
/*
 * The path under which a build's frames are kept: the first that was given for it, here or with a
 * frame. A source with several threads calls this in a fixed order before it adds any frames.
 */
const char *frame_table_path_of_build(struct frame_table *table, const char *build,
				      const char *path);
/* A frame that stands for no code, such as "<self>". */
uint32_t frame_table_mark(struct frame_table *table, const char *text);
/* The name of a thread or process, as a frame. */
uint32_t frame_table_label(struct frame_table *table, const char *text);

/* Needs no lock. Frames never move, and equal strings in them are equal pointers. */
const struct frame *frame_table_get(const struct frame_table *table, uint32_t id);
/* Every id, and every name_id, function_id and binary_id, is below this. */
uint32_t frame_table_count(const struct frame_table *table);
bool frame_table_has_inlined(const struct frame_table *table);
/* False once a frame past the limit was added, and so got the id of another. */
bool frame_table_check(const struct frame_table *table, struct error *err);

static inline const char *frame_table_name(const struct frame_table *table, uint32_t id)
{
	return frame_table_get(table, id)->shown;
}

/* "[postgres+0x4c1a0]". The caller frees it. */
char *frame_name_of_nameless(const char *binary, uint64_t address);
