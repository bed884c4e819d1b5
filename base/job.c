#include "base/job.h"

#include <poll.h>

enum { POLL_MILLISECONDS = 50 };

static struct job program_job; /* which nothing cancels */
static _Thread_local struct job *current = &program_job;

struct job *job_current(void)
{
	return current;
}

void job_join(struct job *job)
{
	current = job;
}

bool job_goes_on(struct error *err)
{
	return !current->is_cancelled || error_set(err, ERROR_IO, "cancelled");
}

bool job_awaits_input(int fd, struct error *err)
{
	struct pollfd input = { .fd = fd, .events = POLLIN };

	while (current != &program_job && !current->is_cancelled &&
	       poll(&input, 1, POLL_MILLISECONDS) == 0)
		;
	return job_goes_on(err);
}
