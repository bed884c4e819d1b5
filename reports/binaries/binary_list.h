/* The binaries in a profile, each with its cost and with where its symbols came from. */
#pragma once

#include "base/interner.h"
#include "base/map.h"
#include "profile/sample.h"
#include "symbolize/image.h"

struct binary_cost {
	struct cost self;
	struct cost total;
	uint64_t unnamed_samples; /* that have a frame in it without a name */
};

struct place_tried {
	const char *path;
	enum attempt_outcome outcome;
	const char *reason; /* NULL for one that was used */
};

/* One build at one recorded path. Unknown strings are NULL. */
struct listed_binary {
	const char *path;
	const char *build_id; /* as recorded */
	struct binary_cost cost;

	bool was_searched_for;	   /* false when the input came with names */
	const char *file_build_id; /* of the file that was used, where none was recorded */
	bool file_is_what_ran;	   /* that file lay at the recorded path, on the recorded machine */
	const char *soname;
	const char *symbols_from;
	const char *unwind_from;
	const char *dwarf_from;
	const char *problem;
	const char *remedy;
	ARRAY(struct place_tried) tried;
	bool shares_soname;
};

/* Start with { frames }. */
struct binary_list {
	struct frame_table *frames;
	ARRAY(struct listed_binary) rows;
	struct map row_plus_one; /* by binary_key */
	struct arena arena;
};

void binary_list_deinit(struct binary_list *list);

/* A frame id that stands for the binary and build of this frame. Safe from any thread. */
uint32_t binary_key(struct frame_table *frames, const struct frame_key *frame);

void binary_list_add_cost(struct binary_list *list, uint32_t key, const struct binary_cost *cost);
/* Copies what the image knows to its row, if it has one. */
void binary_list_describe(struct binary_list *list, struct image *image);
/* Sorts by cost, and warns of libraries that ran in several copies. Nothing may be added
 * afterwards. */
void binary_list_finish(struct binary_list *list, struct warnings *warnings);

/* Whether `name` is its path, its file name, its SONAME, or one of those less the version. */
bool binary_is_called(const struct listed_binary *binary, const char *name);
