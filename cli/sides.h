/* What `diff` and `gate` share: two sides on a command line, and their reading. */
#pragma once

#include "cli/command.h"
#include "reports/comparison/comparison.h"

extern const struct option_group side_options;

struct sides {
	const struct invocation *invocation;
	string_list paths[SIDE_COUNT];
	struct args base_args; /* each --base-X, as --X */
	struct settings base_settings;
	struct comparison comparison;
};

/* Without --vs, all recordings are the head. Deinit also after a failure. */
bool sides_init(struct sides *sides, const struct invocation *invocation, struct error *err);
void sides_deinit(struct sides *sides);

/* Reads every run, and concludes the comparison. Borrows the metrics. */
bool sides_measure(struct sides *sides, const struct metric *metrics, size_t metric_count,
		   struct error *err);

/* Prints the warnings, and the error unless `ok`. */
enum exit_code sides_finish(const struct sides *sides, bool ok, const struct error *err);
