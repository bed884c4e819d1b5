/*
 * Reading DWARF is slow, so it is the last resort. Each step below ends the search if it can:
 *
 *  1. Look at the first samples. Most patterns match a real function at once.
 *  2. Look at as many from all over the recording.
 *  3. Give up on the patterns that no binary's DWARF mentions.
 *  4. Look at every sample. A pattern that matches nothing outside the kernel can only be an
 *     inlined call there.
 */
#include "query/inlined_search.h"

#include "query/inlining_survey.h"
#include "query/match/sets.h"
#include "symbolize/dwarf/mentions.h"
#include "symbolize/elf/quality.h"
#include "symbolize/image.h"

/* An alternative of a pattern that may match no real function. */
struct unmatched_pattern {
	struct pattern_part part;
	size_t query;
	bool is_of_any_thread;
	atomic_bool is_ruled_out;
	atomic_bool is_in_user_space; /* the real function that ruled it out */
	ARRAY(struct image *) images; /* whose DWARF mentions it */
};

struct real_search {
	struct pass pass;
	struct profile *profile;
	struct query *const *queries;
	size_t query_count;
	ARRAY(struct unmatched_pattern) candidates;
	_Atomic size_t remaining;
	bool skips_kernel;
	struct real_search_worker **workers;
};

/* One query on one worker. */
struct query_scout {
	struct frame_translator translator;
	struct selector selector;
	bool has_candidates;
	bool has_any_thread_candidates;
	bool selects_sample;
	ARRAY(uint8_t) tested; /* by frame id: 1 in another thread, 2 in a selected one */
};

struct real_search_worker {
	struct real_search *search;
	struct query_scout scouts[];
};

static void rule_out(struct real_search *search, struct unmatched_pattern *candidate)
{
	if (atomic_exchange(&candidate->is_ruled_out, true) || --search->remaining)
		return;
	search->pass.from = TIME_RANGE_EMPTY.from;
	search->pass.to = TIME_RANGE_EMPTY.to;
}

static void *begin(struct pass *pass, unsigned worker)
{
	struct real_search *search = CONTAINER_OF(pass, struct real_search, pass);
	struct real_search_worker *own =
		mem_zeroed(1, sizeof(*own) + search->query_count * sizeof(*own->scouts));

	own->search = search;
	for (size_t i = 0; i < search->query_count; i++) {
		const struct query *query = search->queries[i];

		own->scouts[i].translator =
			(struct frame_translator){ .from = search->profile->frames,
						   .to = query->frames };
		selector_init(&own->scouts[i].selector, &query->selection, query->frames);
	}
	array_for_each (candidate, &search->candidates) {
		own->scouts[candidate->query].has_candidates = true;
		own->scouts[candidate->query].has_any_thread_candidates |=
			candidate->is_of_any_thread;
	}
	return search->workers[worker] = own;
}

static void end(struct real_search_worker *own)
{
	for (size_t i = 0; own && i < own->search->query_count; i++) {
		frame_translator_deinit(&own->scouts[i].translator);
		selector_deinit(&own->scouts[i].selector);
		array_free(&own->scouts[i].tested);
	}
	free(own);
}

static bool selects(struct query_scout *scout, struct sample sample)
{
	if (!scout->selector.looks_at_threads)
		return true;
	sample.thread = frame_translator_map(&scout->translator, sample.thread);
	sample.process = frame_translator_map(&scout->translator, sample.process);
	return selector_wants_thread(&scout->selector, &sample);
}

static bool wants(void *state, const struct sample *sample)
{
	struct real_search_worker *own = state;
	bool is_wanted = false;

	for (size_t i = 0; own->search->remaining && i < own->search->query_count; i++) {
		struct query_scout *scout = &own->scouts[i];

		scout->selects_sample = scout->has_candidates && selects(scout, *sample);
		is_wanted |= scout->selects_sample || scout->has_any_thread_candidates;
	}
	return is_wanted;
}

