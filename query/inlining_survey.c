#include "query/inlining_survey.h"

#include <math.h>

#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/names/names.h"

/* A function is found if it has this share somewhere, and so many standard errors less elsewhere.
 */
static const double LEAST_SHARE = 0.002;
static const double LEAST_ERRORS = 3;

struct group_share {
	double share;
	uint64_t samples; /* of the whole group */
};

struct surveyed_function {
	char *called_name;
	bool has_overloads;
	const char *build_id; /* NULL if it has none, or has been seen in several */
	uint64_t samples;     /* in the open group */
	size_t group_count;
	struct group_share most, least;
	bool is_found;
};

struct surveyed_build {
	size_t group_count;
	size_t last_group_plus_one;
};

void inlining_survey_deinit(struct inlining_survey *survey)
{
	array_for_each (function, &survey->functions)
		free(function->called_name);
	array_free(&survey->functions);
	array_free(&survey->function_plus_one);
	array_free(&survey->builds);
	array_free(&survey->in_group);
	interner_deinit(&survey->names);
	interner_deinit(&survey->build_ids);
}

static uint32_t function_of(struct inlining_survey *survey, const struct frame *frame)
{
	AUTO_FREE char *stable = name_stabilize_frame(frame);
	AUTO_FREE char *name = name_qualify(stable);
	uint32_t id = interner_add_string(&survey->names, name);

	if (id == survey->functions.count)
		array_push(&survey->functions,
			   (struct surveyed_function){ .called_name = mem_strdup(stable),
						       .build_id = frame->key.build_id });

	struct surveyed_function *function = &survey->functions.items[id];
	if (function->build_id != frame->key.build_id)
		function->build_id = NULL;
	function->has_overloads |= !str_equal(function->called_name, stable);
	return id;
}

static void note_build(struct inlining_survey *survey, const char *build_id)
{
	uint32_t id = interner_add_string(&survey->build_ids, build_id);

	array_extend(&survey->builds, id + 1);

	struct surveyed_build *build = &survey->builds.items[id];
	build->group_count += build->last_group_plus_one <= survey->group_count;
	build->last_group_plus_one = survey->group_count + 1;
}

void inlining_survey_add(struct inlining_survey *survey, const struct frame_table *frames,
			 uint32_t id, uint64_t samples)
{
	const struct frame *frame = frame_table_get(frames, id);

	if (!samples || !frame->key.raw ||
	    frame->key.flags &
		    (FRAME_MARK | FRAME_LABEL | FRAME_KERNEL | FRAME_JIT | FRAME_INLINED))
		return;
	array_extend(&survey->function_plus_one, id + 1);

	uint32_t *plus_one = &survey->function_plus_one.items[id];
	if (!*plus_one)
		*plus_one = function_of(survey, frame) + 1;

	struct surveyed_function *function = &survey->functions.items[*plus_one - 1];
	if (!function->samples)
		array_push(&survey->in_group, *plus_one - 1);
	function->samples = saturating_add(function->samples, samples);
	if (frame->key.build_id)
		note_build(survey, frame->key.build_id);
}

void inlining_survey_end_group(struct inlining_survey *survey, uint64_t samples)
{
	if (!samples)
		return;
	array_for_each (id, &survey->in_group) {
		struct surveyed_function *function = &survey->functions.items[*id];
		struct group_share own = { .share = (double)function->samples / (double)samples,
					   .samples = samples };

		if (own.share > function->most.share)
			function->most = own;
		if (!function->group_count++ || own.share < function->least.share)
			function->least = own;
		function->samples = 0;
	}
	survey->in_group.count = 0;
	if (!survey->group_count++ || samples < survey->fewest_samples)
		survey->fewest_samples = samples;
}

static bool is_in_every_group(const struct inlining_survey *survey, const char *build_id)
{
	return build_id && survey->builds.items[interner_find_string(&survey->build_ids, build_id)]
					   .group_count == survey->group_count;
}

static bool has_unlike_shares(const struct inlining_survey *survey,
			      const struct surveyed_function *function)
{
	struct group_share most = function->most;
	struct group_share least = function->least;

	if (function->group_count < survey->group_count)
		least = (struct group_share){ .samples = survey->fewest_samples };

	double error =
		sqrt(most.share / (double)most.samples + least.share / (double)least.samples);
	return most.share >= LEAST_SHARE && most.share - least.share > LEAST_ERRORS * error;
}

bool inlining_survey_conclude(struct inlining_survey *survey)
{
	array_for_each (function, &survey->functions) {
		function->is_found = !is_in_every_group(survey, function->build_id) &&
				     has_unlike_shares(survey, function);
		survey->has_found |= function->is_found;
	}
	return survey->has_found;
}

static const struct surveyed_function *find(const struct inlining_survey *survey,
					    const struct frame *call)
{
	if (!survey || !survey->has_found || !call->key.raw || !(call->key.flags & FRAME_INLINED))
		return NULL;

	AUTO_FREE char *stable = name_stabilize_frame(call);
	AUTO_FREE char *name = name_qualify(stable);
	uint32_t id = interner_find_string(&survey->names, name);

	return id != INTERNER_ABSENT && survey->functions.items[id].is_found ?
		       &survey->functions.items[id] :
		       NULL;
}

bool inlining_survey_keeps(const struct inlining_survey *survey, const struct frame *call)
{
	return find(survey, call);
}

const char *inlining_survey_name(const struct inlining_survey *survey, const struct frame *call)
{
	const struct surveyed_function *function = find(survey, call);

	/* An overload that is inlined in every build has parameters of its own. */
	return function && !function->has_overloads && str_equal(call->full, call->qualified) ?
		       function->called_name :
		       NULL;
}
