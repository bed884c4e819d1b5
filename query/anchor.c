#include "query/anchor.h"

#include "base/str.h"
#include "profile/frame_translator.h"
#include "query/matcher.h"

struct anchor_search {
	struct pass pass;
	const struct profile *profile;
	const struct frame_filter *filter;
	const struct anchor *anchor;
	struct anchor_worker **workers;
	atomic_bool is_found;
};

struct anchor_worker {
	struct anchor_search *search;
	struct frame_translator translator;
	struct matcher matcher;
};

static void *begin(struct pass *pass, unsigned worker)
{
	struct anchor_search *search = CONTAINER_OF(pass, struct anchor_search, pass);
	const struct anchor *anchor = search->anchor;
	struct anchor_worker own = { search,
				     { search->profile->frames, anchor->frames, search->filter },
				     { anchor->pattern, anchor->frames } };

	return search->workers[worker] = mem_copy(&own, sizeof(own));
}

static bool wants(void *state, const struct sample *sample)
{
	const struct anchor_worker *own = state;
	return time_range_holds(pass_range(&own->search->pass), sample->time);
}

/* Each hit narrows the pass to what could still beat it. */
static void take(void *state, const struct sample *taken)
{
	struct anchor_worker *own = state;
	struct anchor_search *search = own->search;
	struct sample sample = *taken;

	frame_translator_map_stack(&own->translator, &sample);
	size_t hit = matcher_outermost(&own->matcher, sample.frames, sample.depth);
	if (hit == sample.depth || (hit == 0 && search->anchor->among_callers))
		return;

	bool is_last = search->anchor->is_last;
	_Atomic uint64_t *bound = is_last ? &search->pass.from : &search->pass.to;
	uint64_t best = *bound;
	while ((is_last ? sample.time > best : sample.time < best) &&
	       !atomic_compare_exchange_weak(bound, &best, sample.time))
		;
	search->is_found = true;
}

static bool run_search(struct anchors *anchors, struct anchor *anchor, struct error *err)
{
	struct profile *profile = anchors->profile;
	AUTO_FREE struct anchor_worker **workers =
		mem_zeroed(anchors->profile->context->workers, sizeof(*workers));
	struct anchor_search search = {
		.pass = { anchor->is_last ? ORDER_NEWEST_FIRST : ORDER_OLDEST_FIRST,
			  anchors->profile->context->workers, profile->times.from,
			  profile->times.to, .begin = begin, .wants = wants, .take = take },
		.profile = profile,
		.filter = anchors->filter,
		.anchor = anchor,
		.workers = workers,
	};
	bool ok = profile->ops->read(profile, &search.pass, err);

	for (unsigned i = 0; i < anchors->profile->context->workers; i++) {
		if (!workers[i])
			continue;
		frame_translator_deinit(&workers[i]->translator);
		matcher_deinit(&workers[i]->matcher);
		free(workers[i]);
	}
	anchor->is_found = search.is_found;
	anchor->time = anchor->is_last ? search.pass.from : search.pass.to;
	return ok;
}

bool anchors_find(struct anchors *anchors, struct anchor *anchor, struct error *err)
{
	array_for_each (known, &anchors->known) {
		if (known->frames == anchor->frames && known->is_last == anchor->is_last &&
		    known->among_callers == anchor->among_callers &&
		    str_equal(pattern_describe(known->pattern),
			      pattern_describe(anchor->pattern))) {
			*anchor = *known;
			return true;
		}
	}
	if (!run_search(anchors, anchor, err))
		return false;
	array_push(&anchors->known, *anchor);
	return true;
}
