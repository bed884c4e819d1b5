/* What the kinds of source share whose files already have names. */
#pragma once

#include "profile/profile.h"

/* Of one stack, in frames. */
enum { NAMED_MAX_DEPTH = 1 << 20 };

/* One worker's end of a pass. Start with { pass, worker }. */
struct sample_sink {
	struct pass *pass;
	unsigned worker;
	bool has_begun;
	void *state;
};

static inline void *sink_state(struct sample_sink *sink)
{
	if (!sink->has_begun)
		sink->state = sink->pass->begin(sink->pass, sink->worker);
	sink->has_begun = true;
	return sink->state;
}

/* After a yes, give the sample its stack and hand it to sink_deliver. */
static inline bool sink_wants(struct sample_sink *sink, const struct sample *sample)
{
	bool is_wanted = sink->pass->wants(sink_state(sink), sample);

	if (!is_wanted && sink->pass->flush)
		sink->pass->flush(sink->state);
	return is_wanted;
}

/* In time order there is one sink, and each sample is a stretch of its own. */
static inline void sink_deliver(struct sample_sink *sink, const struct sample *sample)
{
	sink->pass->take(sink->state, sample);
	if (sink->pass->flush)
		sink->pass->flush(sink->state);
}

/* The `index` of a source that has learnt all there is while it was opened. */
bool named_index(struct profile *profile, uint64_t keep_last, unsigned workers, struct error *err);

/* Like frame_table_add, but a Java method gets its name from before ProGuard. */
uint32_t named_add_frame(const struct context *context, struct frame_key key);

struct named_detail {
	bool has_inlined;
	bool has_lines;
};

/* Warns if more is asked for than the source has. `origin` is one of WARN_FROM_*. */
void named_warn_of_detail(const struct profile *profile, struct named_detail detail,
			  enum warning_kind origin, struct warnings *warnings);
/*
 * False for a kind of warning about inline frames or lines, when the source is not asked for any.
 */
bool named_warning_applies(const struct profile *profile, const char *key);
