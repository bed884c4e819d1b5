#include "reports/gate/pair_options.h"

enum {
	DEFAULT_MAX_RUNS = 100,
	MAX_RUNS = 100000,
	FIRST_FREQUENCY = 1999,
	MAX_FREQUENCY = 1000000,
};

static const uint64_t DEFAULT_MAX_TIME = 15 * 60 * 1000000000ULL;

static bool refuse_recording_options(const struct args *args, struct error *err)
{
	static const char *const names[] = { "max-runs", "max-time", "keep", "call-graph",
					     "frequency" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (args_flag(args, names[i]))
			return error_set(err, ERROR_USAGE,
					 "--%s needs --base-command and --head-command", names[i]);
	return true;
}

static bool read_limits(struct pair_options *options, const struct args *args, struct error *err)
{
	struct duration time = { .nanoseconds = DEFAULT_MAX_TIME };

	options->max_runs = DEFAULT_MAX_RUNS;
	if (!args_count(args, "max-runs", 1, MAX_RUNS, &options->max_runs, err) ||
	    !args_duration(args, "max-time", &time, err))
		return false;
	options->max_time = time.nanoseconds;
	return (time.nanoseconds && !time.is_percent) ||
	       error_set(err, ERROR_USAGE, "--max-time takes a time above 0, such as 10min");
}

static bool read_plan(struct pair_options *options, const struct request *request,
		      struct error *err)
{
	static const char *const call_graphs[] = { "dwarf", "fp", NULL };
	const struct args *args = &request->args;
	enum off_cpu_mode off_cpu = request->settings.events.off_cpu;
	int uses_frame_pointers = false;
	size_t frequency = FIRST_FREQUENCY;

	if (!args_choice(args, "call-graph", call_graphs, &uses_frame_pointers, err) ||
	    !args_count(args, "frequency", 1, MAX_FREQUENCY, &frequency, err))
		return false;
	options->plan = (struct perf_plan){
		.frequency = (unsigned)frequency,
		.events = args_all(args, "event"),
		.uses_frame_pointers = uses_frame_pointers,
		.records_waits = off_cpu != OFF_CPU_UNSAID && off_cpu != OFF_CPU_ON,
		.skips_bpf = true,
	};
	options->has_fixed_frequency =
		args_flag(args, "frequency") || request->settings.weighs_by_samples;
	return true;
}

bool pair_options_read(struct pair_options *options, const struct request *request,
		       struct error *err)
{
	const struct args *args = &request->args;
	const char *base = args_string(args, "base-command");
	const char *head = args_string(args, "head-command");

	*options = (struct pair_options){ .commands = { [SIDE_BASE] = base, [SIDE_HEAD] = head } };
	if (!base && !head)
		return refuse_recording_options(args, err);
	if (!base || !head || !*base || !*head)
		return error_set(
			err, ERROR_USAGE,
			"--base-command and --head-command each need a line for the shell");
	if (request->names_recordings || args_flag(args, "vs"))
		return error_set(err, ERROR_USAGE,
				 "give commands or recordings, not both; a command with arguments "
				 "goes in quotes");
	return read_limits(options, args, err) && read_plan(options, request, err);
}

void pair_options_deinit(struct pair_options *options)
{
	array_free(&options->plan.events);
}
