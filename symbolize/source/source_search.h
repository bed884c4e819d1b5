/* Finds the source file behind a path in a binary's line table. */
#pragma once

#include <time.h>

#include "base/warnings.h"
#include "symbolize/source/source_text.h"

/* Both lists are borrowed. Start with the rest zeroed. */
struct source_search {
	string_list folders;
	string_list maps; /* each is OLD=NEW */
	bool servers_failed;
};

struct wanted_source {
	const char *path;
	const char *build_id; /* of the binary, in hex; or NULL */
	struct source_checksum checksum;
	uint32_t last_line; /* the highest that the binary is known to refer to */
	time_t built_at;    /* when the binary was last written; or 0 */
};

/*
 * Never gives the text of a file that is known not to be the one compiled. Returns why there is no
 * text, or why it is in doubt, with strings in the arena; its kind is WARN_NONE if all is well.
 */
struct warning source_search_find(struct source_search *search, const struct wanted_source *wanted,
				  struct source_text *text, struct arena *arena);
