#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/output.h"
#include "cli/run.h"
#include "record/perf_probe.h"
#include "record/recorder.h"

enum { MANIFEST_SCHEMA = 1, DEFAULT_FREQUENCY = 999, MAX_FREQUENCY = 1000000 };

struct session {
	const struct args *args; /* whose words are the command to record */
	bool is_quiet;
	struct perf_plan plan;
	struct duration duration;
	char *perf_version;
	struct tm started;
	char *folder;
	char *recording;
	struct recorder_result result;
};

static const char *string_or(const struct args *args, const char *name, const char *otherwise)
{
	return args_flag(args, name) ? args_string(args, name) : otherwise;
}

static bool read_pids(const char *list, pid_list *pids, struct error *err)
{
	for (const char *at = list; *at || at == list;) {
		char *end;
		long pid = strtol(at, &end, 10);

		/* Spaces and line ends part them too, as in the output of pidof and pgrep. */
		at = end + strspn(end, ", \t\r\n");
		if (pid < 1 || pid > INT_MAX || (at == end && *at))
			return error_set(err, ERROR_USAGE,
					 "--pid takes process ids, such as 4242,4243, not '%s'",
					 list);
		if (!process_exists((pid_t)pid))
			return error_set(err, ERROR_USAGE, "there is no process %ld", pid);
		if (!pid_list_has(pids, (pid_t)pid))
			array_push(pids, (pid_t)pid);
	}
	return true;
}

static bool read_target(const struct args *args, pid_list *pids, struct error *err)
{
	string_list lists = args_all(args, "pid");
	bool ok = true;

	array_for_each (list, &lists)
		ok = ok && read_pids(*list, pids, err);
	array_free(&lists);
	if (!ok)
		return false;
	if (args->words.count)
		return child_can_start(args->words.items[0], err);
	return pids->count || error_set(err, ERROR_USAGE,
					"record needs something to record: -- COMMAND, or -p PID");
}

static bool read_options(struct session *session, struct error *err)
{
	static const char *const call_graphs[] = { "dwarf", "fp", NULL };
	const struct args *args = session->args;
	const char *prefix = args_string(args, "output");
	int uses_frame_pointers = false;
	size_t frequency = DEFAULT_FREQUENCY;

	if (!args_choice(args, "call-graph", call_graphs, &uses_frame_pointers, err) ||
	    !args_count(args, "frequency", 1, MAX_FREQUENCY, &frequency, err) ||
	    !args_duration(args, "duration", &session->duration, err))
		return false;
	if (session->duration.is_given &&
	    (session->duration.is_percent || !session->duration.nanoseconds))
		return error_set(err, ERROR_USAGE, "--duration takes a time above 0, such as 10s");
	if (prefix && (!*prefix || strchr(prefix, '/')))
		return error_set(err, ERROR_USAGE,
				 "--output takes the start of a name; --output-dir says where");
	session->plan = (struct perf_plan){ .frequency = (unsigned)frequency,
					    .events = args_all(args, "event"),
					    .uses_frame_pointers = uses_frame_pointers,
					    .records_waits = args_flag(args, "off-cpu") };
	return read_target(args, &session->plan.pids, err);
}

/* Never one that exists, so that runs within one second stay apart. */
static bool make_folder(struct session *session, struct error *err)
{
	const char *parent = args_string(session->args, "output-dir");
	time_t now = time(NULL);
	char stamp[32];

	if (parent && !file_make_folder(parent, err))
		return false;
	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", localtime_r(&now, &session->started));

	AUTO_FREE char *base = mem_printf("%s%s%s-%s", parent ? parent : "",
					  parent && !str_ends_with(parent, "/") ? "/" : "",
					  string_or(session->args, "output", "perfsift"), stamp);
	session->folder = mem_strdup(base);
	for (unsigned number = 2; mkdir(session->folder, 0777) != 0; number++) {
		if (errno != EEXIST)
			return error_errno(err, "%s: cannot make the folder", session->folder);
		free(session->folder);
		session->folder = mem_printf("%s-%u", base, number);
	}
	session->recording = mem_printf("%s/perf.data", session->folder);
	return true;
}

static void announce(const struct session *session)
{
	AUTO_FREE char *shortfall = perf_plan_shortfall(&session->plan);
	const pid_list *pids = &session->plan.pids;

	if (shortfall)
		console_say("%s", shortfall);
	if (session->args->words.count)
		return;
	if (pids->count == 1)
		console_say("recording process %d and its children; Ctrl-C stops", pids->items[0]);
	else
		console_say("recording %zu processes and their children; Ctrl-C stops",
			    pids->count);
}

static bool run_perf(struct session *session, struct error *err)
{
	struct recorder_job job = { .output = session->recording,
				    .workload = session->args->words,
				    .duration = session->duration.nanoseconds };

	if (!perf_plan_settle(&session->plan, session->recording, err))
		return false;
	if (!session->is_quiet)
		announce(session);
	return recorder_run(&session->plan, &job, &session->result, err);
}

static void write_words(struct json *json, const char *key, const string_list *words)
{
	json_begin_array(json, key);
	array_for_each (word, words)
		if (*word)
			json_string(json, NULL, *word);
	json_end_array(json);
}

