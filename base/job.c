#include "base/job.h"

static struct job program_job;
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
