/* split, callers and owners. */
#include "cli/command.h"
#include "reports/shared/path_report.h"

static bool read_question(struct invocation *invocation, struct path_question *question,
			  struct error *err)
{
	*question = (struct path_question){ .depth = 1 };
	question->pattern = settings_compile(&invocation->settings, &invocation->pattern, 1,
					     PATTERN_FOR_FRAMES, err);
	return question->pattern &&
	       args_count(&invocation->args, "depth", 1, UINT32_MAX, &question->depth, err);
}

static struct report *create_split(struct invocation *invocation, struct error *err)
{
	struct path_question question;
	return read_question(invocation, &question, err) ? split_create(&question) : NULL;
}

const struct command split_command = {
	.name = "split",
	.usage = "PATTERN [RECORDING...] [options]",
	.summary = "Where does this function's time go?",
	.details = "A sample counts once, at the outermost frame that matches. Its row is the next "
		   "frames\n"
		   "toward the leaf, ending in <self> where the stack ends sooner.",
	.examples =
		"perfsift split 'CanvasContext::draw' perf.data --thread RenderThread --depth 2\n"
		"perfsift split =main --tail 2s --per 120",
	.first_word = "a pattern",
	.options =
		(const struct option[]){
			{ "depth", "N", "levels of callees (default: 1)" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = create_split,
};

static struct report *create_callers(struct invocation *invocation, struct error *err)
{
	struct path_question question;
	return read_question(invocation, &question, err) ? callers_create(&question) : NULL;
}

const struct command callers_command = {
	.name = "callers",
	.usage = "PATTERN [RECORDING...] [options]",
	.summary = "Who calls this function?",
	.details = "A sample counts once, at the innermost frame that matches. Its row is the next "
		   "frames\n"
		   "toward the root, ending in <root> where the stack ends sooner.",
	.examples = "perfsift callers =memcpy --depth 3\n"
		    "perfsift callers Mutex::lock --lines",
	.first_word = "a pattern",
	.options =
		(const struct option[]){
			{ "depth", "N", "levels of callers (default: 1)" },
			{ "lines", NULL, "add the file and line of each call, from DWARF" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = create_callers,
};

static struct report *create_owners(struct invocation *invocation, struct error *err)
{
	struct path_question question;
	if (!read_question(invocation, &question, err))
		return NULL;

	string_list skips = args_all(&invocation->args, "skip");
	size_t set_count;
	const char *const *sets = pattern_builtin_sets(&set_count);
	for (size_t i = 0; i < set_count && !args_flag(&invocation->args, "no-default-skip"); i++)
		array_push(&skips, sets[i]);

	question.skip = settings_compile(&invocation->settings, skips.items, skips.count,
					 PATTERN_FOR_FRAMES, err);
	question.leaf_only = args_flag(&invocation->args, "leaf-only");
	array_free(&skips);
	return question.skip ? owners_create(&question) : NULL;
}

const struct command owners_command = {
	.name = "owners",
	.usage = "PATTERN [RECORDING...] [options]",
	.summary = "Whose code causes the time in malloc, memcpy or locks?",
	.details = "From the leaf, frames are passed over while they match PATTERN or the skip "
		   "list, which is\n"
		   "all the built-in sets. The sample counts if one of them matched PATTERN, and "
		   "its owner is\n"
		   "the first frame left.\n\n"
		   "Frame pointers skip the caller of a function that keeps none, as libc's memcpy "
		   "and malloc\n"
		   "often do; the owner shown is then one level too high. Record with --call-graph "
		   "dwarf.",
	.examples = "perfsift owners @alloc perf.data --tail 8s --until-last retrace::retraceCall\n"
		    "perfsift owners memcpy --skip util:: --depth 2 --lines",
	.first_word = "a pattern",
	.options =
		(const struct option[]){
			{ "depth", "N", "show N frames: the owner and its callers (default: 1)" },
			{ "skip", "PATTERN", "pass over these frames too" },
			{ "no-default-skip", NULL, "start from an empty skip list" },
			{ "leaf-only", NULL, "count only samples whose leaf itself matches" },
			{ "lines", NULL, "add the file and line of each call, from DWARF" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = create_owners,
};
