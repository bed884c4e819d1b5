#include "base/turns.h"

#include "base/lock.h"

void turn_begin(struct turns *turns, size_t task)
{
	/* A turn is mostly shorter than a sleep and a wakeup. */
	for (int i = 0; i < SPIN_TRIES && turns->current != task; i++)
		lock_pause();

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
