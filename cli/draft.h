/* A file that is being written, and takes the place of its target only when it is whole. */
#pragma once

#include <stdbool.h>

/* Must stay in place while it is open. One thread at a time may use drafts. */
struct draft {
	const char *target;
	int fd;
	bool is_elsewhere; /* the target's folder is read-only, so the draft will be copied */
	char *name;	   /* NULL while it has none, so that not even SIGKILL leaves it behind */
	struct draft *_Atomic next_named;
};

/* These two set errno on failure. The target is borrowed, and is no symbolic link. */
bool draft_open(struct draft *draft, const char *target);
bool draft_publish(struct draft *draft);
/* Also after it was published. Does nothing to one that is zeroed or closed. */
void draft_close(struct draft *draft);

/* Safe in a signal handler. */
void draft_remove_all(void);
