#include "reports/owners.h"

#include "reports/shared/path_report.h"

static bool is_mark(const struct classifier *classifier, uint32_t frame)
{
	return frame_table_get(classifier->match.frames, frame)->key.flags & FRAME_MARK;
}

static size_t find_walk_start(struct classifier *classifier, const struct sample *sample,
			      size_t innermost_match)
{
	size_t start = classifier->breakdown->with_callees ? innermost_match : 0;
	size_t entry = matcher_outermost(&classifier->sealed, sample->frames, sample->depth);

	return entry < sample->depth ? MAX(start, entry + 1) : start;
}

/* Where no code of the program is in sight, a frame of the runtime says more than no owner. */
static size_t find_owner_in_runtime(struct classifier *classifier, const struct sample *sample,
				    size_t from, size_t end)
{
	while (from < end && (matcher_test(&classifier->match, sample->frames[from]) ||
			      matcher_test(&classifier->skip, sample->frames[from])))
		from++;
	return from;
}

static size_t pass_libraries(struct classifier *classifier, const struct sample *sample, size_t at)
{
	while (at < sample->depth && (matcher_test(&classifier->match, sample->frames[at]) ||
				      matcher_test(&classifier->skip, sample->frames[at]) ||
				      matcher_test(&classifier->runtime, sample->frames[at])))
		at++;
	return at;
}

size_t owner_of_leaf(struct classifier *classifier, const struct sample *sample)
{
	size_t start = find_walk_start(classifier, sample, 0);
	size_t owner = pass_libraries(classifier, sample, start);

	if (owner == sample->depth || is_mark(classifier, sample->frames[owner]))
		return find_owner_in_runtime(classifier, sample, start, owner);
	return owner;
}

/* The walk toward the root passes over library code, so page faults under malloc count for it. */
static struct sample_rows find_owner(struct classifier *classifier, const struct sample *sample)
{
	const uint32_t *frames = sample->frames;
	bool leaf_only = classifier->breakdown->leaf_only;
	size_t searched = leaf_only ? 1 : sample->depth;
	size_t innermost = matcher_innermost(&classifier->match, frames, searched);

	if (innermost == searched)
		return (struct sample_rows){ 0 };

	size_t start = find_walk_start(classifier, sample, innermost);
	size_t owner = pass_libraries(classifier, sample, start);
	if (owner <= innermost) {
		cost_add(&classifier->left_out, sample->cost);
		return (struct sample_rows){ 0 };
	}

	size_t match = matcher_outermost(&classifier->match, frames, owner);
	if (owner == sample->depth || is_mark(classifier, frames[owner]))
		owner = find_owner_in_runtime(classifier, sample, MAX(start, innermost), owner);
	if (match > owner)
		match = matcher_outermost(&classifier->match, frames, owner);

	path_start(classifier, frames[match]);
	for (size_t i = owner; i < sample->depth && !path_is_full(classifier); i++)
		path_append(classifier, frames[i]);
	return path_finish(classifier, owner == sample->depth);
}

static const struct pattern *compile_set(struct settings *settings, enum builtin_set set,
					 struct error *err)
{
	return settings_compile(settings, &pattern_set_names[set], 1, PATTERN_FOR_SKIPPING, err);
}

/*
 * These never call the program, so all below them is their own work. In a static program nothing
 * else tells that, since their helpers have names such as search_object.
 */
static const char *const sealed[] = {
	"@alloc",
	"=_Unwind_RaiseException",
	"=_Unwind_Resume",
	"=_Unwind_Resume_or_Rethrow",
	"=__gxx_personality_v0",
	"=__vfprintf_internal",
	"=__vfscanf_internal",
	"=__printf_buffer",
};

struct pattern *owners_compile_sealed(void)
{
	return pattern_compile(sealed, COUNT_OF(sealed), PATTERN_FOR_SKIPPING,
			       &(struct error){ 0 });
}

bool owners_breakdown(struct request *request, const char *pattern, struct breakdown *breakdown,
		      struct error *err)
{
	struct settings *settings = &request->settings;
	bool skips_sets = !args_flag(&request->args, "no-default-skip");
	string_list skips = args_all(&request->args, "skip");

	for (enum builtin_set set = 0; skips_sets && set < SET_COUNT; set++)
		if (set != SET_RUNTIME)
			array_push(&skips, pattern_set_names[set]);
	*breakdown = (struct breakdown){
		.find_rows = find_owner,
		.skip = settings_compile(settings, skips.items, skips.count, PATTERN_FOR_SKIPPING,
					 err),
		.runtime = skips_sets ? compile_set(settings, SET_RUNTIME, err) : NULL,
		.leaf_only = args_flag(&request->args, "leaf-only"),
		.with_callees = args_flag(&request->args, "with-callees"),
		.depth = 1,
		.end_mark = "<none>",
	};
	array_free(&skips);
	if (!breakdown->skip)
		return false;
	if (breakdown->leaf_only && breakdown->with_callees)
		return error_set(err, ERROR_USAGE, "--leaf-only cannot go with --with-callees");

	breakdown->match = settings_compile(settings, &pattern, 1, PATTERN_FOR_FRAMES, err);
	if (!breakdown->match)
		return false;
	if (pattern_has_set(breakdown->match, SET_ALLOC) ||
	    pattern_has_set(breakdown->skip, SET_ALLOC))
		breakdown->sealed =
			settings_compile(settings, sealed, skips_sets ? COUNT_OF(sealed) : 1,
					 PATTERN_FOR_SKIPPING, err);
	settings->finds_code_in_library = pattern_has_set(breakdown->skip, SET_STL);
	return true;
}

struct report *owners_create(struct request *request, struct error *err)
{
	static const struct path_words words = { "Owners of", "Owner", " < " };
	struct breakdown breakdown;

	if (!owners_breakdown(request, request->pattern, &breakdown, err))
		return NULL;
	return path_report_create(request, &words, breakdown, err);
}
