/* Turns one profile's sites into functions, lines and instructions, while its binaries are open. */
#pragma once

#include "reports/annotate/annotation.h"
#include "reports/annotate/site_tally.h"

struct gather_options {
	bool has_addresses;
	bool lists_all; /* else only the functions that have no lines are disassembled */
	size_t top;	/* how many functions will be shown */
};

void annotation_gather(struct annotation *annotation, const struct site_tally *tally,
		       struct gather_options options);
