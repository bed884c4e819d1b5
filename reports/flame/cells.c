#include "reports/flame/cells.h"

#include <string.h>

#include "base/prefetch.h"

enum { PREFETCH_AHEAD = 16 };

enum sort_field { BY_SLOT, BY_ORIGIN, BY_STACK, SORT_FIELD_COUNT };

/* A sample, while it is sorted. */
struct cell_key {
	uint32_t fields[SORT_FIELD_COUNT];
	uint32_t sample; /* counts from the first that is sorted */
};

static uint64_t time_on_grid(const struct sample_log *log, const struct logged_sample *sample,
			     const struct cell_grid *grid)
{
	return saturating_sub(sample->time,
			      grid->zeros[sample_log_origin(log, sample->origin)->run]);
}

static uint32_t slot_at(uint64_t time, const struct cell_grid *grid)
{
	if (!grid->tick)
		return 0;
	return (uint32_t)MIN(2 * (time / grid->tick) + (time % grid->tick != 0),
			     grid->slot_count - 1);
}

/* A stable counting sort by a field that is below `limit`. */
static void sort_by(enum sort_field field, size_t limit, const struct cell_key *from,
		    struct cell_key *to, size_t count)
{
	AUTO_FREE uint32_t *next = mem_zeroed(limit + 1, sizeof(*next));

	for (size_t i = 0; i < count; i++)
		next[from[i].fields[field] + 1]++;
	for (size_t value = 1; value < limit; value++)
		next[value] += next[value - 1];
	for (size_t i = 0; i < count; i++)
		to[next[from[i].fields[field]]++] = from[i];
}

/* They lie all over the log, so they are fetched once. The caller frees the result. */
static struct logged_sample *gather(const struct logged_sample **scattered, size_t count)
{
	struct logged_sample *samples = mem_resize(NULL, count, sizeof(*samples));

	for (size_t i = 0; i < count; i++) {
		if (i + PREFETCH_AHEAD < count)
			prefetch(scattered[i + PREFETCH_AHEAD]);
		samples[i] = *scattered[i];
	}
	return samples;
}

static struct cell_key *sort_samples(const struct sample_log *log, const struct stack_list *list,
				     const struct logged_sample *samples, size_t first, size_t end,
				     const struct cell_grid *grid)
{
	size_t skipped = stack_list_samples_before(list, first);
	size_t count = stack_list_samples_before(list, end) - skipped;
	AUTO_FREE struct cell_key *keys = mem_resize(NULL, count, sizeof(*keys));
	struct cell_key *sorted = mem_resize(NULL, count, sizeof(*sorted));
	size_t stack = first;

	for (uint32_t i = 0; i < count; i++) {
		stack += skipped + i == stack_list_samples_before(list, stack + 1);
		keys[i] = (struct cell_key){
			.fields = { [BY_SLOT] = slot_at(time_on_grid(log, &samples[i], grid), grid),
				    [BY_ORIGIN] = grid->origin_ranks[samples[i].origin],
				    [BY_STACK] = (uint32_t)(stack - first) },
			.sample = i,
		};
	}
	sort_by(BY_SLOT, grid->slot_count, keys, sorted, count);
	sort_by(BY_ORIGIN, interner_count(&log->origins), sorted, keys, count);
	sort_by(BY_STACK, end - first, keys, sorted, count);
	return sorted;
}

static int compare_waits(const void *left, const void *right)
{
	const struct flame_event *a = &((const struct cell *)left)->event;
	const struct flame_event *b = &((const struct cell *)right)->event;

	if (a->time != b->time || a->length != b->length)
		return a->time != b->time ? COMPARE(a->time, b->time) :
					    COMPARE(a->length, b->length);
	return a->weight != b->weight ? COMPARE(a->weight, b->weight) :
					COMPARE(a->samples, b->samples);
}

/* Of samples that have one key, and have come in no particular order. */
static void add_cells(cell_list *cells, struct cell cell, const struct sample_log *log,
		      const struct logged_sample *samples, const struct cell_key *keys,
		      size_t count, const struct cell_grid *grid)
{
	for (size_t i = 0; i < count; i++) {
		const struct logged_sample *sample = &samples[keys[i].sample];
		struct flame_event event = sample_log_event(log, sample);

		if (cell.is_interval) {
			cell.event = event;
			cell.event.time = time_on_grid(log, sample, grid);
			array_push(cells, cell);
			continue;
		}
		cell.event.samples = saturating_add(cell.event.samples, event.samples);
		cell.event.weight = saturating_add(cell.event.weight, event.weight);
		cell.event.squares += event.squares;
	}
	if (cell.is_interval)
		qsort(cells->items + cells->count - count, count, sizeof(cell), compare_waits);
	else
		array_push(cells, cell);
}

cell_list cells_of_stacks(const struct sample_log *log, const struct stack_list *list, size_t first,
			  size_t end, const struct cell_grid *grid)
{
	size_t skipped = stack_list_samples_before(list, first);
	size_t count = stack_list_samples_before(list, end) - skipped;
	AUTO_FREE struct logged_sample *samples = gather(list->samples + skipped, count);
	AUTO_FREE struct cell_key *keys = sort_samples(log, list, samples, first, end, grid);
	cell_list cells = { 0 };

	array_reserve(&cells, count);
	for (size_t i = 0, alike; i < count; i += alike) {
		const uint32_t *fields = keys[i].fields;
		uint32_t origin = samples[keys[i].sample].origin;
		struct cell cell = {
			.stack = (uint32_t)first + fields[BY_STACK],
			.origin = fields[BY_ORIGIN],
			.slot = fields[BY_SLOT],
			.is_interval = grid->tick && sample_log_origin(log, origin)->is_wait,
		};

		for (alike = 1; i + alike < count &&
				memcmp(keys[i + alike].fields, fields, sizeof(keys->fields)) == 0;)
			alike++;
		add_cells(&cells, cell, log, samples, keys + i, alike, grid);
	}
	return cells;
}
