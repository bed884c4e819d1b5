#include "profile/task_numbers.h"

#include <inttypes.h>
#include <stdio.h>

int task_id_compare(const struct task_id *a, const struct task_id *b)
{
	if (a->id != b->id)
		return COMPARE(a->id, b->id);
	return a->run != b->run ? COMPARE(a->run, b->run) : COMPARE(a->generation, b->generation);
}

void task_numbers_deinit(struct task_numbers *numbers)
{
	array_free(&numbers->tasks);
}

void task_numbers_add(struct task_numbers *numbers, struct task_id task)
{
	array_push(&numbers->tasks, task);
}

static int compare_tasks(const void *a, const void *b)
{
	return task_id_compare(a, b);
}

void task_numbers_sort(struct task_numbers *numbers)
{
	size_t kept = 0;

	array_sort(&numbers->tasks, compare_tasks);
	array_for_each (task, &numbers->tasks)
		if (!kept || task_id_compare(task, &numbers->tasks.items[kept - 1]))
			numbers->tasks.items[kept++] = *task;
	numbers->tasks.count = kept;
}

static size_t count_before(const struct task_numbers *numbers, struct task_id task)
{
	size_t low = 0;

	for (size_t high = numbers->tasks.count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (task_id_compare(&numbers->tasks.items[middle], &task) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

uint32_t task_numbers_get(const struct task_numbers *numbers, struct task_id task)
{
	if (task.id < 0)
		return 0;
	return (uint32_t)(count_before(numbers, task) -
			  count_before(numbers, (struct task_id){ .id = task.id }));
}

struct task_text task_numbers_text(const struct task_numbers *numbers, struct task_id task)
{
	uint32_t number = task_numbers_get(numbers, task);
	struct task_text text;

	if (number)
		snprintf(text.text, sizeof(text.text), "%" PRId32 ".%" PRIu32, task.id, number);
	else
		snprintf(text.text, sizeof(text.text), "%" PRId32, task.id);
	return text;
}
