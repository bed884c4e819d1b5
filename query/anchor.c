#include "query/anchor.h"

#include "base/str.h"
#include "profile/frame_translator.h"
#include "query/matcher.h"

struct search {
	struct pass pass;
	const struct profile *profile;
	const struct anchor *anchor;
	struct seeker **seekers;
	atomic_bool is_found;
};

struct seeker {
	struct search *search;
	struct frame_translator translator;
	struct matcher matcher;
};

static void *begin(struct pass *pass, unsigned worker)
{
	struct search *search = CONTAINER_OF(pass, struct search, pass);
	const struct anchor *anchor = search->anchor;
	struct seeker seeker = { search,
				 { search->profile->frames, anchor->frames },
				 { anchor->pattern, anchor->frames } };

	return search->seekers[worker] = mem_copy(&seeker, sizeof(seeker));
}

static bool wants(void *state, const struct sample *sample)
{
	const struct seeker *seeker = state;
	return time_range_holds(pass_range(&seeker->search->pass), sample->time);
}

/* Each hit narrows the pass to what could still beat it. */
static void take(void *state, const struct sample *taken)
{
	struct seeker *seeker = state;
	struct search *search = seeker->search;
	struct sample sample = *taken;

	frame_translator_map_stack(&seeker->translator, &sample);
	size_t hit = matcher_outermost(&seeker->matcher, sample.frames, sample.depth);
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
	AUTO_FREE struct seeker **seekers = mem_zeroed(anchors->workers, sizeof(*seekers));
	struct search search = {
		.pass = { anchor->is_last ? ORDER_NEWEST_FIRST : ORDER_OLDEST_FIRST,
			  anchors->workers, profile->times.from, profile->times.to, .begin = begin,
			  .wants = wants, .take = take },
		.profile = profile,
		.anchor = anchor,
		.seekers = seekers,
	};
	bool ok = profile->ops->read(profile, &search.pass, err);

	for (unsigned i = 0; i < anchors->workers; i++) {
		if (!seekers[i])
			continue;
		frame_translator_deinit(&seekers[i]->translator);
		matcher_deinit(&seekers[i]->matcher);
		free(seekers[i]);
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
