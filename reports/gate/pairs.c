#include "reports/gate/pairs.h"

#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "query/statistics/looks.h"
#include "record/perf_probe.h"
#include "record/shell_run.h"
#include "reports/gate/kept_runs.h"

enum {
	WANTED_SAMPLES = 10000, /* in a run */
	MIN_FREQUENCY = 999,
	MAX_FREQUENCY = 9973, /* a prime, so that it keeps step with no timer */
	MAX_LOST_PERCENT = 2,
	SIGNAL_STATUS = 128,
};

static const char *const NAMES[SIDE_COUNT] = { "base", "head" };

struct pair_recorder {
	const struct pair_job *job;
	struct perf_plan plan;
	bool is_tuned; /* the frequency has been chosen by the first pair */
	char *folder;
	char *paths[SIDE_COUNT];
	struct kept_runs *kept[SIDE_COUNT];
	uint64_t started, deadline;
	uint64_t elapsed[SIDE_COUNT]; /* of the last pair, as is the next */
	bool has_survivors[SIDE_COUNT];
	bool is_out_of_time;
	size_t open_rules;
};

static size_t pair_count(const struct pair_recorder *recorder)
{
	return recorder->job->comparison->sides[SIDE_HEAD].runs.count;
}

static void show_progress(const struct pair_recorder *recorder, enum side_name name)
{
	const struct pair_job *job = recorder->job;
	AUTO_FREE char *line = mem_printf(
		"%s, run %zu of at most %zu; %zu of %zu rules open after %s", NAMES[name],
		pair_count(recorder) + 1, job->options->max_runs, recorder->open_rules,
		job->rules->list.count, units_duration(child_clock() - recorder->started).text);

	if (job->outlets.show_progress)
		job->outlets.show_progress(line);
}

static void end_progress(const struct pair_job *job)
{
	if (job->outlets.show_progress)
		job->outlets.show_progress("");
}

static bool explain_failure(const struct pair_recorder *recorder, enum side_name name, int status,
			    struct error *err)
{
	const char *signal_name = status > SIGNAL_STATUS && status < SIGNAL_STATUS + SIGRTMIN ?
					  strsignal(status - SIGNAL_STATUS) :
					  NULL;

	return error_set(err, ERROR_IO, "the %s command failed in run %zu, with status %d%s%s%s",
			 NAMES[name], pair_count(recorder) + 1, status, signal_name ? " (" : "",
			 signal_name ? signal_name : "", signal_name ? ")" : "");
}

static bool record_side(struct pair_recorder *recorder, enum side_name name, struct error *err)
{
	const struct pair_job *job = recorder->job;
	uint64_t left = saturating_sub(recorder->deadline, child_clock());
	struct shell_run run;

	show_progress(recorder, name);
	unlink(recorder->paths[name]);

	bool ok = shell_run_record(&recorder->plan, job->options->commands[name],
				   recorder->paths[name], MAX(left, 1), &run, err);
	AUTO_FREE char *output = run.last_output;
	recorder->elapsed[name] = run.elapsed;
	recorder->has_survivors[name] = run.child.survivors;
	recorder->is_out_of_time = run.child.end == CHILD_TIMED_OUT;
	if (run.child.end == CHILD_INTERRUPTED)
		return error_set(err, ERROR_IO, "interrupted, with no verdict");
	if (recorder->is_out_of_time)
		return pair_count(recorder) ||
		       error_set(err, ERROR_IO,
				 "--max-time passed before the %s command had ended once",
				 NAMES[name]);
	if (ok && !run.child.status)
		return true;
	end_progress(job);
	if (output && job->outlets.show_output)
		job->outlets.show_output(output);
	return ok && explain_failure(recorder, name, run.child.status, err);
}

static struct run *last_run(const struct pair_recorder *recorder, enum side_name name)
{
	return *array_last(&recorder->job->comparison->sides[name].runs);
}

/* The shell that starts each command has a few samples, and nobody needs its names. */
static void excuse_stripped_shell(struct warnings *warnings)
{
	const struct warning *stripped = warnings_find(warnings, WARN_STRIPPED_BINARY);
	AUTO_FREE char *shell = realpath("/bin/sh", NULL);

	if (shell && stripped && stripped->cause_count == 1 && stripped->causes->path &&
	    str_equal(stripped->causes->path, shell))
		warnings_drop(warnings, WARN_STRIPPED_BINARY);
}

