#include "reports/callee_split.h"

#include "cli/command.h"

static bool compile(struct settings *settings, const char *text, struct pattern **pattern,
		    struct error *err)
{
	/* Python finds the empty string in every name. */
	const char *anything = "re:^";

	*pattern = settings_compile(settings, *text ? &text : &anything, 1,
				    *text ? PATTERN_PLAIN_SUBSTRING : PATTERN_FOR_FRAMES, err);
	return *pattern != NULL;
}

static bool read_tail(struct invocation *invocation, struct callee_split_question *question,
		      struct error *err)
{
	const char *anchor_text = args_string(&invocation->args, "anchor");
	struct pattern *anchor = NULL;
	double milliseconds = 0;

	if (!args_number(&invocation->args, "tail-ms", false, &milliseconds, err) ||
	    (milliseconds > 0 &&
	     !compile(&invocation->settings, anchor_text ? anchor_text : "retrace::retraceCall",
		      &anchor, err)))
		return false;
	question->anchor = anchor;
	question->tail_nanoseconds = (uint64_t)MIN(milliseconds * 1e6, 1e18);
	return true;
}

static struct report *create(struct invocation *invocation, struct error *err)
{
	struct settings *settings = &invocation->settings;
	const struct args *args = &invocation->args;
	const char *thread = args_string(args, "thread");
	struct callee_split_question question = { .depth = 1, .by_leaf = args_flag(args, "leaf") };
	struct pattern *function;
	size_t noise_count;
	const char *const *noise = callee_split_noise_words(&noise_count);

	if (args->words.count != 3) {
		error_format(err, ERROR_USAGE, "callee-split takes DATA SYMFS FUNCTION");
		return NULL;
	}
	invocation->recordings.count = 1;
	settings->symbols.symfs = args->words.items[1];
	settings->events.off_cpu = OFF_CPU_MIXED;
	question.function = args->words.items[2];
	question.noise =
		settings_compile(settings, noise, noise_count, PATTERN_PLAIN_SUBSTRING, err);
	if (args_flag(args, "top") && !strtoul(args_string(args, "top"), NULL, 10))
		settings->top = 0;
	if (!question.noise || !compile(settings, question.function, &function, err) ||
	    (thread && *thread && !compile(settings, thread, &settings->selection.thread, err)) ||
	    !args_count(args, "depth", 1, UINT32_MAX, &question.depth, err) ||
	    !read_tail(invocation, &question, err))
		return NULL;
	question.pattern = function;
	return callee_split_create(&question);
}

const struct command callee_split_command = {
	.name = "callee-split",
	.usage = "DATA SYMFS FUNCTION [options]",
	.summary = "A drop-in for the callee_split.py script",
	.details = "Prints the script's lines, quirks included. Every sample of every event counts "
		   "1, and names\n"
		   "are plain substrings. For new work, use split and owners.",
	.examples = "perfsift callee-split perf.data binary_cache DrawElements --depth 2 --tail-ms "
		    "8000\n"
		    "perfsift callee-split perf.data binary_cache malloc --leaf",
	.options =
		(const struct option[]){
			{ "depth", "N", "levels of callees (default: 1)" },
			{ "thread", "NAME", "only threads whose name contains it" },
			{ "top", "N", "rows to print (default: 40)" },
			{ "tail-ms", "N", "drop samples older than N ms before the last anchor" },
			{ "anchor", "NAME", "for --tail-ms (default: retrace::retraceCall)" },
			{ "leaf", NULL,
			  "match only the leaf, and show the first caller that is no allocator or "
			  "the like" },
			{ "output", "FILE", "write there, whole or not at all", 'o' },
			{ "jobs", "N", "threads to use", 'j' },
			{ 0 },
		},
	.create = create,
};
