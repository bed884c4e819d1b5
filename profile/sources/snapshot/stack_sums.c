#include "profile/sources/snapshot/stack_sums.h"

void stack_sums_init(struct stack_sums *sums, const struct snapshot_names *names)
{
	size_t count = branch_stacks_count(&names->stacks);

	sums->count = count;
	sums->totals = mem_table(count * sizeof(*sums->totals));
	sums->kinds = mem_table(count * sizeof(*sums->kinds));
}

void stack_sums_deinit(struct stack_sums *sums)
{
	free(sums->totals);
	free(sums->kinds);
}

/* Of one stack and kind, over several workers. */
struct joint_total {
	uint32_t kind;
	uint32_t heaviest;
	struct cost cost;
};

static void deliver(struct sample_sink *sink, struct sample *sample, struct joint_total total)
{
	sample->event = (total.kind - 1) / TRUNCATION_COUNT;
	sample->truncation = (enum truncation)((total.kind - 1) % TRUNCATION_COUNT);
	sample->cost = total.cost;
	sink->pass->take_total(sink_state(sink), sample, total.heaviest);
}

static void deliver_stack(const struct stack_sums *sums, size_t count, size_t id,
			  struct sample *sample, struct sample_sink *sink)
{
	struct joint_total joint = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct stack_sum total = sums[i].totals[id];
		uint32_t kind = sums[i].kinds[id];

		if (MIN(joint.kind, kind) && joint.kind != kind) {
			deliver(sink, sample, joint);
			joint = (struct joint_total){ 0 };
		}
		joint.kind = MAX(joint.kind, kind);
		joint.heaviest = MAX(joint.heaviest, total.heaviest);
		cost_add(&joint.cost,
			 (struct cost){ .samples = total.samples, .weight = total.weight });
	}
	deliver(sink, sample, joint);
}

void stack_sums_deliver(const struct stack_sums *sums, size_t count, const struct profile *profile,
			const struct snapshot_names *names, size_t first, size_t end,
			struct sample_sink *sink)
{
	struct sample sample = { .lacks_inlined = !names->has_inlined };
	frame_list frames = { 0 };

	for (size_t id = first; id < end; id++) {
		uint32_t any_kind = 0;

		for (size_t i = 0; i < count; i++)
			any_kind |= sums[i].kinds[id];
		if (!any_kind)
			continue;
		branch_stacks_prefetch(&names->stacks, id);
		names_unfold(names, id, profile->frames, &frames);
		sample.frames = frames.items;
		sample.depth = frames.count;
		deliver_stack(sums, count, id, &sample, sink);
	}
	array_free(&frames);
}
