#include "base/turns.h"

#include "base/lock.h"

void turn_begin(struct turns *turns, size_t task)
{
	LOCK_UNTIL_RETURN(&turns->lock);

	while (turns->current != task)
		pthread_cond_wait(&turns->has_moved, &turns->lock);
}

void turn_end(struct turns *turns)
{
	pthread_mutex_lock(&turns->lock);
	turns->current++;
	pthread_mutex_unlock(&turns->lock);
	pthread_cond_broadcast(&turns->has_moved);
}
