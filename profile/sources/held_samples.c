#include "profile/sources/held_samples.h"

#include <fnmatch.h>

#include "base/str.h"
#include "profile/sources/named.h"
#include "symbolize/roots.h"

/* In all distinct stacks together. A small compressed file could otherwise fill any memory. */
enum { STORED_FRAMES_MAX = 1 << 29 };

uint32_t held_flags_of_binary(const char *path)
{
	const char *name = path_basename(path);

	if (str_starts_with(path, "[kernel") || str_starts_with(name, "vmlinux") ||
	    str_ends_with(name, ".ko") || strstr(name, ".ko."))
		return FRAME_KERNEL;
	return !fnmatch("perf-*.map", name, 0) || !fnmatch("jitted-*.so", name, 0) ||
			       str_starts_with(path, "[JIT") ?
		       FRAME_JIT :
		       0;
}

uint32_t held_add_frame(struct held_profile *held, const struct context *context,
			struct frame_key key)
{
	held->has_inlined |= (key.flags & FRAME_INLINED) != 0;
	held->has_lines |= key.file != NULL;
	return named_add_frame(context, key);
}

bool held_end_stack(struct held_profile *held, uint32_t *stack, struct error *err)
{
	size_t known = interner_count(&held->stacks);

	if (!held->next_stack.count)
		array_push(&held->next_stack,
			   frame_table_add(held->profile.frames, (struct frame_key){ 0 }));

	size_t depth = held->next_stack.count;
	held->next_stack.count = 0;
	if (depth > NAMED_MAX_DEPTH)
		return error_set(err, ERROR_UNSUPPORTED, "a stack has more than a million frames");
	*stack = interner_add(&held->stacks, held->next_stack.items, depth * sizeof(uint32_t));
	held->stored_frames += *stack == known ? depth : 0;
	held->has_callers |= depth > 1;
	return held->stored_frames <= STORED_FRAMES_MAX ||
	       error_set(err, ERROR_UNSUPPORTED, "its stacks have more than %d frames in all",
			 STORED_FRAMES_MAX);
}

bool held_add_sample(struct held_profile *held, struct parsed_sample sample, struct error *err)
{
	struct profile *profile = &held->profile;
	struct profile_event *event = &profile->events.items[sample.event];

	if (held->samples.count == UINT32_MAX)
		return error_set(err, ERROR_UNSUPPORTED, "it has more than 4 billion samples");
	sample.ordinal = (uint32_t)held->samples.count;
	array_push(&held->samples, sample);
	event->samples = saturating_add(event->samples, sample.cost.samples);
	profile->sample_records = saturating_add(profile->sample_records, sample.cost.samples);
	if (profile->has_times)
		time_range_include(&profile->times, sample.time);
	return true;
}

static struct frame_span span_of(const struct held_profile *held, uint32_t stack)
{
	const struct interned *frames = &held->stacks.entries.items[stack];

	return (struct frame_span){ .frames = frames->bytes,
				    .depth = frames->size / sizeof(uint32_t) };
}

static enum truncation judge_stack(struct frame_roles *roles, struct frame_span stack,
				   bool reaches_root)
{
	const struct frame *root = frame_table_get(roles->table, stack.frames[stack.depth - 1]);

	if (root->key.flags & FRAME_MARK)
		return str_equal(root->key.raw, NO_STACK_NAME) ? TRUNCATION_UNKNOWN :
								 TRUNCATION_IN_INPUT;
	return reaches_root ? roots_judge_named(roles, stack, TRUNCATION_IN_INPUT) :
			      TRUNCATION_UNKNOWN;
}

static int compare_by_time(const void *left, const void *right)
{
	const struct parsed_sample *a = left;
	const struct parsed_sample *b = right;

	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->ordinal, b->ordinal);
}

static bool is_in_order(const struct held_profile *held)
{
	for (size_t i = 1; i < held->samples.count; i++)
		if (held->samples.items[i].time < held->samples.items[i - 1].time)
			return false;
	return true;
}

void held_finish(struct held_profile *held, bool reach_roots)
{
	struct frame_roles roles = { .table = held->profile.frames };

	for (uint32_t stack = 0; stack < interner_count(&held->stacks); stack++)
		array_push(&held->truncations,
			   (uint8_t)judge_stack(&roles, span_of(held, stack),
						reach_roots && held->has_callers));
	frame_roles_deinit(&roles);
	array_for_each (event, &held->profile.events)
		event->call_graph = held->has_callers ? "unknown" : "none";
	if (!is_in_order(held))
		array_sort(&held->samples, compare_by_time);
}

static bool read_held(struct profile *profile, struct pass *pass, struct error *err)
{
	const struct held_profile *self = CONTAINER_OF(profile, struct held_profile, profile);
	size_t count = self->samples.count;
	struct sample_sink sink = { .pass = pass };

	(void)err;
	for (size_t turn = 0; turn < count; turn++) {
		const struct parsed_sample *held =
			&self->samples.items[pass->order == ORDER_NEWEST_FIRST ? count - 1 - turn :
										 turn];
		const struct held_task *task = &self->tasks.items[held->task];
		struct sample sample = { .time = held->time,
					 .ordinal = held->ordinal,
					 .cost = held->cost,
					 .pid = task->pid,
					 .tid = task->tid,
					 .cpu = held->cpu,
					 .process_generation = task->process_generation,
					 .thread_generation = task->thread_generation,
					 .event = held->event,
					 .thread = task->thread,
					 .process = task->process };
		struct wait wait = { .length = held->cost.weight, .is_total = true };

		sample.wait = profile->events.items[held->event].is_wait ? &wait : NULL;
		if (!sink_wants(&sink, &sample))
			continue;

		struct frame_span stack = span_of(self, held->stack);
		sample.frames = stack.frames;
		sample.depth = stack.depth;
		sample.truncation = (enum truncation)self->truncations.items[held->stack];
		sink_deliver(&sink, &sample);
	}
	return true;
}

static void warn_of_held(struct profile *profile, struct warnings *warnings)
{
	const struct held_profile *self = CONTAINER_OF(profile, struct held_profile, profile);

	warnings_merge(warnings, &self->warnings, NULL);
	named_warn_of_detail(profile,
			     (struct named_detail){ .has_inlined = self->has_inlined,
						    .has_lines = self->has_lines },
			     self->origin, warnings);
}

static void deinit_held(struct profile *profile)
{
	struct held_profile *self = CONTAINER_OF(profile, struct held_profile, profile);

	array_free(&self->samples);
	array_free(&self->tasks);
	interner_deinit(&self->stacks);
	array_free(&self->truncations);
	array_free(&self->next_stack);
	warnings_deinit(&self->warnings);
}

const struct source_ops held_ops = {
	.index = named_index,
	.read = read_held,
	.add_warnings = warn_of_held,
	.deinit = deinit_held,
};
