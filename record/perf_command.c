#include "record/perf_command.h"

#include <stdint.h>

#include "base/buffer.h"
#include "base/numbers.h"
#include "base/str.h"

enum {
	STACK_BYTES = 16384,
	CALL_CHAIN_BYTES = 512,
	WAIT_SAMPLES_A_SECOND = 20000, /* on a busy server's CPU */
	BUFFERS_A_SECOND = 20,
	MIN_BUFFER_KIB = 64,
	USUAL_MIN_BUFFER_KIB = 256,
	MAX_BUFFER_KIB = 16 << 10,
	ALL_BUFFERS_KIB = 32 << 10,
};

/*
 * Buffers are locked in memory on every CPU. One holds 50 ms of a busy CPU's samples, which is
 * about as long as perf may have to wait for its turn, unless that is too much over all CPUs.
 */
unsigned perf_plan_wanted_buffer(const struct perf_plan *plan, unsigned cpus)
{
	uint64_t rate = (uint64_t)plan->frequency * MAX(plan->events.count, 1) +
			(plan->records_waits ? WAIT_SAMPLES_A_SECOND : 0);
	uint64_t sample = plan->uses_frame_pointers ? CALL_CHAIN_BYTES : STACK_BYTES;
	uint64_t needed_kib = rate * sample / BUFFERS_A_SECOND / 1024;
	unsigned kib = USUAL_MIN_BUFFER_KIB;

	while (kib < needed_kib && kib < MAX_BUFFER_KIB && 2ULL * kib * cpus <= ALL_BUFFERS_KIB)
		kib *= 2;
	return kib;
}

bool perf_plan_halve_buffers(struct perf_plan *plan)
{
	if (plan->buffer_kib <= MIN_BUFFER_KIB)
		return false;
	plan->buffer_kib /= 2;
	return true;
}

static void add_words(struct perf_command *command, const char *const *added)
{
	for (; *added; added++)
		array_push(&command->words, mem_strdup(*added));
}

#define ADD_WORDS(command, ...) add_words(command, (const char *const[]){ __VA_ARGS__, NULL })

static void add_option(struct perf_command *command, const char *option, char *owned_value)
{
	ADD_WORDS(command, option);
	array_push(&command->words, owned_value);
}

/* "cycles" or "cycles:u", but not a tracepoint, a group or an event with terms. */
static bool is_plain_event(const char *event)
{
	const char *modifiers = event + strcspn(event, ":");

	return !strpbrk(event, "/{") &&
	       (!*modifiers || !modifiers[1 + strspn(modifiers + 1, "ukhIGHpPSDWeb")]);
}

static bool is_tracepoint(const char *event)
{
	size_t name_length = strcspn(event, ":/");

	return event[name_length] == ':' && !is_plain_event(event);
}

/* Splits at the commas that are outside terms and groups. The caller frees the words. */
static void split_events(const char *list, string_list *events)
{
	bool is_in_terms = false, is_in_group = false;

	for (const char *start = list, *at = list;; at++) {
		is_in_terms ^= *at == '/';
		is_in_group = *at == '{' || (is_in_group && *at != '}');
		if (*at && (*at != ',' || is_in_terms || is_in_group))
			continue;
		array_push(events, mem_strndup(start, (size_t)(at - start)));
		if (!*at)
			return;
		start = at + 1;
	}
}

/* The name term keeps the other terms out of the event's name in the recording. */
static char *with_frequency(const char *event, unsigned frequency)
{
	int length = (int)strcspn(event, ":");

	if (!is_plain_event(event))
		return mem_strdup(event);
	return mem_printf("%.*s/freq=%u,name='%s'/%s", length, event, frequency, event,
			  event[length] ? event + length + 1 : "");
}

/*
 * cpu-clock needs no hardware counters, which most virtual machines lack. -F would thin out
 * tracepoints too, so beside them each other event is given the frequency as a term.
 */
static void add_events(struct perf_command *command, const struct perf_plan *plan)
{
	string_list events = { 0 };
	bool takes_every_hit = plan->records_waits;

	array_for_each (list, &plan->events)
		split_events(*list, &events);
	if (!events.count)
		split_events(plan->is_user_only ? "cpu-clock:u" : "cpu-clock", &events);
	array_for_each (event, &events)
		takes_every_hit |= is_tracepoint(*event);
	array_for_each (event, &events) {
		add_option(command, "-e",
			   takes_every_hit ? with_frequency(*event, plan->frequency) :
					     mem_strdup(*event));
		free((char *)*event);
	}
	array_free(&events);
	if (!takes_every_hit)
		add_option(command, "-F", mem_printf("%u", plan->frequency));
}

static void add_waits(struct perf_command *command, enum wait_source source)
{
	ADD_WORDS(command, "--switch-events");
	if (source == WAITS_FROM_TRACEPOINTS)
		ADD_WORDS(command, "-e", "sched:sched_switch", "-e", "sched:sched_waking");
	/* Without "k", perf may fall back in silence to user code, where no switch happens. */
	if (source == WAITS_FROM_SWITCH_SAMPLES)
		ADD_WORDS(command, "-e", "context-switches/period=1,name='context-switches'/k");
}

static char *join_pids(const pid_list *pids)
{
	struct buffer list = { 0 };

	array_for_each (pid, pids)
		buffer_printf(&list, "%s%d", list.size ? "," : "", *pid);
	return buffer_release(&list);
}

/* The monotonic clock is that of jitdump files and of programs' own time stamps. */
static struct perf_command options_of(const struct perf_plan *plan, const char *output)
{
	struct perf_command command = { 0 };

	ADD_WORDS(&command, "perf", "record", "--no-buildid-cache", "-o", output);
	add_events(&command, plan);
	if (plan->records_waits)
		add_waits(&command, plan->waits);
	ADD_WORDS(&command, "-k", "mono");
	add_option(&command, "--call-graph",
		   plan->uses_frame_pointers ? mem_strdup("fp") :
					       mem_printf("dwarf,%d", STACK_BYTES));
	add_option(&command, "-m", mem_printf("%uK", plan->buffer_kib));
	if (!plan->is_plain)
		ADD_WORDS(&command, "--buildid-mmap");
	if (!plan->is_plain && plan->skips_bpf)
		ADD_WORDS(&command, "--no-bpf-event");
	if (plan->pids.count)
		add_option(&command, "-p", join_pids(&plan->pids));
	return command;
}

struct perf_command perf_command_for_run(const struct perf_plan *plan, const char *output,
					 const string_list *workload)
{
	struct perf_command command = options_of(plan, output);

	ADD_WORDS(&command, "--quiet");
	if (workload->count)
		ADD_WORDS(&command, "--");
	array_for_each (word, workload)
		ADD_WORDS(&command, *word);
	array_push(&command.words, NULL);
	return command;
}

struct perf_command perf_command_for_probe(const struct perf_plan *plan, const char *output)
{
	struct perf_plan quick = *plan;

	quick.skips_bpf = true;
	struct perf_command command = options_of(&quick, output);
	ADD_WORDS(&command, "--", "true");
	array_push(&command.words, NULL);
	return command;
}

void perf_command_deinit(struct perf_command *command)
{
	array_for_each (word, &command->words)
		free((char *)*word);
	array_free(&command->words);
}
