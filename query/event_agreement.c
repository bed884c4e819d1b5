#include "query/event_agreement.h"

#include "base/str.h"
#include "ingest/event_identity.h"

/* Comparing the events of two runs is quadratic, and a file may have 65,536. */
enum { COMMON_MAX = 64 };

void event_agreement_deinit(struct event_agreement *agreement)
{
	array_free(&agreement->defaults);
	array_free(&agreement->common);
	arena_deinit(&agreement->arena);
}

static const char *counterpart(const struct profile *profile, const char *name)
{
	array_for_each (event, &profile->events)
		if (str_equal(event->family, name))
			return event->family;
	array_for_each (event, &profile->events)
		if (event_names_agree(event->family, name))
			return event->family;
	array_for_each (event, &profile->events)
		if (event_counters_agree(event->family, name))
			return event->family;
	return NULL;
}

static bool has_counter(const string_list *names, const char *wanted)
{
	array_for_each (name, names)
		if (event_counters_agree(*name, wanted))
			return true;
	return false;
}

static void start(struct event_agreement *agreement, const struct profile *profile, const char *own)
{
	array_push(&agreement->defaults, arena_strdup(&agreement->arena, own));
	array_push(&agreement->common, agreement->defaults.items[0]);
	array_for_each (event, &profile->events)
		if (agreement->common.count < COMMON_MAX)
			array_push(&agreement->common,
				   arena_strdup(&agreement->arena, event->family));
}

static void keep_common(struct event_agreement *agreement, const struct profile *profile)
{
	size_t kept = 0;

	array_for_each (name, &agreement->common)
		if (counterpart(profile, *name))
			agreement->common.items[kept++] = *name;
	agreement->common.count = kept;
}

static bool check(const struct event_agreement *agreement, const struct profile *profile,
		  const char *own, struct error *err)
{
	array_for_each (name, &agreement->defaults)
		if (!counterpart(profile, *name))
			return error_set(err, ERROR_USAGE,
					 "it has no event '%s', which an earlier recording counts; "
					 "its own is %s",
					 *name, own);
	return has_counter(&agreement->common, own) ||
	       error_set(err, ERROR_USAGE,
			 "an earlier recording has no event '%s', which this one counts; name one "
			 "that all have, such as --event %s",
			 own, agreement->defaults.items[0]);
}

const char *event_agreement_add(struct event_agreement *agreement, const struct profile *profile,
				const char *own, struct warnings *warnings, struct error *err)
{
	if (!agreement->defaults.count) {
		start(agreement, profile, own);
		return own;
	}
	if (!check(agreement, profile, own, err))
		return NULL;
	if (!has_counter(&agreement->defaults, own))
		array_push(&agreement->defaults, arena_strdup(&agreement->arena, own));
	keep_common(agreement, profile);

	const char *first = agreement->defaults.items[0];
	const char *chosen = counterpart(profile, first);
	if (!event_names_agree(first, chosen))
		warn(warnings, WARN_MIXED_MODES, .name = first, .other_name = chosen);
	return chosen;
}
