/* What samples and side-band records say of threads coming onto the CPU and leaving it. */
#pragma once

#include "ingest/header.h"
#include "ingest/process_change.h"
#include "ingest/raw_sample.h"
#include "ingest/wait_tracker.h"

/* Of any sample, which the caller may attach. That of a wakeup is the woken thread's. */
struct thread_event thread_event_of_sample(const struct raw_sample *sample);
/* Of a sample that wakes a thread. */
enum wakeup_context wakeup_context_of(const struct raw_sample *sample);

struct thread_event thread_event_of_switch(const struct recording_facts *facts,
					   const struct record *record, struct trailer trailer);
/* False for a change that says nothing of a thread's life. */
bool thread_event_of_change(const struct process_change *change, struct thread_event *event);
