/* What the stacks of a wait and of its waker say: whose code waited, in what, and who ended it. */
#pragma once

#include "query/breakdown.h"
#include "reports/request.h"

/* Past a row's path, these many callers tell its waits apart. */
enum { SITE_CALLERS = 6 };

enum wait_kind {
	WAIT_FOR_ANYTHING,
	WAIT_FOR_LOCK,
	WAIT_FOR_WORK, /* in an event loop, for a child to end, or since before the recording */
};

enum site_pattern {
	SITE_LOCK,
	SITE_EVENT_LOOP,
	SITE_YIELD,
	SITE_GLUE,
	SITE_LOOPBACK,
	SITE_INTERRUPT_EXIT,
	SITE_PATTERN_COUNT
};

/* Read-only, so threads may share it. The settings own its patterns. */
struct site_rules {
	struct breakdown owners;
	const struct pattern *patterns[SITE_PATTERN_COUNT];
};

bool site_rules_read(struct site_rules *rules, struct request *request, struct error *err);

/* Its frames each stand for their group. It has no padding, so that it can be a key. */
struct wait_site {
	struct task_id thread;
	uint32_t thread_name;
	uint32_t kind;	/* a wait_kind */
	uint32_t call;	/* or FRAME_NONE */
	uint32_t waker; /* a thread's name or [interrupt]; or FRAME_NONE */
	uint32_t path_length;
	uint32_t caller_count;
	uint32_t waker_path_length;
	uint32_t frames[]; /* those three lists, each from the inside out */
};

static inline size_t wait_site_size(const struct wait_site *site)
{
	return sizeof(*site) + sizeof(*site->frames) * (site->path_length + site->caller_count +
							site->waker_path_length);
}

/* One worker's. */
struct site_finder {
	struct classifier classifier;
	struct matcher matchers[SITE_PATTERN_COUNT];
	uint32_t preempted_mark;
	uint32_t interrupt_mark;
	struct buffer site;
};

void site_finder_init(struct site_finder *finder, const struct site_rules *rules,
		      struct frame_grouper grouper);
void site_finder_deinit(struct site_finder *finder);
/* Holds until the next call. */
const struct wait_site *site_finder_locate(struct site_finder *finder, const struct sample *wait);

bool waker_is_thread(const struct frame_table *frames, uint32_t waker);