static bool read_side(const struct pair_recorder *recorder, enum side_name name, struct error *err)
{
	const struct pair_job *job = recorder->job;
	size_t number = job->comparison->sides[name].runs.count + 1;
	AUTO_FREE char *title = mem_printf("%s run %zu", NAMES[name], number);

	if (!comparison_add_file(job->comparison, name, job->context, recorder->paths[name], title,
				 number == 1, err))
		return false;

	struct run *run = last_run(recorder, name);
	if (recorder->elapsed[name] && !run->window)
		run->elapsed = recorder->elapsed[name];
	run->was_cut_short = recorder->has_survivors[name];
	excuse_stripped_shell(&run->query.result.warnings);
	if (run->query.result.failed)
		*err = run->query.result.error;
	return !run->query.result.failed;
}

static bool read_pair(const struct pair_recorder *recorder, struct error *err)
{
	return read_side(recorder, SIDE_BASE, err) && read_side(recorder, SIDE_HEAD, err);
}

static bool has_lost_samples(const struct pair_recorder *recorder)
{
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		const struct query_result *result = &last_run(recorder, name)->query.result;

		if (percent_of(result->lost, result->lost + result->sample_records) >
		    MAX_LOST_PERCENT)
			return true;
	}
	return false;
}

/* Lost samples are missing cost, so the pair is recorded anew at half the rate while there is one.
 */
static bool drop_if_lossy(struct pair_recorder *recorder)
{
	if (recorder->job->options->has_fixed_frequency ||
	    recorder->plan.frequency <= MIN_FREQUENCY || !has_lost_samples(recorder))
		return false;
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		run_destroy(last_run(recorder, name));
		recorder->job->comparison->sides[name].runs.count--;
	}
	recorder->plan.frequency = MAX((recorder->plan.frequency / 2) | 1, (unsigned)MIN_FREQUENCY);
	recorder->is_tuned = true;
	return true;
}

/* Costs do not depend on the rate. A short run needs a high one, and a long run would fill the
 * disk. */
static bool tune_frequency(struct pair_recorder *recorder, struct error *err)
{
	if (recorder->is_tuned || recorder->job->options->has_fixed_frequency)
		return true;

	uint64_t samples = MAX(last_run(recorder, SIDE_BASE)->query.result.sample_records,
			       last_run(recorder, SIDE_HEAD)->query.result.sample_records);
	uint64_t wanted = (uint64_t)recorder->plan.frequency * WANTED_SAMPLES / MAX(samples, 1);
	recorder->plan.frequency =
		(unsigned)MIN(MAX(wanted | 1, (uint64_t)MIN_FREQUENCY), (uint64_t)MAX_FREQUENCY);
	recorder->is_tuned = true;
	return perf_plan_settle(&recorder->plan, recorder->paths[SIDE_BASE], err);
}

static bool keep_side(const struct pair_recorder *recorder, enum side_name name, struct error *err)
{
	bool ok =
		!recorder->kept[name] || kept_runs_add(recorder->kept[name], recorder->paths[name],
						       last_run(recorder, name)->path, err);

	unlink(recorder->paths[name]);
	return ok;
}

/* The order is base, head, head, base, so that a drift of the machine falls on both alike. */
static bool add_pair(struct pair_recorder *recorder, struct error *err)
{
	enum side_name first = pair_count(recorder) % 2 ? SIDE_HEAD : SIDE_BASE;
	enum side_name second = first == SIDE_BASE ? SIDE_HEAD : SIDE_BASE;

	if (!record_side(recorder, first, err) ||
	    (!recorder->is_out_of_time && !record_side(recorder, second, err)))
		return false;
	if (recorder->is_out_of_time)
		return true;
	if (!read_pair(recorder, err) ||
	    (pair_count(recorder) == 1 &&
	     comparison_restart_for_inlining(recorder->job->comparison) &&
	     !read_pair(recorder, err)))
		return false;
	if (drop_if_lossy(recorder))
		return true;
	/* A rule in the wrong unit should not wait for the first look. */
	return gate_rules_check_unit(recorder->job->rules,
				     comparison_event(recorder->job->comparison)->unit, err) &&
	       keep_side(recorder, SIDE_BASE, err) && keep_side(recorder, SIDE_HEAD, err) &&
	       tune_frequency(recorder, err);
}

