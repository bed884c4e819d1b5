#include "base/array.h"

#include <string.h>

#include "base/numbers.h"

void *array_reallocate(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	*capacity = MAX(wanted, *capacity + *capacity / 2 + 2);
	return mem_resize(items, *capacity, item_size);
}

void *array_extended(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
{
	char *bytes = array_grown(items, capacity, wanted, item_size);
	if (wanted > *count) {
		memset(bytes + *count * item_size, 0, (wanted - *count) * item_size);
		*count = wanted;
	}
	return bytes;
}
