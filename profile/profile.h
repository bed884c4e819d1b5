/*
 * An open profile: a recording, or a file that already has names. profile/open.h opens one, and
 * query/run.h asks it questions.
 */
#pragma once

#include <stdatomic.h>

#include "base/progress.h"
#include "base/time_list.h"
#include "base/time_range.h"
#include "base/warnings.h"
#include "profile/context.h"
#include "profile/sample.h"
#include "symbolize/symbolizer.h"

/* More bits for frame_key.flags, which only folded text sets. Snapshots store them. */
enum {
	FRAME_WAS_INLINED = 1 << 8, /* marked _[i]; unlike FRAME_INLINED, it is always shown */
	FRAME_FIRST_WORD = 1 << 9,
};

struct profile_event {
	const char *name;
	const char *family;	/* its generic name, which its copies on a hybrid CPU share */
	const char *unit;	/* "ns", "cycles", "events"... */
	const char *call_graph; /* "fp", "dwarf", "lbr", "none" or "unknown" */
	uint64_t frequency;	/* in Hz, or 0 */
	uint64_t period;	/* if fixed, or 0 */
	/* Final after a pass. Before, no event ahead of the first one with samples will get any. */
	uint64_t samples;
	const char *const *fields; /* the names of a tracepoint's fields that can be weights */
	size_t field_count;	   /* at most EVENT_FIELDS_LIMIT */
	bool has_skid; /* its samples land after the instruction that ran; false if unknown */
	bool measures_running;
	bool is_second_choice; /* as the default, whatever its place among the events */
	bool starts_wait;
	bool is_wait;	       /* its weight is time spent off the CPU */
	bool is_derived;       /* from other records, and not recorded as such */
	bool is_added_counter; /* rides on another event's samples */
};

/* The nanoseconds that a thread runs between two samples of the event; 0 if that is not known. */
uint64_t profile_event_interval(const struct profile_event *event);

/* A line for `info`. */
struct profile_fact {
	const char *key; /* for JSON */
	const char *title;
	const char *value;
};

/* Why a binary gave no names. */
struct profile_gap {
	const char *binary; /* as its frames have it */
	struct warning why;
	bool is_stripped; /* for a stored gap, whose kind does not tell */
};

static inline bool profile_gap_is_stripped(const struct profile_gap *gap)
{
	return gap->is_stripped || gap->why.kind == WARN_STRIPPED_BINARY ||
	       gap->why.kind == WARN_STRIPPED_UNSERVED;
}

enum pass_order { ORDER_ANY, ORDER_BY_TIME, ORDER_NEWEST_FIRST, ORDER_OLDEST_FIRST, ORDER_SPREAD };

/* What `wants` goes by, for samples other than waits. A source may then ask it less often. */
enum pass_selection {
	SELECTS_BY_ANYTHING,
	SELECTS_BY_THREAD, /* and by event and the pass's range */
	SELECTS_BY_EVENT,
};

/* One reading of a profile. */
struct pass {
	/* Only ORDER_BY_TIME is a promise; see `flush`. The others are hints. */
	enum pass_order order;
	unsigned workers;
	/* Samples and waits wholly outside need not be delivered. A search may narrow these. */
	_Atomic uint64_t from;
	_Atomic uint64_t to;
	bool counts; /* what it meets goes into the warnings */
	bool needs_addresses;
	bool needs_wakers;
	bool needs_fields;
	bool skips_callers;   /* a stack may end after its leaf's function */
	bool skips_scheduler; /* samples of switches and wakeups need not be delivered */
	/* A few samples will do, and they are kept for the next pass even without an index. */
	bool is_preview;

	/* Called on a worker's thread, at most once for each; gives the state for the other two. */
	void *(*begin)(struct pass *pass, unsigned worker);
	/* Sees the sample without its stack. */
	bool (*wants)(void *state, const struct sample *sample);
	/* Follows a `wants` that said yes. */
	void (*take)(void *state, const struct sample *sample);
	/*
	 * Optional, for ORDER_BY_TIME. Workers take stretches of the time order at once, and call
	 * this after each: one at a time, and in the order of the stretches.
	 */
	void (*flush)(void *state);

