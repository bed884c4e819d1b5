#include "ingest/wait_tracker.h"

static struct tracked_thread *find_thread(struct wait_tracker *tracker, int32_t tid)
{
	uint64_t index_plus_one = map_get(&tracker->index_by_tid, (uint32_t)tid);
	return index_plus_one ? &tracker->threads.items[index_plus_one - 1] : NULL;
}

static struct tracked_thread *find_or_add_thread(struct wait_tracker *tracker, int32_t tid)
{
	uint64_t *index_plus_one = map_at(&tracker->index_by_tid, (uint32_t)tid);

	if (!*index_plus_one) {
		array_push(&tracker->threads,
			   (struct tracked_thread){
				   .open = { .wait.gaps = WAIT_LACKS_START | WAIT_LACKS_STACK,
					     .tid = tid,
					     .cpu = -1 } });
		*index_plus_one = tracker->threads.count;
	}
	return &tracker->threads.items[*index_plus_one - 1];
}

static void discard(const struct wait_tracker *tracker, void *sample)
{
	if (tracker->discard)
		tracker->discard(sample);
}

static void drop_wait(const struct wait_tracker *tracker, struct tracked_thread *thread)
{
	discard(tracker, thread->open.sample);
	discard(tracker, thread->open.waker);
	thread->open.sample = thread->open.waker = NULL;
}

static void emit_wait(struct wait_tracker *tracker, struct tracked_thread *thread, uint64_t end)
{
	struct tracked_wait *open = &thread->open;
	struct wait *wait = &open->wait;

	if (wait->gaps & WAIT_LACKS_START)
		open->start = tracker->times->from;
	/* simpleperf gives every wait that it has seen end at least a nanosecond. */
	wait->length = MAX(saturating_sub(end, open->start), (uint64_t)!wait->gaps);
	if (open->waker)
		wait->after_wakeup = MIN(saturating_sub(end, thread->woken_at), wait->length);
	if (wait->length) {
		tracker->emit(tracker, open);
		open->sample = open->waker = NULL;
	}
	drop_wait(tracker, thread);
}

static bool is_waiting(const struct tracked_thread *thread)
{
	return thread->phase == PHASE_LEAVING || thread->phase == PHASE_OFF;
}

/* The thread must have been running at this time, though no switch may say since when. */
static void note_running(struct wait_tracker *tracker, struct tracked_thread *thread, uint64_t time)
{
	if (is_waiting(thread))
		emit_wait(tracker, thread, time);
	else
		drop_wait(tracker, thread);
	thread->phase = PHASE_RUNNING;
}

static void open_wait(struct tracked_thread *thread, const struct thread_event *event)
{
	thread->open = (struct tracked_wait){
		.wait = { .state = event->state, .gaps = event->sample ? 0 : WAIT_LACKS_STACK },
		.start = event->time,
		.pid = event->pid,
		.tid = event->tid,
		.cpu = event->cpu,
		.sample = event->sample,
	};
}

/* The record of a switch follows its sample, if it has one. */
static void switch_out(struct wait_tracker *tracker, struct tracked_thread *thread,
		       const struct thread_event *event)
{
	if (thread->phase != PHASE_LEAVING) {
		note_running(tracker, thread, event->time);
		open_wait(thread, event);
	} else if (thread->open.wait.state == WAIT_UNKNOWN) {
		thread->open.wait.state = event->state;
	}
	thread->phase = PHASE_OFF;
}

static void switch_in(struct wait_tracker *tracker, struct tracked_thread *thread,
		      const struct thread_event *event)
{
	if (thread->phase == PHASE_UNSEEN)
		thread->open.pid = event->pid;
	if (thread->phase != PHASE_RUNNING)
		emit_wait(tracker, thread, event->time);
	thread->phase = PHASE_RUNNING;
}

