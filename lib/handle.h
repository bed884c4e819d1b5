/* The handle behind struct perfsift_profile, and how every call of the library runs. */
#pragma once

#include <sys/stat.h>

#include "base/job.h"
#include "lib/loading.h"
#include "lib/perfsift.h"

struct perfsift_profile {
	struct job job;
	struct error error;
	char *warnings; /* as JSON; or NULL */
	/* The first is that of perfsift_open, and has its arguments. Empty if nothing is open. */
	ARRAY(struct loading *) loadings;
	bool reads_pipe;
	char *folder; /* the current one when they were opened; NULL if that is unknown */
	ARRAY(struct stat) files; /* of the recordings then */
};

/* Runs the work as the handle's job, apart from the host, and keeps its error. */
enum perfsift_status handle_call(struct perfsift_profile *handle,
				 bool (*work)(void *state, unsigned worker, struct error *err),
				 void *state);

void handle_keep_warnings(struct perfsift_profile *handle, const struct warnings *warnings);

/* A command on the open recordings, under the options that they were opened with. */
struct question *handle_question(struct perfsift_profile *handle, const struct command *command,
				 const char *const *arguments, struct error *err);

/* Connects, reads and concludes. Destroy the report before the question. */
bool handle_answer(struct perfsift_profile *handle, struct question *question,
		   struct report *report, FILE *out, struct error *err);
