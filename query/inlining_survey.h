/*
 * Finds the functions that one build may have inlined where another calls them: those whose share
 * differs between groups of runs that are of different builds. If there are any, the runs are read
 * again, and the inlined calls of just those functions become frames.
 */
#pragma once

#include "base/interner.h"
#include "symbolize/frame_table.h"

/* A zeroed one is empty, and finds nothing. */
struct inlining_survey {
	struct interner names;			   /* stable, and without parameters */
	ARRAY(struct surveyed_function) functions; /* by name */
	ARRAY(uint32_t) function_plus_one;	   /* by frame id */
	struct interner build_ids;
	ARRAY(struct surveyed_build) builds;
	ARRAY(uint32_t) in_group; /* the functions of the open group */
	size_t group_count;
	uint64_t fewest_samples; /* of a group */
	bool has_found;
};

void inlining_survey_deinit(struct inlining_survey *survey);

/* Samples of the open group with this frame. All are of one table; inlined ones are ignored. */
void inlining_survey_add(struct inlining_survey *survey, const struct frame_table *frames,
			 uint32_t id, uint64_t samples);
/* `samples` are all that the group has. */
void inlining_survey_end_group(struct inlining_survey *survey, uint64_t samples);
/* Sets `has_found`, and returns it. What follows is then safe from any thread. */
bool inlining_survey_conclude(struct inlining_survey *survey);

/* Whether this inlined call is of a function that was found. The survey may be NULL. */
bool inlining_survey_keeps(const struct inlining_survey *survey, const struct frame *call);
/*
 * The stable name that the function has where it is called, since DWARF omits the parameters of
 * some. NULL if it is not kept, or has overloads.
 */
const char *inlining_survey_name(const struct inlining_survey *survey, const struct frame *call);
