/*
 * Tells apart, in what a report shows, the processes or threads that share an id. The first is
 * "500", and those of later generations or runs are "500.1", "500.2" and so on.
 */
#pragma once

#include "base/array.h"
#include "profile/sample.h"

/* A zeroed one is empty. Add all that will be shown, sort, and then ask. */
struct task_numbers {
	ARRAY(struct task_id) tasks;
};

void task_numbers_deinit(struct task_numbers *numbers);
void task_numbers_add(struct task_numbers *numbers, struct task_id task);
void task_numbers_sort(struct task_numbers *numbers);

/* How many of those added had its id before it. 0 for an unknown id. */
uint32_t task_numbers_get(const struct task_numbers *numbers, struct task_id task);

struct task_text {
	char text[24];
};

struct task_text task_numbers_text(const struct task_numbers *numbers, struct task_id task);

/* By id, and then in the order in which they held it. */
int task_id_compare(const struct task_id *a, const struct task_id *b);
