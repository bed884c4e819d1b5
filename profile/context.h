/* What the profiles of one command or program share: how to name code, and all that is loaded. */
#pragma once

#include "base/progress.h"
#include "base/warnings.h"
#include "symbolize/binary_store.h"
#include "symbolize/symbolizer.h"

/*
 * The caller sets the first part, which is borrowed, and then calls context_init. A copy with other
 * `symbols` shares the binaries and frames of the original.
 */
struct context {
	const struct symbol_options *symbols;
	unsigned workers;
	bool keeps_arguments; /* of the recorded command, in a profile's facts */
	/* NULL to read what is left of damaged input. Else it words the refusal, and returns false.
	 */
	bool (*refuse_damage)(const struct warning *damage, struct error *err);
	struct progress *progress; /* or NULL */

	struct binary_store *binaries;
	struct frame_table *frames; /* of the samples that profiles deliver */
	struct naming *common_naming;
	ARRAY(struct frame_table *) tables;
};

/* Its samples will have all that any of these namings keeps. Borrows them; there is at least one.
 */
void context_init(struct context *context, const struct naming *const *namings, size_t count);
/* After its profiles are closed. Does nothing to one that is zeroed. */
void context_deinit(struct context *context);

/* Keeps the binaries. Only while no profile is open, and no report has its frames. */
void context_forget_frames(struct context *context);

/* The table for questions with this naming, which is borrowed. Equal namings share one. */
struct frame_table *context_frames(struct context *context, const struct naming *naming);