static bool add_pairs(struct pair_recorder *recorder, size_t wanted, struct error *err)
{
	while (pair_count(recorder) < wanted && !recorder->is_out_of_time) {
		uint64_t needed = recorder->elapsed[SIDE_BASE] + recorder->elapsed[SIDE_HEAD];

		if (pair_count(recorder) &&
		    saturating_sub(recorder->deadline, child_clock()) <= needed)
			recorder->is_out_of_time = true;
		else if (!add_pair(recorder, err))
			return false;
	}
	return true;
}

static bool record_until_settled(struct pair_recorder *recorder, struct gate *gate,
				 struct error *err)
{
	const struct pair_job *job = recorder->job;
	size_t max_runs = job->options->max_runs;
	double alpha = job->comparison->alpha;

	for (size_t looks = 0;; looks++) {
		if (!add_pairs(recorder, looks_next(pair_count(recorder), max_runs), err))
			return false;

		double level = recorder->is_out_of_time ?
				       looks_level_of_last(alpha, max_runs, looks) :
				       looks_level(alpha, max_runs);
		gate_deinit(gate);
		if (!comparison_conclude(job->comparison, err) ||
		    !gate_judge(gate, job->comparison, job->rules, level, err))
			return false;
		recorder->open_rules = gate->open_count;
		if (!gate->open_count)
			return true;
		if (recorder->is_out_of_time || pair_count(recorder) == max_runs) {
			gate->stopped_by = recorder->is_out_of_time ? "max-time" : "max-runs";
			return true;
		}
	}
}

static bool prepare(struct pair_recorder *recorder, struct error *err)
{
	const struct pair_job *job = recorder->job;
	AUTO_FREE char *version = perf_version(err);

	if (!version)
		return false;
	if (!mkdtemp(recorder->folder))
		return error_errno(err, "cannot make a folder in %s (set TMPDIR)",
				   file_scratch_folder());
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		recorder->paths[name] = mem_printf("%s/%s.data", recorder->folder, NAMES[name]);
		if (job->outlets.kept[name])
			recorder->kept[name] = kept_runs_create(
				job->request,
				comparison_symbols(job->comparison, name, job->context),
				job->outlets.kept[name]);
	}
	recorder->plan.records_waits |= job->rules->asks_for_waits;
	if (!perf_plan_settle(&recorder->plan, recorder->paths[SIDE_BASE], err))
		return false;

	AUTO_FREE char *shortfall = perf_plan_shortfall(&recorder->plan);
	if (shortfall && job->outlets.show_notice)
		job->outlets.show_notice(shortfall);
	return true;
}

/* Signals wait for the next run, which they end, so that no recording is left behind. */
static sigset_t hold_signals(void)
{
	sigset_t signals, before;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, &before);
	return before;
}

bool pairs_record(const struct pair_job *job, struct gate *gate, struct error *err)
{
	sigset_t before = hold_signals();
	struct pair_recorder recorder = {
		.job = job,
		.plan = job->options->plan,
		.folder = mem_printf("%s/perfsift-XXXXXX", file_scratch_folder()),
		.started = child_clock(),
		.deadline = saturating_add(child_clock(), job->options->max_time),
		.open_rules = job->rules->list.count,
	};

	job->comparison->is_paired = true;

	bool ok = prepare(&recorder, err) && record_until_settled(&recorder, gate, err);
	end_progress(job);
	for (enum side_name name = SIDE_BASE; name < SIDE_COUNT; name++) {
		ok = ok && (!recorder.kept[name] || kept_runs_finish(recorder.kept[name], err));
		kept_runs_destroy(recorder.kept[name]);
		if (recorder.paths[name])
			unlink(recorder.paths[name]);
		free(recorder.paths[name]);
	}
	rmdir(recorder.folder);
	free(recorder.folder);
	sigprocmask(SIG_SETMASK, &before, NULL);
	return ok;
}
