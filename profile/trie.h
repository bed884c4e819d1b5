/*
 * The callchain trie of some stack rows. A node is a range of the rows, and expanding it sorts that
 * range by the next frame. A large program has millions of nodes, of which a report shows hundreds,
 * so only those that the caller expands get children. Every cost is exact all the same.
 */
#pragma once

#include "profile/stack_table.h"

enum { TRIE_ROOT = 0 };

struct trie_node {
	uint32_t name; /* none for the root */
	uint32_t parent;
	uint32_t depth;
	uint32_t first_row;
	uint32_t row_count;
	uint32_t first_child; /* 0 until it is expanded; children stand together, by name */
	uint32_t child_count;
	struct cost total;    /* without the rows of a comparison's base */
	struct cost self;     /* of the paths that end here */
	uint64_t base_weight; /* the total of those base rows */
};

/* Borrowed. Frames of one name share a node. */
struct trie_input {
	struct stack_row *rows; /* which are reordered */
	size_t row_count;
	struct stack_reading reading;
	const uint32_t *name_by_frame;
	size_t name_count;
};

struct trie {
	struct trie_input input;
	ARRAY(struct trie_node) nodes; /* a parent stands before its children */

	/* For trie_expand. */
	uint32_t *child_by_name;
	ARRAY(uint32_t) next_names;
	ARRAY(struct trie_node) children;
	stack_rows sorted;
};

/* Makes only the root. */
void trie_init(struct trie *trie, struct trie_input input);
void trie_deinit(struct trie *trie);

/* Once for each node. The rows that end at the node come first in its range afterwards. */
void trie_expand(struct trie *trie, uint32_t index);
/* Expands all nodes of at least this weight, down to `depth`. */
void trie_expand_heavy(struct trie *trie, uint64_t min_weight, size_t depth);