static void test_frame(struct real_search_worker *own, size_t query, uint32_t id)
{
	struct query_scout *scout = &own->scouts[query];
	const struct frame *frame =
		frame_table_get(scout->translator.to, frame_translator_map(&scout->translator, id));

	bool in_kernel = frame->key.flags & FRAME_KERNEL;

	if (frame->key.flags & FRAME_INLINED || (in_kernel && own->search->skips_kernel))
		return;
	array_for_each (candidate, &own->search->candidates) {
		if (candidate->query != query || candidate->is_in_user_space ||
		    !(scout->selects_sample || candidate->is_of_any_thread) ||
		    !pattern_part_matches(candidate->part, frame))
			continue;
		if (!in_kernel)
			candidate->is_in_user_space = true;
		rule_out(own->search, candidate);
	}
}

static void take(void *state, const struct sample *sample)
{
	struct real_search_worker *own = state;

	for (size_t query = 0; query < own->search->query_count; query++) {
		struct query_scout *scout = &own->scouts[query];
		uint8_t level = scout->selects_sample ? 2 : scout->has_any_thread_candidates;

		for (size_t i = 0; level && i < sample->depth; i++) {
			uint32_t id = sample->frames[i];

			if (id >= scout->tested.count)
				array_extend(&scout->tested, id + 1);
			if (scout->tested.items[id] < level) {
				scout->tested.items[id] = level;
				test_frame(own, query, id);
			}
		}
	}
}

/* Rules out the candidates that match a real function. */
static bool look_at_samples(struct real_search *search, enum pass_order order, bool is_preview,
			    struct error *err)
{
	unsigned count = search->profile->context->workers;

	if (!search->remaining)
		return true;

	AUTO_FREE struct real_search_worker **workers = mem_zeroed(count, sizeof(*workers));
	search->workers = workers;
	search->pass = (struct pass){ .order = order,
				      .workers = count,
				      .to = UINT64_MAX,
				      .is_preview = is_preview,
				      .begin = begin,
				      .wants = wants,
				      .take = take };
	bool ok = search->profile->ops->read(search->profile, &search->pass, err);

	for (unsigned i = 0; i < count; i++)
		end(workers[i]);
	search->workers = NULL;
	return ok;
}

static void note_mentions(struct real_search *search, struct image *image)
{
	struct dwarf_mentions mentions;

	dwarf_mentions_init(&mentions, image_dwarf_file(image));
	array_for_each (candidate, &search->candidates) {
		AUTO_FREE char *word = pattern_part_word(candidate->part);

		/* What a library inlines into itself is that library's cost already. */
		if (pattern_part_is_set(candidate->part) && sets_of_binary(image->binary->path))
			continue;
		if (!candidate->is_ruled_out && dwarf_may_mention(&mentions, word))
			array_push(&candidate->images, image);
	}
	dwarf_mentions_deinit(&mentions);
}

static void rule_out_unmentioned(struct real_search *search)
{
	struct symbolizer *symbolizer = search->profile->symbolizer;
	const struct catalog *catalog = &symbolizer->header->catalog;

	for (size_t i = 0; search->remaining && i < catalog->binaries.count; i++)
		note_mentions(search, symbolizer_image(symbolizer, catalog->binaries.items[i]));
	array_for_each (candidate, &search->candidates)
		if (!candidate->images.count)
			rule_out(search, candidate);
}

/* The kernel's lock_page must not hide the program's inlined lock. */
static void reopen_kernel_matches(struct real_search *search)
{
	search->skips_kernel = true;
	array_for_each (candidate, &search->candidates) {
		if (candidate->is_ruled_out && !candidate->is_in_user_space) {
			candidate->is_ruled_out = false;
			search->remaining++;
		}
	}
}

