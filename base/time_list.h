/* Moments or lengths of time, in nanoseconds. */
#pragma once

#include "base/array.h"
#include "base/time_range.h"

typedef ARRAY(uint64_t) time_list;

void time_list_sort(time_list *times);
/* Of a sorted list. */
size_t time_list_count_in(const time_list *times, struct time_range range);