	/*
	 * Optional. In place of `take`, a source may give the sum of wanted samples, other than
	 * waits, that have one event and stack. The sum has no time or thread. False if its event
	 * is not wanted.
	 */
	bool (*take_total)(void *state, const struct sample *total, uint64_t heaviest);
	enum pass_selection selection;
};

static inline struct time_range pass_range(const struct pass *pass)
{
	return (struct time_range){ atomic_load_explicit(&pass->from, memory_order_relaxed),
				    atomic_load_explicit(&pass->to, memory_order_relaxed) };
}

struct profile;

/* What each kind of file provides. */
struct source_ops {
	/*
	 * Makes `times` final, and any number of passes possible; without it there may be only one.
	 * Samples more than `keep_last` nanoseconds before the last one may be dropped.
	 */
	bool (*index)(struct profile *profile, uint64_t keep_last, unsigned workers,
		      struct error *err);
	bool (*read)(struct profile *profile, struct pass *pass, struct error *err);
	/* Adds a warning for each gap that has been met so far. */
	void (*add_warnings)(struct profile *profile, struct warnings *warnings);
	/* Frees what the kind has added to the struct profile that it begins with, but not that. */
	void (*deinit)(struct profile *profile);
	/* Only for a file of several runs. */
	void (*choose_run)(struct profile *profile, size_t run);
};

struct profile {
	const struct source_ops *ops;
	const struct context *context;
	const char *file; /* as given */
	/* A snapshot may hold several runs. All that follows is of the one that is chosen. */
	size_t run_count;
	const char
		*path; /* the file, or for one of several runs the file that it was packed from */
	const char *format; /* "perf", "simpleperf"... */
	struct frame_table *frames;
	struct symbolizer *symbolizer; /* NULL if the file came with names */
	ARRAY(struct profile_event) events;
	ARRAY(struct profile_fact) facts;
	ARRAY(struct profile_gap) gaps; /* complete after profile_find_gaps */
	struct arena arena;		/* for the strings of those three */
	bool has_times;
	bool holds_samples; /* in memory, where any order but ORDER_BY_TIME reads them much faster
			     */
	/* Its counts may be samples or periods, so cost.samples says nothing about noise. */
	bool lacks_sample_counts;
	enum nameless_detail nameless_detail; /* the finest that it can give */
	bool has_inline_frames;		      /* a snapshot that was packed with DWARF */
	uint64_t merged_recordings;	      /* more than 1 only in a snapshot of format 1 */
	/* These two are for a snapshot without times. */
	bool has_time_blocks;
	uint64_t elapsed; /* the length that `times` had; 0 if unknown */

	/* Final after indexing or a pass. */
	struct time_range times;
	uint64_t sample_records;
	uint64_t lost;
	const time_list *loss_times; /* each soon after records were lost, in no order; or NULL */
};

void profile_close(struct profile *profile);

/* The first is chosen when it is opened. Its facts lose what the context does not keep. */
void profile_choose_run(struct profile *profile, size_t run);

/* NULL if it has none with this key. */
const char *profile_find_fact(const struct profile *profile, const char *key);

/* Facts that `pack` adds. The window is in the words of window_describe, the selection as typed. */
#define FACT_LABEL "label"
#define FACT_WINDOW "packed_window"
#define FACT_SELECTION "packed_selection"

/* "standard input" for "-". */
const char *profile_title(const char *path);

/* After the pass that counts. */
void profile_find_gaps(struct profile *profile);

/*
 * Folded text does not say whether a line starts with a thread or a function, so that word is
 * both. A report that puts the thread above each stack must not do so again.
 */
bool sample_starts_with_its_thread(const struct sample *sample, const struct frame_table *frames);

/* For the kinds of source. A NULL value adds nothing; the strings are copied. */
void profile_add_fact(struct profile *profile, const char *key, const char *title,
		      const char *value);
