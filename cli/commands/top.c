#include "reports/top.h"

#include "cli/command.h"

enum { RATIO_MIN_SAMPLES = 10 };

/*
 * A name such as cpu/event=0x3c/u holds two slashes, and only modifiers follow the second. That
 * tells which of three slashes divides. NULL if there is no telling.
 */
static const char *find_division(const char *text)
{
	const char *slashes[6];
	size_t count = 0;

	for (const char *at = text; count < COUNT_OF(slashes) && (at = strchr(at, '/')); at++)
		slashes[count++] = at;
	if (count == 3) {
		const char *modifiers = slashes[1] + 1;
		bool ends_name = modifiers + strspn(modifiers, "ukhIGHpPSDWebR") == slashes[2];

		return ends_name && slashes[2][1] ? slashes[2] : slashes[0];
	}
	return count == 1 || count == 5 ? slashes[count / 2] : NULL;
}

static bool read_ratio(struct invocation *invocation, struct ratio_question *ratio,
		       struct error *err)
{
	struct settings *settings = &invocation->settings;
	const char *text = args_string(&invocation->args, "ratio");

	if (!text)
		return !args_flag(&invocation->args, "min-samples") ||
		       error_set(err, ERROR_USAGE, "--min-samples goes with --ratio");
	if (settings->weighs_by_samples)
		return error_set(err, ERROR_USAGE,
				 "--ratio divides periods, so it cannot go with --weight samples");

	const char *spaced = strstr(text, " / ");
	const char *division = spaced ? spaced : find_division(text);
	const char *after = division ? division + strlen(spaced ? " / " : "/") : "";
	if (division == text || !*after)
		return error_set(err, ERROR_USAGE,
				 "--ratio takes two events, as A/B or 'A / B', not '%s'", text);

	ratio->numerator = arena_text(&settings->arena, text, (size_t)(division - text));
	ratio->denominator = after;
	ratio->min_samples = RATIO_MIN_SAMPLES;
	array_push(&settings->events.names, ratio->numerator);
	array_push(&settings->events.names, ratio->denominator);
	return args_count(&invocation->args, "min-samples", 1, SIZE_MAX, &ratio->min_samples, err);
}

static struct report *create(struct invocation *invocation, struct error *err)
{
	static const char *const subjects[] = { "function", "binary", "thread", "process",
						"file",	    "line",   NULL };
	static const char *const orders[] = { "self", "total", NULL };
	struct naming *naming = &invocation->settings.naming;
	struct ratio_question ratio = { 0 };
	int by = BY_FUNCTION;
	int sorts_by_total = false;

	if (!args_choice(&invocation->args, "by", subjects, &by, err) ||
	    !args_choice(&invocation->args, "sort", orders, &sorts_by_total, err) ||
	    !read_ratio(invocation, &ratio, err))
		return NULL;
	/* The line that was running is that of the innermost inlined call. */
	if (by == BY_FILE || by == BY_LINE)
		naming->keeps_lines = naming->keeps_inlined = true;
	return top_create(&(struct top_question){ (enum tally_by)by, sorts_by_total, ratio });
}

const struct command top_command = {
	.name = "top",
	.usage = "[RECORDING...] [options]",
	.summary = "Self and total cost by function, binary, thread, process, file or line",
	.details = "Self is the cost of the samples that end in a row. Total counts each sample "
		   "that holds the\n"
		   "row once, however deep the recursion. Threads and processes of one name share "
		   "a row.\n"
		   "--event A,B shows events side by side, ranked by the first. They show self "
		   "cost, or with\n"
		   "--sort total their total cost, and so does --ratio.",
	.examples = "perfsift top\n"
		    "perfsift top --by binary --sort total\n"
		    "perfsift top --by line --focus Physics::step\n"
		    "perfsift top --event cycles,instructions\n"
		    "perfsift top --ratio L1-dcache-load-misses/L1-dcache-loads",
	.options =
		(const struct option[]){
			{ "by", "WHAT",
			  "function (default), binary, thread, process, file or line" },
			{ "sort", "COST", "self (default) or total" },
			{ "ratio", "A/B", "rank by event A's summed periods divided by event B's" },
			{ "min-samples", "N",
			  "give a ratio only for rows with N samples of B (default: 10)" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = create,
};
