#include "reports/outliers/outliers.h"

#include "cli/command.h"
#include "cli/run_report.h"

enum { DEFAULT_MIN_DIFFERENCE = 10 };

static bool read_question(struct invocation *invocation, struct outliers_question *question,
			  struct error *err)
{
	static const char *const kinds[] = { "recording", "process", "thread", NULL };
	const struct args *args = &invocation->args;
	int kind = MEMBERS_ARE_RECORDINGS;
	struct pattern *cull;
	double difference = DEFAULT_MIN_DIFFERENCE;

	if (!args_choice(args, "by", kinds, &kind, err) ||
	    !args_number(args, "min-difference", true, &difference, err) ||
	    !settings_pattern_option(&invocation->settings, args, "cull", PATTERN_FOR_FRAMES, &cull,
				     err))
		return false;
	if (difference < 1)
		return error_set(err, ERROR_USAGE,
				 "--min-difference takes 1 to 100 percentage points");
	if (kind == MEMBERS_ARE_RECORDINGS && invocation->recordings.count < 2 &&
	    !args_flag(args, "by"))
		return error_set(
			err, ERROR_USAGE,
			"outliers needs several recordings, or --by process or --by thread");

	*question = (struct outliers_question){
		(enum member_kind)kind,		  cull,
		args_string(args, "label"),	  difference,
		args_flag(args, "ignore-totals"), args_flag(args, "stats")
	};
	return true;
}

static struct report *create(struct invocation *invocation, struct error *err)
{
	struct outliers_question question;

	return read_question(invocation, &question, err) ? outliers_create(&question) : NULL;
}

/* It reads each recording apart, so a batch cannot hold it. */
static enum exit_code run(struct invocation *invocation)
{
	return run_report(invocation, create);
}

const struct command outliers_command = {
	.name = "outliers",
	.usage = "RECORDING... [options]",
	.summary = "Which of many ranks, hosts or threads differs, and where",
	.details =
		"Members that differ by no more than sampling noise form a class. Each one outside "
		"the largest class is shown with the call path where it parts from that class. A "
		"member differs when a call path has another share in it, when its total cost is "
		"1.5 times higher or lower, or when it has no samples. One that cannot be read is "
		"named and left out, unless --strict.",
	.examples = "perfsift outliers rank-*.sift --label '\\d+'\n"
		    "perfsift outliers rank-*.sift --cull MPI_Barrier --stats\n"
		    "perfsift outliers perf.data --by thread --thread worker",
	.options =
		(const struct option[]){
			{ "by", "WHAT",
			  "a member is a recording (default), a process or a thread" },
			{ "label", "REGEX",
			  "call a recording what this, or its first group, finds in the file "
			  "name" },
			{ "cull", "PATTERN",
			  "drop the stacks that hold it, such as a barrier, and say how much" },
			{ "stats", NULL, "give figures for each class" },
			{ "min-difference", "P",
			  "shares must differ by P percentage points (default: 10)" },
			{ "ignore-totals", NULL,
			  "compare only shares, as for recordings of unequal length" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.run = run,
};