/* Wakeups of threads that are not recorded, or not asleep, say nothing. */
static void wake(struct wait_tracker *tracker, const struct thread_event *event)
{
	int32_t tid = tracker->tid_by_kernel_tid.count ?
			      (int32_t)map_get(&tracker->tid_by_kernel_tid, (uint32_t)event->tid) :
			      event->tid;
	struct tracked_thread *thread = find_thread(tracker, tid);

	if (!thread || !(is_waiting(thread) || thread->phase == PHASE_UNSEEN) ||
	    thread->open.waker || thread->open.wait.state == WAIT_RUNNABLE) {
		discard(tracker, event->sample);
		return;
	}
	thread->open.waker = event->sample;
	thread->woken_at = event->time;
}

static void apply_to_living(struct wait_tracker *tracker, struct tracked_thread *thread,
			    const struct thread_event *event)
{
	switch (event->kind) {
	case THREAD_SAMPLED:
		/* A hardware counter can interrupt the switch itself. */
		if (thread->phase != PHASE_LEAVING || tracker->trusts_samples)
			note_running(tracker, thread, event->time);
		break;
	case THREAD_SAMPLED_LEAVING:
		note_running(tracker, thread, event->time);
		open_wait(thread, event);
		thread->phase = PHASE_LEAVING;
		if (event->kernel_tid && event->kernel_tid != event->tid)
			*map_at(&tracker->tid_by_kernel_tid, (uint32_t)event->kernel_tid) =
				(uint32_t)event->tid;
		break;
	case THREAD_SWITCHED_OUT:
		switch_out(tracker, thread, event);
		break;
	case THREAD_SWITCHED_IN:
		switch_in(tracker, thread, event);
		break;
	default:
		/* Records were lost if it is still waiting, so the true end is not known. */
		thread->open.wait.gaps |= WAIT_LACKS_END;
		note_running(tracker, thread, event->time);
		thread->phase = PHASE_GONE;
	}
}

void wait_tracker_apply(struct wait_tracker *tracker, const struct thread_event *event)
{
	tracker->sees_switches |= event->kind == THREAD_SWITCHED_IN;
	tracker->has_list |= event->kind == THREAD_LISTED;
	tracker->is_system_wide |= event->kind == THREAD_LISTED && event->tid == -1;
	/* Neither the idle task nor a thread that has been reaped waits for anything. */
	if (event->tid <= 0 || event->time >= TIME_MADE_UP) {
		discard(tracker, event->sample);
		return;
	}
	if (event->kind == THREAD_WOKEN) {
		wake(tracker, event);
		return;
	}

	struct tracked_thread *thread = find_or_add_thread(tracker, event->tid);
	if (event->kind == THREAD_LISTED) {
		thread->is_listed = true;
	} else if (event->kind == THREAD_NAMED) {
		thread->is_named = true;
		thread->open.pid = event->pid;
		/* A thread that calls exec takes over the tid of its process's first one. */
		if (thread->phase == PHASE_GONE)
			thread->phase = PHASE_RUNNING;
	} else if (event->kind == THREAD_CREATED) {
		drop_wait(tracker, thread);
		open_wait(thread, event);
		thread->open.wait.state = WAIT_RUNNABLE;
		thread->phase = PHASE_NEW;
	} else if (thread->phase == PHASE_GONE) {
		discard(tracker, event->sample);
	} else {
		apply_to_living(tracker, thread, event);
	}
}

/*
 * Whether a thread that never ran would have been seen to. Recorders also name threads that they do
 * not follow: those on other CPUs, and the first of a process when another one was asked for.
 */
static bool was_followed(const struct wait_tracker *tracker, const struct tracked_thread *thread)
{
	if (tracker->is_system_wide || !thread->is_named)
		return false;
	return tracker->has_list ? thread->is_listed :
				   tracker->sees_switches && thread->open.tid != thread->open.pid;
}

void wait_tracker_finish(struct wait_tracker *tracker)
{
	array_for_each (thread, &tracker->threads) {
		thread->open.wait.gaps |= WAIT_LACKS_END;
		if (is_waiting(thread) ||
		    (thread->phase == PHASE_UNSEEN && was_followed(tracker, thread)))
			emit_wait(tracker, thread, tracker->times->to);
		drop_wait(tracker, thread);
	}
	array_free(&tracker->threads);
	map_deinit(&tracker->index_by_tid);
	map_deinit(&tracker->tid_by_kernel_tid);
}
