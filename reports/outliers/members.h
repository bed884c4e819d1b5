/* Reads the members of a fleet, and reduces each to the shares of its heavier call paths. */
#pragma once

#include "base/interner.h"
#include "base/prefix_table.h"
#include "query/inlining_survey.h"
#include "query/run.h"

/* Lighter paths are forgotten, which bounds what is held of each member. */
#define SHARE_FLOOR 0.005

struct share {
	uint32_t node;	 /* of the fleet's tree */
	double fraction; /* with all that it calls */
};

/* Of one member, or the pool of several. */
struct shape {
	ARRAY(struct share) shares; /* by node */
	double samples;		    /* so many of equal weight would be as noisy; 0 for none */
	double weight;		    /* per member */
};

enum member_kind { MEMBERS_ARE_RECORDINGS, MEMBERS_ARE_PROCESSES, MEMBERS_ARE_THREADS };

struct member {
	const char *label; /* for its owner to set */
	const char *path;
	struct task_id id; /* these two of a process or thread */
	const char *name;  /* else NULL */
	struct cost cost;
	struct cost culled;
	struct shape shape;
	size_t run; /* like the label */
};

/* The name, in the tree, of the cost that a function has itself. */
enum { SELF_NAME = 0 };

struct fleet {
	enum member_kind kind;
	const struct pattern *cull;	  /* or NULL */
	struct inlining_survey *inlining; /* borrowed; each run is a group */

	ARRAY(struct member) members;
	struct prefix_table tree; /* the call paths of all members, of ids among the names */
	struct interner names;	  /* as they stay across builds */
	ARRAY(uint32_t) name_by_frame;
	struct cost culled;
	bool lacks_sample_counts;
	bool lacks_inlined_calls; /* some run cannot tell of them */
};

void fleet_init(struct fleet *fleet, enum member_kind kind, const struct pattern *cull,
		struct inlining_survey *inlining);
void fleet_deinit(struct fleet *fleet);

/*
 * Adds the members of one run. The query says what to select, and its result becomes the sum
 * of all that were read. A failure changes neither.
 */
bool fleet_read(struct fleet *fleet, struct profile *profile, size_t run, struct query *query,
		struct error *err);

/* The path without its last name, and that name. The empty path is its own parent. */
static inline struct prefix fleet_node(const struct fleet *fleet, uint32_t node)
{
	return node == PREFIX_EMPTY ? (struct prefix){ 0 } : prefix_table_get(&fleet->tree, node);
}

void shape_sort(struct shape *shape);
/* Replaces the list with the names from the root to the node. */
void fleet_path(const struct fleet *fleet, uint32_t node, string_list *names);
