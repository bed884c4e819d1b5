#include "symbolize/binary_store.h"

#include <pthread.h>

#include "base/array.h"

struct binary_store {
	pthread_mutex_t lock;
};

struct binary_store *binary_store_create(void)
{
	struct binary_store *store = mem_zeroed(1, sizeof(*store));

	pthread_mutex_init(&store->lock, NULL);
	return store;
}

void binary_store_destroy(struct binary_store *store)
{
	free(store);
}
