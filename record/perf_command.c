#include "record/perf_command.h"

#include <ctype.h>
#include <unistd.h>

#include "base/file.h"
#include "base/str.h"
#include "record/child.h"

enum { MAX_QUOTED = 400 };

/* The start of what a program has said, on one line. */
static char *quote(struct buffer *said)
{
	struct buffer line = { 0 };

	for (const char *at = buffer_text(said); *at && line.size < MAX_QUOTED; at++) {
		if (isspace((unsigned char)*at))
			continue;
		if (line.size && isspace((unsigned char)at[-1]))
			buffer_putc(&line, ' ');
		buffer_putc(&line, *at);
	}
	return buffer_release(&line);
}

char *perf_version(struct error *err)
{
	static const char remedy[] =
		"install linux-perf (Debian), linux-tools-$(uname -r) (Ubuntu) "
		"or perf (Fedora, Arch)";
	AUTO_BUFFER struct buffer said = { 0 };

	if (!child_is_installed("perf")) {
		error_format(err, ERROR_IO, "recording needs perf, which is not in $PATH; %s",
			     remedy);
		return NULL;
	}
	if (child_capture((const char *const[]){ "perf", "--version", NULL }, &said))
		return quote(&said);

	AUTO_FREE char *complaint = quote(&said);
	error_format(err, ERROR_IO, "perf does not run (%s); %s", complaint, remedy);
	return NULL;
}

static void add_words(string_list *words, const char *const *added)
{
	for (; *added; added++)
		array_push(words, *added);
}

#define ADD_WORDS(words, ...) add_words(words, (const char *const[]){ __VA_ARGS__, NULL })

/*
 * cpu-clock needs no hardware counters, which most virtual machines lack. The monotonic clock is
 * that of jitdump files and of programs' own time stamps.
 */
static string_list options_of(const struct perf_plan *plan, const char *output)
{
	string_list words = { 0 };

	ADD_WORDS(&words, "perf", "record", "--no-buildid-cache", "-o", output);
	ADD_WORDS(&words, "-e", plan->is_user_only ? "cpu-clock:u" : "cpu-clock");
	ADD_WORDS(&words, "-F", plan->frequency, "-k", "mono");
	ADD_WORDS(&words, "--call-graph", plan->uses_frame_pointers ? "fp" : "dwarf,16384");
	if (!plan->is_plain)
		ADD_WORDS(&words, "--buildid-mmap", "-m", "1024");
	if (plan->pid)
		ADD_WORDS(&words, "-p", plan->pid);
	return words;
}

string_list perf_plan_command(const struct perf_plan *plan, const char *output,
			      const string_list *workload)
{
	string_list words = options_of(plan, output);

	ADD_WORDS(&words, "--quiet");
	if (workload->count)
		ADD_WORDS(&words, "--");
	array_for_each (word, workload)
		array_push(&words, *word);
	array_push(&words, NULL);
	return words;
}

static bool is_accepted(const struct perf_plan *plan, const char *scratch, struct buffer *said)
{
	string_list words = options_of(plan, scratch);

	/* perf takes up to a second to stop its watcher of BPF programs. */
	if (!plan->is_plain)
		ADD_WORDS(&words, "--no-bpf-event");
	ADD_WORDS(&words, "--", "true");
	array_push(&words, NULL);
	said->size = 0;

	bool ok = child_capture(words.items, said);
	unlink(scratch);
	array_free(&words);
	return ok;
}

static char *paranoid_level(void)
{
	AUTO_BUFFER struct buffer text = { 0 };
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular("/proc/sys/kernel/perf_event_paranoid", &ignored);

	return fd >= 0 && file_read_rest(fd, MAX_QUOTED, &text, &ignored) ? quote(&text) :
									    mem_strdup("unknown");
}

static bool explain_refusal(const struct perf_plan *plan, struct buffer *said, struct error *err)
{
	const char *text = buffer_text(said);

	if (!strstr(text, "perf_event_paranoid") && !strcasestr(text, "permission") &&
	    !strstr(text, "not permitted")) {
		AUTO_FREE char *complaint = quote(said);
		return error_set(err, ERROR_IO, "perf cannot record: %s", complaint);
	}

	AUTO_FREE char *level = paranoid_level();
	return error_set(
		err, ERROR_IO,
		"the kernel refuses to let perf record, and perf_event_paranoid is %s; run "
		"`sudo sysctl kernel.perf_event_paranoid=1` (2 allows user code only) or "
		"record as root%s. A container needs --cap-add PERFMON",
		level, plan->pid ? ", as another user's process demands" : "");
}

bool perf_plan_settle(struct perf_plan *plan, const char *scratch, struct error *err)
{
	static const struct {
		bool is_user_only, is_plain;
	} ladder[] = { { false, false }, { false, true }, { true, false }, { true, true } };
	AUTO_BUFFER struct buffer said = { 0 };

	for (size_t i = 0; i < COUNT_OF(ladder); i++) {
		plan->is_user_only = ladder[i].is_user_only;
		plan->is_plain = ladder[i].is_plain;
		if (is_accepted(plan, scratch, &said))
			return true;
	}
	return explain_refusal(plan, &said, err);
}
