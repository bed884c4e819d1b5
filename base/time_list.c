#include "base/time_list.h"

static int compare_times(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

void time_list_sort(time_list *times)
{
	array_sort(times, compare_times);
}

static size_t count_up_to(const time_list *times, uint64_t time)
{
	size_t low = 0;

	for (size_t high = times->count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (times->items[middle] <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t time_list_count_in(const time_list *times, struct time_range range)
{
	if (time_range_is_empty(range))
		return 0;
	return count_up_to(times, range.to) - (range.from ? count_up_to(times, range.from - 1) : 0);
}
