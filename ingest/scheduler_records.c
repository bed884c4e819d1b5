#include "ingest/scheduler_records.h"

#include "ingest/tracepoints.h"

/* Bits of prev_state that all kernels share. Preemption is marked above the lowest eight. */
enum {
	TASK_STATE_BITS = 0xff,
	TASK_UNINTERRUPTIBLE = 0x2,
	TASK_DEAD_OR_ZOMBIE = 0x30,
	TASK_NO_LOAD = 0x400, /* how kernels before 4.14 show an idle kernel thread */
};

/* Bits of common_flags. */
enum { TRACE_IN_HARDIRQ = 0x08, TRACE_IN_SOFTIRQ = 0x10, TRACE_IN_NMI = 0x40 };

static enum wait_state state_of_task(uint64_t bits)
{
	if (!(bits & TASK_STATE_BITS))
		return WAIT_RUNNABLE;
	return bits & TASK_UNINTERRUPTIBLE && !(bits & TASK_NO_LOAD) ? WAIT_UNINTERRUPTIBLE :
								       WAIT_SLEEPING;
}

struct thread_event thread_event_of_sample(const struct raw_sample *sample)
{
	const struct scheduler_fields *fields = &sample->event->scheduler;
	struct thread_event event = {
		.kind = sample->event->starts_wait ? THREAD_SAMPLED_LEAVING : THREAD_SAMPLED,
		.pid = sample->pid,
		.tid = sample->tid,
		.cpu = sample->cpu,
		.time = sample->time,
	};

	if (sample->event->wakes && fields->tid) {
		event.kind = THREAD_WOKEN;
		event.tid = (int32_t)event_field_read(fields->tid, sample);
	}
	if (!sample->event->starts_wait || !fields->state || !fields->tid ||
	    fields->state->offset + fields->state->size > sample->raw_size)
		return event;

	uint64_t bits = event_field_read(fields->state, sample);
	event.kernel_tid = (int32_t)event_field_read(fields->tid, sample);
	event.state = state_of_task(bits);
	if (bits & TASK_DEAD_OR_ZOMBIE)
		event.kind = THREAD_EXITED;
	return event;
}

enum wakeup_context wakeup_context_of(const struct raw_sample *sample)
{
	const struct event_field *field = sample->event->scheduler.flags;
	uint64_t flags = field ? event_field_read(field, sample) : 0;

	if (flags & (TRACE_IN_HARDIRQ | TRACE_IN_NMI) || !sample->tid)
		return WAKEUP_IN_INTERRUPT;
	return flags & TRACE_IN_SOFTIRQ ? WAKEUP_IN_SOFTIRQ : WAKEUP_BY_THREAD;
}

/* Switch records came with Linux 4.3, and have told preemption from sleep since 4.17. */
static bool marks_preemption(const char *release)
{
	return !release || strncmp(release, "4.", 2) != 0 || strtol(release + 2, NULL, 10) >= 17;
}

struct thread_event thread_event_of_switch(const struct recording_facts *facts,
					   const struct record *record, struct trailer trailer)
{
	struct thread_event event = { .kind = THREAD_SWITCHED_IN,
				      .pid = (int32_t)trailer.pid,
				      .tid = (int32_t)trailer.tid,
				      .cpu = trailer.cpu,
				      .time = trailer.time };

	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT))
		return event;
	event.kind = THREAD_SWITCHED_OUT;
	if (record->misc & MISC_SWITCH_IS_PREEMPTION)
		event.state = WAIT_RUNNABLE;
	else if (marks_preemption(facts->kernel_release))
		event.state = WAIT_SLEEPING;
	return event;
}

bool thread_event_of_change(const struct process_change *change, struct thread_event *event)
{
	*event = (struct thread_event){ .kind = THREAD_NAMED,
					.pid = change->pid,
					.tid = change->tid,
					.cpu = CPU_UNKNOWN,
					.time = change->time };
	if (change->kind == CHANGE_EXIT)
		event->kind = THREAD_EXITED;
	else if (change->kind == CHANGE_FORK && !change->parent.is_synthesized)
		event->kind = THREAD_CREATED;
	return change->kind != CHANGE_MAP;
}
