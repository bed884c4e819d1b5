#include "reports/shared/stack_log.h"

#include "base/map.h"
#include "base/str.h"

enum { ORIGIN_IDS = sizeof(struct stack_origin) / sizeof(uint32_t) };

struct part {
	const struct stack_report *report;
	ARRAY(uint32_t) path;
	struct stack_log log;
};

static void stack_log_deinit(struct stack_log *log)
{
	paths_deinit(&log->stacks);
	array_free(&log->samples);
}

struct logged_stack stack_log_get(const struct stack_log *log, size_t index)
{
	struct path path = paths_get(&log->stacks, index);
	struct logged_stack stack = { path.ids, path.length - ORIGIN_IDS, .cost = path.cost };

	memcpy(&stack.origin, path.ids + stack.depth, sizeof(stack.origin));
	return stack;
}

static void keep_fact(struct query *query, const struct profile *profile, const char *key,
		      const char **value)
{
	array_for_each (fact, &profile->facts)
		if (!*value && str_equal(fact->key, key))
			*value = arena_strdup(&query->result.arena, fact->value);
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct stack_report *self = REPORT_OF(struct stack_report, query);

	self->source_count++;
	self->lacks_times |= !scan->profile->has_times;
	keep_fact(query, scan->profile, "arch", &self->arch);
	keep_fact(query, scan->profile, "device", &self->device);
	keep_fact(query, scan->profile, "command_line", &self->command_line);
	return !(self->lacks_times && self->needs_times) ||
	       error_set(err, ERROR_USAGE,
			 "it has no times, which this format needs; try pprof or speedscope");
}

static void *begin(struct query *query)
{
	return mem_copy(&(struct part){ REPORT_OF(struct stack_report, query) },
			sizeof(struct part));
}

static void add(void *state, const struct sample *sample)
{
	struct part *part = state;
	struct stack_origin origin = { sample->thread, sample->process, sample->pid, sample->tid,
				       sample->is_wait };
	size_t length = sample->depth + ORIGIN_IDS;

	array_reserve(&part->path, length);
	memcpy(mempcpy(part->path.items, sample->frames, sample->depth * sizeof(uint32_t)), &origin,
	       sizeof(origin));

	uint32_t stack = paths_add(&part->log.stacks, part->path.items, length, sample->cost);
	if (part->report->keeps_samples)
		array_push(&part->log.samples, (struct timed_sample){ sample->time, sample->ordinal,
								      sample->cost.weight, stack,
								      part->report->source_count });
}

static void add_log(struct stack_log *into, const struct stack_log *from)
{
	AUTO_FREE uint32_t *moved = mem_zeroed(paths_count(&from->stacks), sizeof(*moved));

	for (size_t i = 0; i < paths_count(&from->stacks); i++) {
		struct path path = paths_get(&from->stacks, i);
		moved[i] = paths_add(&into->stacks, path.ids, path.length, path.cost);
	}
	array_for_each (sample, &from->samples) {
		array_push(&into->samples, *sample);
		array_last(&into->samples)->stack = moved[sample->stack];
	}
}

static void merge(struct query *query, void *state)
{
	struct stack_log *log = &REPORT_OF(struct stack_report, query)->log;
	struct part *part = state;
	struct stack_log smaller = part->log;

	if (paths_count(&smaller.stacks) > paths_count(&log->stacks)) {
		smaller = *log;
		*log = part->log;
	}
	add_log(log, &smaller);
	stack_log_deinit(&smaller);
	array_free(&part->path);
	free(part);
}

void *stack_report_create(size_t size, const struct report_ops *ops)
{
	static const struct projection projection = {
		.needs_callers = true, .enter = enter, .begin = begin, .add = add, .merge = merge
	};

	return report_create(size, ops, &projection);
}

void stack_report_deinit(struct report *report)
{
	stack_log_deinit(&REPORT_OF(struct stack_report, report)->log);
}

static int compare_frames(const void *left, const void *right, void *table)
{
	const struct frame_key *a = &frame_table_get(table, *(const uint32_t *)left)->key;
	const struct frame_key *b = &frame_table_get(table, *(const uint32_t *)right)->key;
	const char *const texts[][2] = { { a->raw, b->raw },
					 { a->binary, b->binary },
					 { a->build_id, b->build_id },
					 { a->file, b->file } };

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		const char *one = texts[i][0], *other = texts[i][1];

		if (one != other)
			return one && other ? strcmp(one, other) : COMPARE(!other, !one);
	}
	return COMPARE(map_pair(a->line, a->flags), map_pair(b->line, b->flags));
}

uint32_t *stack_report_rank_frames(const struct stack_report *self)
{
	struct frame_table *table = self->report.query.frames;
	uint32_t count = frame_table_count(table);
	AUTO_FREE uint32_t *order = mem_zeroed(count, sizeof(*order));
	uint32_t *ranks = mem_zeroed(count, sizeof(*ranks));

	for (uint32_t id = 0; id < count; id++)
		order[id] = id;
	qsort_r(order, count, sizeof(*order), compare_frames, table);
	for (uint32_t rank = 0; rank < count; rank++)
		ranks[order[rank]] = rank;
	return ranks;
}

char *stack_report_subject(const struct stack_report *self)
{
	const struct query_result *result = &self->report.query.result;
	const char *first = profile_title(result->windows.items[0].path);

	if (result->windows.count > 1)
		return mem_printf("%zu recordings", result->windows.count);
	return mem_strdup(*path_basename(first) ? path_basename(first) : first);
}
