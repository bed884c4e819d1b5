#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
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
#include "record/child.h"
#include "record/perf_command.h"

enum { MANIFEST_SCHEMA = 1, MAX_FREQUENCY = 1000000, SECOND = 1000000000, SPARE_SECONDS = 5 };

struct session {
	const struct args *args; /* whose words are the command to record */
	bool is_quiet;
	struct perf_plan plan;
	struct duration duration;
	char *perf_version;
	struct tm started;
	char *folder;
	char *recording;
	char *start_mark;
	char sleep_seconds[24];
	string_list perf_command;
	struct child_result result;
};

static const char *string_or(const struct args *args, const char *name, const char *otherwise)
{
	return args_flag(args, name) ? args_string(args, name) : otherwise;
}

static bool check_target(const struct args *args, struct error *err)
{
	size_t pid = 0;

	if (!args_count(args, "pid", 1, INT_MAX, &pid, err))
		return false;
	if (pid && kill((pid_t)pid, 0) != 0 && errno == ESRCH)
		return error_set(err, ERROR_USAGE, "there is no process %zu", pid);
	if (!args->words.count)
		return pid || error_set(err, ERROR_USAGE,
					"record needs something to record: -- COMMAND, or -p PID");
	return child_is_installed(args->words.items[0]) ||
	       error_set(err, ERROR_USAGE, "%s: no such program", args->words.items[0]);
}

static bool read_options(struct session *session, struct error *err)
{
	static const char *const call_graphs[] = { "dwarf", "fp", NULL };
	const struct args *args = session->args;
	const char *prefix = args_string(args, "output");
	int uses_frame_pointers = false;
	size_t frequency;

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
	session->plan = (struct perf_plan){ string_or(args, "frequency", "999"),
					    args_string(args, "pid"), uses_frame_pointers };
	return check_target(args, err);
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
	session->start_mark = mem_printf("%s/started", session->folder);
	return true;
}

/*
 * perf needs an unknown time to get ready, and starts its command only then. So a duration counts
 * from a mark that the command leaves. The caller frees the array.
 */
static string_list workload_of(struct session *session)
{
	const char *marker[] = { "sh", "-c", ": >\"$0\" && exec \"$@\"", session->start_mark };
	const string_list *command = &session->args->words;
	string_list words = { 0 };

	for (size_t i = 0; session->duration.is_given && i < COUNT_OF(marker); i++)
		array_push(&words, marker[i]);
	array_for_each (word, command)
		array_push(&words, *word);
	if (session->duration.is_given && !command->count) {
		snprintf(session->sleep_seconds, sizeof(session->sleep_seconds), "%" PRIu64,
			 session->duration.nanoseconds / SECOND + SPARE_SECONDS);
		array_push(&words, "sleep");
		array_push(&words, session->sleep_seconds);
	}
	return words;
}

static bool supervise_perf(struct session *session, struct error *err)
{
	string_list workload = workload_of(session);

	session->perf_command = perf_plan_command(&session->plan, session->recording, &workload);
	array_free(&workload);

	bool ok = child_supervise(session->perf_command.items, session->start_mark,
				  session->duration.nanoseconds, &session->result, err);
	unlink(session->start_mark);
	return ok;
}

static bool run_perf(struct session *session, struct error *err)
{
	struct stat status;

	if (!perf_plan_settle(&session->plan, session->recording, err))
		return false;
	if (!session->is_quiet && session->plan.is_user_only)
		console_say("recording user code only; for the kernel too, record as root or set "
			    "kernel.perf_event_paranoid to 1");
	if (!session->is_quiet && !session->args->words.count)
		console_say("recording process %s; Ctrl-C stops", session->plan.pid);

	if (!supervise_perf(session, err))
		return false;
	if (stat(session->recording, &status) == 0 && status.st_size)
		return true;
	unlink(session->recording);
	return error_set(err, ERROR_IO, "perf ended with status %d and recorded nothing",
			 session->result.status);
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
	if (session->plan.pid)
		json_unsigned(json, "pid", strtoull(session->plan.pid, NULL, 10));
	json_string(json, "directory", folder);
	json_string(json, "started", started);
	json_string(json, "ended_by", ends[session->result.end]);
	if (session->result.end == CHILD_FINISHED)
		json_signed(json, "status", session->result.status);
	json_string(json, "host", host.nodename);
	json_string(json, "kernel", host.release);
	json_string(json, "arch", host.machine);
	json_string(json, "perfsift", PACKAGE_STRING);
	json_string(json, "perf", session->perf_version);
	write_words(json, "perf_command", &session->perf_command);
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
	if (!session->is_quiet)
		console_say("recorded %s sample%s; next: perfsift top %s",
			    units_count(samples).text, plural(samples), session->folder);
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
	struct session session = { &invocation->request.args, invocation->is_quiet };
	struct error err;
	bool ok = record(&session, &err);

	free(session.perf_version);
	free(session.folder);
	free(session.recording);
	free(session.start_mark);
	array_free(&session.perf_command);
	if (!ok)
		return command_fail(&err);
	/* perf ends as its command did. */
	return session.result.end == CHILD_FINISHED ? (enum exit_code)session.result.status :
						      EXIT_DONE;
}

const struct command record_command = {
	.name = "record",
	.usage = "[options] (-- COMMAND... | -p PID)",
	.summary = "Record a program with perf, into a folder that can be read anywhere.",
	.details =
		"The folder is named PREFIX-DATE-TIME and holds perf.data, its binary_cache and\n"
		"manifest.json. Give it to any report as the recording.\n"
		"\n"
		"Ctrl-C and --duration end the command and keep what was recorded, with exit "
		"status 0.\n"
		"Otherwise the status is the command's own, or 2 if recording failed.",
	.examples = "perfsift record -- ./game --level 3\n"
		    "perfsift record --duration 10s --output-dir profiles --output server -p 4242",
	.options =
		(const struct option[]){
			{ "duration", "TIME", "stop after this long, such as 10s" },
			{ "output-dir", "DIR", "where to make the folder (default: here)" },
			{ "output", "PREFIX", "how its name starts (default: perfsift)", 'o' },
			{ "call-graph", "KIND",
			  "dwarf (default), or fp for code with frame pointers" },
			{ "frequency", "HZ", "samples a second (default: 999)", 'F' },
			{ "pid", "PID",
			  "record this running process, for as long as any COMMAND runs", 'p' },
			{ 0 },
		},
	.run = run,
};
