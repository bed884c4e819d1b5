#include "reports/binaries/binaries.h"

#include "reports/binaries/binaries_print.h"
#include "symbolize/diagnosis.h"

struct binary_counter {
	struct binary_cost cost;
	/* So that a sample counts once, however many of its frames lie in the binary. */
	uint64_t last_sample;
	uint64_t last_unnamed_sample;
};

struct binary_counts {
	struct frame_table *frames;
	ARRAY(uint32_t) key_plus_one;	       /* by frame id */
	ARRAY(struct binary_counter) counters; /* by binary_key */
	uint64_t samples_seen;
};

static void *begin(struct query *query)
{
	struct binary_counts counts = { query->frames };
	return mem_copy(&counts, sizeof(counts));
}

static struct binary_counter *counter_of(struct binary_counts *counts, uint32_t id,
					 const struct frame_key *frame)
{
	if (id >= counts->key_plus_one.count)
		array_extend(&counts->key_plus_one, (size_t)id + 1);
	if (!counts->key_plus_one.items[id]) {
		counts->key_plus_one.items[id] = binary_key(counts->frames, frame) + 1;
		array_extend(&counts->counters, counts->key_plus_one.items[id]);
	}
	return &counts->counters.items[counts->key_plus_one.items[id] - 1];
}

static void add(void *state, const struct sample *sample)
{
	struct binary_counts *counts = state;
	uint64_t number = ++counts->samples_seen;

	for (size_t i = 0; i < sample->depth; i++) {
		const struct frame_key *frame =
			&frame_table_get(counts->frames, sample->frames[i])->key;
		if (!frame->binary)
			continue;

		struct binary_counter *counter = counter_of(counts, sample->frames[i], frame);
		if (i == 0)
			cost_add(&counter->cost.self, sample->cost);
		if (counter->last_sample != number)
			cost_add(&counter->cost.total, sample->cost);
		counter->last_sample = number;
		if (!frame->raw && counter->last_unnamed_sample != number) {
			counter->cost.unnamed_samples += sample->cost.samples;
			counter->last_unnamed_sample = number;
		}
	}
}

static void merge(struct query *query, void *state)
{
	struct binary_list *list = &REPORT_OF(struct binaries, query)->list;
	struct binary_counts *counts = state;

	list->frames = query->frames;
	for (uint32_t key = 0; key < counts->counters.count; key++)
		if (counts->counters.items[key].last_sample)
			binary_list_add_cost(list, key, &counts->counters.items[key].cost);
	array_free(&counts->key_plus_one);
	array_free(&counts->counters);
	free(counts);
}

static void leave(struct query *query, struct profile_scan *scan)
{
	struct binary_list *list = &REPORT_OF(struct binaries, query)->list;
	size_t count;

	if (!scan->profile->symbolizer || !list->rows.count)
		return;
	AUTO_FREE struct image **images = symbolizer_images_hit(scan->profile->symbolizer, &count);
	for (size_t i = 0; i < count; i++)
		binary_list_describe(list, images[i]);
}

static bool conclude(struct report *report, struct error *err)
{
	struct binaries *self = REPORT_OF(struct binaries, report);
	struct warnings *warnings = &report->query.result.warnings;

	(void)err;
	binary_list_finish(&self->list, warnings);
	array_for_each (expectation, &self->expectations) {
		expectation_check(expectation, &self->list);
		if (expectation->holds)
			continue;
		if (true)
			report->status = REPORT_CHECK_FAILED;
		warn(warnings, WARN_UNEXPECTED_BINARY, .name = expectation->name,
		     .other_name = expectation->wanted, .detail = expectation->finding);
	}
	return true;
}

static void print(struct report *report)
{
	binaries_print(REPORT_OF(struct binaries, report));
}

static void deinit(struct report *report)
{
	struct binaries *self = REPORT_OF(struct binaries, report);

	array_for_each (expectation, &self->expectations)
		expectation_deinit(expectation);
	array_free(&self->expectations);
	binary_list_deinit(&self->list);
}

struct report *binaries_create(struct request *request, struct error *err)
{
	static const struct report_ops ops = { .conclude = conclude,
					       .print = print,
					       .deinit = deinit };
	static const struct projection projection = {
		.begin = begin, .add = add, .merge = merge, .leave = leave
	};
	struct binaries *self = report_create(sizeof(*self), &ops, projection);
	string_list expected = args_all(&request->args, "expect");
	bool ok = true;

	for (size_t i = 0; ok && i < expected.count; i++) {
		struct expectation expectation;

		ok = expectation_init(&expectation, expected.items[i], err);
		if (ok)
			array_push(&self->expectations, expectation);
	}
	array_free(&expected);
	return report_if(&self->report, ok);
}
