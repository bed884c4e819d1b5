/* Reads kallsyms through the binary store, so that equal text is parsed once. */
#pragma once

#include "symbolize/binary_store.h"
#include "symbolize/kernel/kallsyms.h"

struct kallsyms_source {
	const char *path;
	bool may_be_pipe; /* only where the user named it, since opening a FIFO can block */
	const char *text; /* to parse instead of the file, or NULL */
	size_t size;
	const char *anchor; /* as for kallsyms_read */
};

/* The table lasts as long as the lease. Errors leave out the path. */
const struct kallsyms *kallsyms_load(struct binary_lease *lease,
				     const struct kallsyms_source *source, struct error *err);
