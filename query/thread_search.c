#include "query/thread_search.h"

#include "profile/frame_translator.h"

struct thread_search {
	struct pass pass;
	const struct query *query;
	const struct profile *profile;
	const struct frame_filter *filter;
	struct thread_finder **finders; /* by worker */
};

struct thread_finder {
	struct frame_translator translator;
	struct matcher matcher;
	struct map is_found;
	ARRAY(uint64_t) found;
};

static void *begin(struct pass *pass, unsigned worker)
{
	struct thread_search *search = CONTAINER_OF(pass, struct thread_search, pass);
	const struct query *query = search->query;
	struct thread_finder finder = { .translator = { search->profile->frames, query->frames,
							search->filter },
					.matcher = { query->selection.thread_of, query->frames } };

	return search->finders[worker] = mem_copy(&finder, sizeof(finder));
}

static bool wants(void *state, const struct sample *sample)
{
	return !map_get(&((const struct thread_finder *)state)->is_found, thread_key(sample));
}

static void take(void *state, const struct sample *taken)
{
	struct thread_finder *finder = state;
	struct sample sample = *taken;

	frame_translator_map_stack(&finder->translator, &sample);
	if (matcher_innermost(&finder->matcher, sample.frames, sample.depth) == sample.depth)
		return;
	*map_at(&finder->is_found, thread_key(taken)) = true;
	array_push(&finder->found, thread_key(taken));
}

bool thread_search(const struct query *query, struct profile_scan *scan, struct error *err)
{
	struct profile *profile = scan->profile;
	unsigned workers = profile->context->workers;
	AUTO_FREE struct thread_finder **finders = mem_zeroed(workers, sizeof(*finders));
	struct thread_search search = {
		.pass = { .workers = workers,
			  .to = UINT64_MAX,
			  .begin = begin,
			  .wants = wants,
			  .take = take },
		.query = query,
		.profile = profile,
		.filter = scan->filter,
		.finders = finders,
	};
	bool ok = profile->ops->read(profile, &search.pass, err);

	for (unsigned i = 0; i < workers; i++) {
		if (!finders[i])
			continue;
		array_for_each (key, &finders[i]->found)
			*map_at(&scan->threads, *key) = true;
		frame_translator_deinit(&finders[i]->translator);
		matcher_deinit(&finders[i]->matcher);
		map_deinit(&finders[i]->is_found);
		array_free(&finders[i]->found);
		free(finders[i]);
	}
	return ok;
}
