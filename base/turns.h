/* Lets threads that work on numbered tasks at once finish them one at a time, in order. */
#pragma once

#include <pthread.h>
#include <stddef.h>

/* A zeroed one is ready, at task 0. */
struct turns {
	pthread_mutex_t lock;
	pthread_cond_t has_moved;
	_Atomic size_t current;
};

/* Returns once all earlier tasks have had their turns. Each task must take one. */
void turn_begin(struct turns *turns, size_t task);
void turn_end(struct turns *turns);
