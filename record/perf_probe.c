#include "record/perf_probe.h"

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

static char *paranoid_level(void)
{
	AUTO_BUFFER struct buffer text = { 0 };
	struct error ignored;
	AUTO_CLOSE int fd = file_open_regular("/proc/sys/kernel/perf_event_paranoid", &ignored);

	return fd >= 0 && file_read_rest(fd, MAX_QUOTED, &text, &ignored) ? quote(&text) :
									    mem_strdup("unknown");
}

/* Names only what is in the way. The caller frees it. */
static char *tracepoint_needs(void)
{
	AUTO_FREE char *level = paranoid_level();
	bool is_readable = access("/sys/kernel/tracing/events/sched/sched_switch/id", R_OK) == 0;

	if (!is_readable && str_equal(level, "-1"))
		return mem_strdup("root, or the right to read /sys/kernel/tracing");
	return mem_printf("root, or %skernel.perf_event_paranoid at -1 (it is %s)",
			  is_readable ? "" : "the right to read /sys/kernel/tracing and ", level);
}

static bool is_accepted(const struct perf_plan *plan, const char *scratch, struct buffer *said)
{
	struct perf_command command = perf_command_for_probe(plan, scratch);

	said->size = 0;
	bool ok = child_capture(command.words.items, said);
	unlink(scratch);
	perf_command_deinit(&command);
	return ok;
}

static bool lacks_locked_memory(struct buffer *said)
{
	return strstr(buffer_text(said), "perf_event_mlock_kb");
}

static bool lacks_permission(struct buffer *said)
{
	const char *text = buffer_text(said);

	return strstr(text, "perf_event_paranoid") || strcasestr(text, "permission") ||
	       strstr(text, "not permitted");
}

static bool explain_refusal(const struct perf_plan *plan, struct buffer *said, struct error *err)
{
	AUTO_FREE char *level = paranoid_level();
	AUTO_FREE char *needs = tracepoint_needs();

	if (lacks_locked_memory(said))
		return error_set(
			err, ERROR_IO,
			"perf may not lock even %u KiB of memory on each CPU, as happens beside "
			"other "
			"recorders of this user; raise `ulimit -l` or kernel.perf_event_mlock_kb",
			plan->buffer_kib);
	if (lacks_permission(said) && strstr(buffer_text(said), "/tracing"))
		return error_set(err, ERROR_IO, "tracepoints need %s", needs);
	if (lacks_permission(said))
		return error_set(
			err, ERROR_IO,
			"the kernel refuses to let perf record, and perf_event_paranoid is %s; run "
			"`sudo sysctl kernel.perf_event_paranoid=1` (2 allows user code only) or "
			"record as root%s. A container needs --cap-add PERFMON",
			level, plan->pids.count ? ", as another user's process demands" : "");

	AUTO_FREE char *complaint = quote(said);
	return error_set(err, ERROR_IO, "perf cannot record: %s", complaint);
}

static bool fits_some_buffer(struct perf_plan *plan, const char *scratch, struct buffer *said)
{
	while (!is_accepted(plan, scratch, said))
		if (!lacks_locked_memory(said) || !perf_plan_halve_buffers(plan))
			return false;
	return true;
}

bool perf_plan_settle(struct perf_plan *plan, const char *scratch, struct error *err)
{
	static const struct {
		enum wait_source waits;
		bool is_user_only;
	} ladder[] = {
		{ .waits = WAITS_FROM_TRACEPOINTS },
		{ .waits = WAITS_FROM_SWITCH_SAMPLES },
		{ .waits = WAITS_FROM_SWITCH_RECORDS, .is_user_only = true },
	};
	AUTO_BUFFER struct buffer said = { 0 };

	plan->buffer_kib = perf_plan_wanted_buffer(plan, (unsigned)sysconf(_SC_NPROCESSORS_ONLN));
	for (size_t i = 0; i < COUNT_OF(ladder) && !lacks_locked_memory(&said); i++) {
		if (!plan->records_waits && ladder[i].waits == WAITS_FROM_SWITCH_SAMPLES)
			continue;
		plan->waits = ladder[i].waits;
		plan->is_user_only = ladder[i].is_user_only;
		for (int is_plain = false; is_plain <= true; is_plain++) {
			plan->is_plain = is_plain;
			if (fits_some_buffer(plan, scratch, &said))
				return true;
		}
	}
	return explain_refusal(plan, &said, err);
}

char *perf_plan_shortfall(const struct perf_plan *plan)
{
	AUTO_FREE char *level = paranoid_level();
	AUTO_FREE char *needs = tracepoint_needs();

	if (plan->records_waits && plan->waits == WAITS_FROM_SWITCH_SAMPLES)
		return mem_printf(
			"recording waits without who woke them, and without telling sleep from "
			"uninterruptible sleep; those need %s",
			needs);
	if (plan->records_waits && plan->waits == WAITS_FROM_SWITCH_RECORDS)
		return mem_printf(
			"recording user code only, and waits without their stacks or who woke "
			"them; "
			"record as root, or for the stacks set kernel.perf_event_paranoid to 1 (it "
			"is %s)",
			level);
	if (plan->is_user_only)
		return mem_strdup("recording user code only; for the kernel too, record as root or "
				  "set kernel.perf_event_paranoid to 1");
	return NULL;
}