static bool search_recording(struct real_search *search, struct error *err)
{
	if (!look_at_samples(search, ORDER_ANY, true, err) ||
	    !look_at_samples(search, ORDER_SPREAD, true, err))
		return false;
	reopen_kernel_matches(search);
	/* Only an index has met every binary. */
	if (search->remaining &&
	    !search->profile->ops->index(search->profile, UINT64_MAX,
					 search->profile->context->workers, err))
		return false;
	rule_out_unmentioned(search);
	return look_at_samples(search, ORDER_SPREAD, false, err);
}

/* A file that came with names has its inlined calls in the frame table already. */
static bool search_named(struct real_search *search, struct error *err)
{
	struct profile *profile = search->profile;

	search->skips_kernel = true;
	if (search->remaining && frame_table_has_inlined(profile->frames))
		return profile->ops->index(profile, UINT64_MAX, profile->context->workers, err) &&
		       look_at_samples(search, ORDER_ANY, false, err);
	array_for_each (candidate, &search->candidates)
		rule_out(search, candidate);
	return true;
}

static void add_candidates(struct real_search *search, size_t position)
{
	const struct query *query = search->queries[position];

	array_for_each (pattern, &query->patterns) {
		/* These are sought in every thread, whichever ones the query selects. */
		bool is_of_any_thread = *pattern == query->window.until_last ||
					*pattern == query->window.after_first ||
					*pattern == query->ranges.marker ||
					*pattern == query->selection.thread_of;

		for (struct pattern_part part = { .pattern = *pattern };
		     part.index < pattern_part_count(*pattern); part.index++)
			/* In a comparison, one chance sample would decide for a whole side. */
			if (pattern_part_asks_for_function(part) &&
			    !(pattern_part_is_set(part) && query->inlining))
				array_push(&search->candidates,
					   (struct unmatched_pattern){ .part = part,
								       .query = position,
								       .is_of_any_thread =
									       is_of_any_thread });
	}
}

/* Undoes what an earlier question asked for. */
static void expand_nothing(struct symbolizer *symbolizer)
{
	symbolizer->expands_function = NULL;
	array_for_each (image, &symbolizer->images)
		if (*image)
			(*image)->expands_all_functions = false;
}

bool inlined_search(struct profile *profile, struct query *const *queries, size_t count,
		    struct inlined_filter *filters, struct error *err)
{
	struct real_search search = { .profile = profile,
				      .queries = queries,
				      .query_count = count };
	struct symbolizer *symbolizer = profile->symbolizer;
	bool expands_library = false, expands_program = false;

	for (size_t i = 0; i < count; i++) {
		inlined_filter_init(&filters[i], queries[i]);
		filters[i].keeps_all =
			!symbolizer && frame_table_naming(queries[i]->frames)->finds_own_lines;
		if (queries[i]->result.failed || filters[i].keeps_all ||
		    frame_table_naming(queries[i]->frames)->keeps_inlined)
			continue;
		add_candidates(&search, i);
		expands_library |= queries[i]->finds_code_in_library;
		expands_program |= queries[i]->projection.stores_inlined ||
				   (queries[i]->inlining && queries[i]->inlining->has_found);
	}
	search.remaining = search.candidates.count;
	if (symbolizer)
		expand_nothing(symbolizer);

	bool ok = symbolizer ? search_recording(&search, err) : search_named(&search, err);
	array_for_each (candidate, &search.candidates) {
		if (!candidate->is_ruled_out) {
			array_push(&filters[candidate->query].parts, candidate->part);
			array_for_each (image, &candidate->images)
				(*image)->expands_all_functions = true;
		}
		array_free(&candidate->images);
	}
	array_free(&search.candidates);
	if (symbolizer && (expands_library || expands_program))
		symbolizer->expands_function =
			expands_program ? is_in_program : is_library_template;
	return ok;
}

bool inlined_calls_are_known(const struct profile *profile)
{
	if (!profile->symbolizer)
		return profile->has_inline_frames;
	array_for_each (image, &profile->symbolizer->images)
		if (*image && (*image)->was_hit && !sets_of_binary((*image)->binary->path) &&
		    dwarf_quality(image_dwarf_file(*image)).level == DWARF_FULL)
			return true;
	return false;
}
