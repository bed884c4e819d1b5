#include "profile/profile.h"

#include "base/str.h"
#include "profile/arguments.h"
#include "symbolize/build_paths.h"
#include "symbolize/diagnosis.h"

const char *profile_title(const char *path)
{
	return str_equal(path, "-") ? "standard input" : path;
}

uint64_t profile_event_interval(const struct profile_event *event)
{
	enum { NANOSECONDS_PER_SECOND = 1000000000 };

	if (!event->measures_running)
		return 0;
	if (event->frequency)
		return NANOSECONDS_PER_SECOND / event->frequency;
	return str_equal(event->unit, "ns") ? event->period : 0;
}

void profile_close(struct profile *profile)
{
	if (!profile)
		return;
	profile->ops->deinit(profile);
	array_free(&profile->events);
	array_free(&profile->facts);
	array_free(&profile->gaps);
	arena_deinit(&profile->arena);
	free(profile);
}

void profile_find_gaps(struct profile *profile)
{
	if (!profile->symbolizer)
		return;

	size_t count;
	AUTO_FREE struct image **images = symbolizer_images_hit(profile->symbolizer, &count);

	profile->gaps.count = 0;
	for (size_t i = 0; i < count; i++) {
		if (!images[i]->lacked_name)
			continue;

		struct warning why = diagnose_names(images[i], &profile->arena);
		if (why.kind)
			array_push(&profile->gaps,
				   (struct profile_gap){ .binary = image_build_path(images[i]),
							 .why = why });
	}
}

bool sample_starts_with_its_thread(const struct sample *sample, const struct frame_table *frames)
{
	return sample->tid == -1 &&
	       frame_table_get(frames, sample->frames[sample->depth - 1])->key.flags &
		       FRAME_FIRST_WORD;
}

void profile_add_fact(struct profile *profile, const char *key, const char *title,
		      const char *value)
{
	struct arena *arena = &profile->arena;

	if (value)
		array_push(&profile->facts, (struct profile_fact){ arena_strdup(arena, key),
								   arena_strdup(arena, title),
								   arena_strdup(arena, value) });
}

void profile_choose_run(struct profile *profile, size_t run)
{
	if (profile->run_count > 1)
		profile->ops->choose_run(profile, run);
	array_for_each (fact, &profile->facts)
		if (!profile->context->keeps_arguments && str_equal(fact->key, "command_line"))
			fact->value = command_without_arguments(fact->value, &profile->arena);
}

const char *profile_find_fact(const struct profile *profile, const char *key)
{
	array_for_each (fact, &profile->facts)
		if (str_equal(fact->key, key))
			return fact->value;
	return NULL;
}
