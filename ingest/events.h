/* What was sampled, how each event lays out its records, and which record belongs to which. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "ingest/record.h"

enum { EVENTS_LIMIT = 1 << 16, EVENT_FIELDS_LIMIT = 64 };

/* An integer in the raw data of a tracepoint's samples. */
struct event_field {
	const char *name;
	uint32_t offset;
	uint8_t size;
	bool is_signed;
};

/* Of a switch or a wakeup. Each is NULL where it was not recorded. */
struct scheduler_fields {
	const struct event_field *tid; /* of the thread that leaves the CPU, or is woken */
	const struct event_field *state;
	const struct event_field *flags;
};

/* Where the fields of fixed size are, from the start of a sample record. 0 for one that it lacks.
 */
struct sample_layout {
	uint8_t ip;
	uint8_t pid; /* the tid follows it */
	uint8_t time;
	uint8_t address;
	uint8_t id;
	uint8_t cpu;
	uint8_t period;
	uint8_t end;
};

struct event {
	const char *name; /* NULL until something names it */
	uint32_t index;

	/* From perf_event_attr. */
	uint32_t type;
	uint64_t config;
	uint64_t period_or_frequency;
	uint64_t sample_type;
	uint64_t read_format;
	uint64_t branch_sample_type;
	uint64_t user_registers;
	int32_t clock_id;   /* if it uses a system clock */
	uint16_t max_stack; /* 0 for the kernel's default */
	bool is_precise;    /* asks for no skid */
	bool uses_frequency;
	bool inherits;
	bool excludes_user;
	bool excludes_kernel;
	bool excludes_user_chain;
	bool has_trailer; /* sample_id_all */
	bool uses_system_clock;
	bool records_switches;
	bool defers_user_chain;

	const char *format;		  /* tracefs's text on a tracepoint's fields, or NULL */
	const struct event_field *fields; /* its own, without addresses */
	size_t field_count;
	struct scheduler_fields scheduler;

	/* Set by events_prepare. */
	struct sample_layout layout;
	bool is_wait;		/* its weight is time spent off the CPU */
	bool is_derived;	/* made by the scanner rather than recorded */
	bool starts_wait;	/* its samples are where a thread went to sleep */
	bool wakes;		/* its samples are where a thread woke another */
	bool weighs_by_counter; /* each member of its group read becomes a sample */
	bool is_added_counter;	/* simpleperf reads it with another event's samples */
};

struct events {
	ARRAY(struct event) list;
	struct map by_id; /* to index + 1 */
	struct arena names;
	size_t recorded_count; /* the list may end with one derived event */
	uint8_t id_offset;     /* from the start of a sample record; 0 when no id is needed */
	bool is_prepared;
};

void events_deinit(struct events *events);

/* Takes an attr of any size, and the event's ids. */
bool events_add(struct events *events, struct cursor attr, struct cursor ids, struct error *err);
void events_rename(struct events *events, size_t index, struct cursor name);

/*
 * Called before the first sample: names the unnamed events, works out the layouts, and adds the
 * event that waits are reported under if there will be any.
 */
bool events_prepare(struct events *events, bool by_simpleperf, bool traces_off_cpu,
		    struct error *err);

/* NULL for an id that no event lists. Id 0, which synthesized records carry, is the first event. */
const struct event *events_find(const struct events *events, uint64_t id);

/* 0 when the record has none. */
static inline uint64_t events_id_of_sample(const struct events *events, const struct record *sample)
{
	if (!events->id_offset || sample->size < events->id_offset + sizeof(uint64_t))
		return 0;
	return load_u64(sample->bytes + events->id_offset, sample->swap);
}

static inline const struct event *events_of_sample(const struct events *events,
						   const struct record *sample)
{
	if (!events->id_offset)
		return &events->list.items[0];
	return events_find(events, events_id_of_sample(events, sample));
}

/* The sample_id that ends each kernel record other than a sample. Absent fields are 0. */
struct trailer {
	uint32_t pid;
	uint32_t tid;
	int32_t cpu; /* or -1 */
	uint64_t time;
	size_t time_offset; /* from the start of the record */
};

struct trailer events_read_trailer(const struct events *events, const struct record *record);

static inline bool events_derive_waits(const struct events *events)
{
	return events->list.count > events->recorded_count;
}

/* Whether waits are made from its samples. */
static inline bool event_is_of_scheduler(const struct event *event)
{
	return event->starts_wait || event->wakes;
}

/* Whether workers skip the event's sample records, and get them from the sample joiner. */
static inline bool event_needs_joining(const struct event *event)
{
	return event->weighs_by_counter || event->defers_user_chain || event->is_wait;
}

/* False for waits, their switches and wakeups, and the dummy event that only carries maps. */
bool event_measures_running(const struct event *event);
/* What its weights count: "ns", "cycles", "instructions" or "events". */
const char *event_unit(const struct event *event);
