#include "base/shortage.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/lock.h"

static _Atomic uint64_t count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct error latest;

void shortage_note(int error_number, const char *path)
{
	if (error_number != ENOMEM && error_number != EMFILE && error_number != ENFILE)
		return;

	LOCK_UNTIL_RETURN(&lock);
	error_format(&latest, ERROR_IO, "cannot read %.800s: %s", path,
		     error_number == ENOMEM ? "out of memory; free some, or raise `ulimit -v`" :
		     error_number == EMFILE ? "too many open files; raise `ulimit -n`" :
					      "too many open files in the system");
	count++;
}

uint64_t shortage_count(void)
{
	return count;
}

bool shortage_check(uint64_t since, struct error *err)
{
	if (count == since)
		return true;

	LOCK_UNTIL_RETURN(&lock);
	*err = latest;
	return false;
}
