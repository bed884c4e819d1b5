#include "reports/ask/top.h"

#include "cli/commands/ask/family.h"

static struct report *create(struct invocation *invocation, struct error *err)
{
	static const char *const subjects[] = { "function", "binary", "thread", "process",
						"file",	    "line",   NULL };
	static const char *const orders[] = { "self", "total", NULL };
	struct naming *naming = &invocation->settings.naming;
	int by = BY_FUNCTION;
	int sorts_by_total = false;

	if (!args_choice(&invocation->args, "by", subjects, &by, err) ||
	    !args_choice(&invocation->args, "sort", orders, &sorts_by_total, err))
		return NULL;
	/* The line that was running is that of the innermost inlined call. */
	if (by == BY_FILE || by == BY_LINE)
		naming->keeps_lines = naming->keeps_inlined = true;
	return top_create(&(struct top_question){ (enum tally_by)by, sorts_by_total });
}

const struct command top_command = {
	.name = "top",
	.usage = "[RECORDING...] [options]",
	.summary = "Self and total cost by function, binary, thread, process, file or line",
	.details = "Self is the cost of the samples that end in a row. Total counts each sample "
		   "that holds the\n"
		   "row once, however deep the recursion. Threads and processes of one name share "
		   "a row.",
	.examples = "perfsift top\n"
		    "perfsift top --by binary --sort total\n"
		    "perfsift top --by line --focus Physics::step",
	.options =
		(const struct option[]){
			{ "by", "WHAT",
			  "function (default), binary, thread, process, file or line" },
			{ "sort", "COST", "self (default) or total" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = create,
};