static void describe_session(const struct session *session, struct json *json)
{
	static const char *const ends[] = { [CHILD_FINISHED] = "exit",
					    [CHILD_TIMED_OUT] = "duration",
					    [CHILD_INTERRUPTED] = "interrupt" };
	AUTO_FREE char *folder = getcwd(NULL, 0);
	struct utsname host = { 0 };
	char started[32];

	uname(&host);
	strftime(started, sizeof(started), "%FT%T%z", &session->started);
	json_unsigned(json, "schema", MANIFEST_SCHEMA);
	write_words(json, "command", &session->args->words);
	if (session->plan.pids.count) {
		json_signed(json, "pid", session->plan.pids.items[0]);
		json_begin_array(json, "pids");
		array_for_each (pid, &session->plan.pids)
			json_signed(json, NULL, *pid);
		json_end_array(json);
	}
	json_string(json, "directory", folder);
	json_string(json, "started", started);
	json_string(json, "ended_by", ends[session->result.child.end]);
	if (session->result.child.end == CHILD_FINISHED)
		json_signed(json, "status", session->result.child.status);
	json_string(json, "host", host.nodename);
	json_string(json, "kernel", host.release);
	json_string(json, "arch", host.machine);
	json_string(json, "perfsift", PACKAGE_STRING);
	json_string(json, "perf", session->perf_version);
	write_words(json, "perf_command", &session->result.command.words);
}

static bool write_manifest(const struct session *session, struct error *err)
{
	AUTO_FREE char *path = mem_printf("%s/manifest.json", session->folder);
	struct output output;

	if (!output_open(&output, path, err))
		return false;

	struct json json = { .out = output.file };
	json_begin_object(&json, NULL);
	describe_session(session, &json);
	json_end_object(&json);
	return output_commit(&output, err);
}

/* What `cache` does, without its list of files. */
static bool cache_fill(const char *recording, const char *folder, bool is_quiet, uint64_t *samples,
		       struct error *err)
{
	const char *words[] = { "--input", recording, "--output", folder };
	struct invocation invocation;
	bool ok = invocation_init(&invocation, &cache_command, words, COUNT_OF(words), err);

	invocation.is_quiet = is_quiet;
	ok = ok && run_report_unprinted(&invocation, samples, err);
	invocation_deinit(&invocation);
	return ok;
}

static bool fill_cache(const struct session *session, struct error *err)
{
	AUTO_FREE char *cache = mem_printf("%s/binary_cache", session->folder);
	uint64_t samples;

	if (!cache_fill(session->recording, cache, session->is_quiet, &samples, err))
		return false;
	if (!session->is_quiet && session->result.child.end == CHILD_FINISHED &&
	    session->result.child.survivors)
		console_say("the command left processes running, and their further work is not "
			    "recorded; end it with `wait` to have that");
	if (!session->is_quiet)
		console_say("recorded %s sample%s; next: perfsift %s %s", units_count(samples).text,
			    plural(samples), session->plan.records_waits ? "waits" : "top",
			    session->folder);
	return true;
}

static bool record(struct session *session, struct error *err)
{
	if (!read_options(session, err))
		return false;
	session->perf_version = perf_version(err);
	if (!session->perf_version || !make_folder(session, err))
		return false;
	if (run_perf(session, err))
		return write_manifest(session, err) && fill_cache(session, err);
	rmdir(session->folder);
	return false;
}

static enum exit_code run(struct invocation *invocation)
{
	struct session session = { .args = &invocation->request.args,
				   .is_quiet = invocation->is_quiet };
	struct error err;
	bool ok = record(&session, &err);

	free(session.perf_version);
	free(session.folder);
	free(session.recording);
	array_free(&session.plan.events);
	array_free(&session.plan.pids);
	perf_command_deinit(&session.result.command);
	if (!ok)
		return command_fail(&err);
	/* perf ends as its command did. */
	return session.result.child.end == CHILD_FINISHED ?
		       (enum exit_code)session.result.child.status :
		       EXIT_DONE;
}

const struct command record_command = {
	.name = "record",
	.usage = "[options] (-- COMMAND... | -p PID,...)",
	.summary = "Record a program with perf, and keep its binaries beside the recording.",
	.details =
		"The folder is named PREFIX-DATE-TIME and holds perf.data, its binary_cache and\n"
		"manifest.json. Give it to any report as the recording. DWARF stacks hold the\n"
		"program's stack memory, its environment included: share a snapshot from `pack`.\n"
		"\n"
		"Ctrl-C and --duration end the command and keep what was recorded, with exit "
		"status 0.\n"
		"Otherwise the status is the command's own, or 2 if recording failed.",
	.examples = "perfsift record -- ./game --level 3\n"
		    "perfsift record --duration 10s --output-dir profiles --output server -p 4242\n"
		    "perfsift record --off-cpu --duration 10s -p 4242",
	.options =
		(const struct option[]){
			{ "duration", "TIME", "stop after this long, such as 10s" },
			{ "output-dir", "DIR", "where to make the folder (default: here)" },
			{ "output", "PREFIX", "how its name starts (default: perfsift)", 'o' },
			{ "call-graph", "KIND",
			  "dwarf (default), or fp for code with frame pointers" },
			{ "frequency", "HZ", "samples a second (default: 999)", 'F' },
			{ "event", "EVENT",
			  "as perf names it (default: cpu-clock); may be repeated", 'e' },
			{ "off-cpu", NULL, "also record why threads wait, and who wakes them" },
			{ "pid", "PID,...",
			  "these processes and their children, while any COMMAND runs", 'p' },
			{ 0 },
		},
	.run = run,
};
