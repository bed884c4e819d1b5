#include "profile/sources/snapshot/format_1_stacks.h"

#include "base/str.h"
#include "profile/sources/folded_roots.h"

static bool was_unwound_on_device(const struct profile *profile)
{
	array_for_each (fact, &profile->facts)
		if (str_equal(fact->key, "command_line") && strstr(fact->value, "simpleperf"))
			return !strstr(fact->value, "--call-graph fp");
	return false;
}

static enum truncation cause_of(const struct profile *profile, const char *call_graph)
{
	if (str_equal(call_graph, "none"))
		return TRUNCATION_UNKNOWN;
	if (str_equal(call_graph, "unknown") || was_unwound_on_device(profile))
		return TRUNCATION_ON_DEVICE;
	if (str_equal(call_graph, "dwarf"))
		return TRUNCATION_NONE;
	return str_equal(call_graph, "lbr") ? TRUNCATION_LBR_OVERFLOW : TRUNCATION_NO_FRAME_POINTER;
}

void format_1_judge_init(struct format_1_judge *judge, const struct profile *profile)
{
	*judge = (struct format_1_judge){ .roles.table = profile->frames };
	array_for_each (event, &profile->events)
		array_push(&judge->cause_by_event, cause_of(profile, event->call_graph));
}

void format_1_judge_deinit(struct format_1_judge *judge)
{
	frame_roles_deinit(&judge->roles);
	array_free(&judge->cause_by_event);
}

static size_t count_calls(struct format_1_judge *judge, struct frame_span stack)
{
	size_t calls = 0;

	for (size_t i = 0; i < stack.depth; i++)
		calls += !(frame_roles_of(&judge->roles, stack.frames[i]) & ROLE_INLINED);
	return calls;
}

enum truncation format_1_judge_stack(struct format_1_judge *judge, const struct sample *sample)
{
	struct frame_span stack = { .frames = sample->frames, .depth = sample->depth };
	enum truncation cause = judge->cause_by_event.items[sample->event];

	if (!truncation_is_broken(cause))
		return cause;
	if (sample_starts_with_its_thread(sample, judge->roles.table))
		return folded_judge_stack(&judge->roles, sample, false);
	cause = roots_judge_named(&judge->roles, stack, cause);
	return cause == TRUNCATION_NO_FRAME_POINTER && stack.depth >= DEFAULT_MAX_STACK &&
			       count_calls(judge, stack) == DEFAULT_MAX_STACK ?
		       TRUNCATION_DEPTH_LIMIT :
		       cause;
}
