/* The names of a batch's files and folders: safe to publish, and distinct on any file system. */
#pragma once

#include "base/interner.h"
#include "cli/command.h"

/* A zeroed one has given out no name. */
struct batch_names {
	struct interner taken; /* in lower case */
	ARRAY(size_t) takers;  /* by their ids: the line of the batch file, or 0 */
	struct arena arena;
};

void batch_names_deinit(struct batch_names *names);

/* The file for a report of this name, or its own -o. NULL on failure. */
const char *batch_names_claim(struct batch_names *names, const char *name, size_t line,
			      const struct invocation *invocation, struct error *err);
/* After all reports have theirs, since one may be called index.html. */
const char *batch_names_claim_index(struct batch_names *names);
/* Likewise. Adds the name of each recording's folder. */
void batch_names_claim_folders(struct batch_names *names, const string_list *recordings,
			       string_list *folders);
