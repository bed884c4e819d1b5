#include "base/shortage.h"

#include <errno.h>

#include "base/job.h"
#include "base/lock.h"

void shortage_note_error(const struct error *cause)
{
	struct job *job = job_current();
	LOCK_UNTIL_RETURN(&job->lock);

	job->latest_shortage = *cause;
	job->shortages++;
}

void shortage_note(int error_number, const char *path)
{
	struct error cause;

	if (error_number != ENOMEM && error_number != EMFILE && error_number != ENFILE)
		return;
	error_format(&cause, ERROR_IO, "cannot read %.800s: %s", path,
		     error_number == ENOMEM ? "out of memory; free some, or raise `ulimit -v`" :
		     error_number == EMFILE ? "too many open files; raise `ulimit -n`" :
					      "too many open files in the system");
	shortage_note_error(&cause);
}

uint64_t shortage_count(void)
{
	return job_current()->shortages;
}

bool shortage_check(uint64_t since, struct error *err)
{
	struct job *job = job_current();

	if (job->shortages == since)
		return true;

	LOCK_UNTIL_RETURN(&job->lock);
	*err = job->latest_shortage;
	return false;
}
