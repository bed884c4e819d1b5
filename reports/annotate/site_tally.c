#include "reports/annotate/site_tally.h"

struct site_tally *site_tally_create(const struct pattern *pattern,
				     const struct frame_table *frames)
{
	struct site_tally *tally = mem_zeroed(1, sizeof(*tally));

	tally->matcher = (struct matcher){ .pattern = pattern, .frames = frames };
	return tally;
}

void site_tally_destroy(struct site_tally *tally)
{
	if (!tally)
		return;
	matcher_deinit(&tally->matcher);
	interner_deinit(&tally->sites);
	interner_deinit(&tally->sets);
	array_free(&tally->costs);
	array_free(&tally->set);
	buffer_deinit(&tally->site);
	free(tally);
}

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static void count_set(struct site_tally *tally, struct cost cost)
{
	uint32_t *ids = tally->set.items;
	size_t count = 0;

	array_sort(&tally->set, compare_ids);
	for (size_t i = 0; i < tally->set.count; i++)
		if (!count || ids[i] != ids[count - 1])
			ids[count++] = ids[i];

	uint32_t set = interner_add(&tally->sets, ids, count * sizeof(*ids));
	array_extend(&tally->costs, (size_t)set + 1);
	cost_add(&tally->costs.items[set], cost);
	tally->set.count = 0;
}

static const struct frame_key *key_at(const struct site_tally *tally, const struct sample *sample,
				      size_t at)
{
	return &frame_table_get(tally->matcher.frames, sample->frames[at])->key;
}

static void add_site(struct site_tally *tally, const struct sample *sample, size_t at)
{
	const struct frame_key *key = key_at(tally, sample, at);
	size_t first = at;

	if (key->flags & (FRAME_MARK | FRAME_LABEL))
		return;
	while (first && key_at(tally, sample, first - 1)->flags & FRAME_INLINED)
		first--;

	struct sampled_site site = { .is_leaf = !first };
	if (sample->sites) {
		bool is_innermost = !first || (key_at(tally, sample, first - 1)->flags &
					       ~key->flags & FRAME_KERNEL);

		site.code = site_find(sample->sites, key, sample->addresses[at], is_innermost);
		first = at;
	}
	site.frame_count = (uint32_t)(at + 1 - first);
	tally->site.size = 0;
	buffer_append(&tally->site, &site, offsetof(struct sampled_site, frames));
	buffer_append(&tally->site, sample->frames + first,
		      site.frame_count * sizeof(*site.frames));
	array_push(&tally->set, interner_add(&tally->sites, tally->site.data, tally->site.size));
}

void site_tally_add(struct site_tally *tally, const struct sample *sample)
{
	for (size_t at = 0; at < sample->depth; at++) {
		at += matcher_innermost(&tally->matcher, sample->frames + at, sample->depth - at);
		if (at < sample->depth)
			add_site(tally, sample, at);
	}
	if (tally->set.count)
		count_set(tally, sample->cost);
}

void site_tally_merge(struct site_tally *into, const struct site_tally *from)
{
	ARRAY(uint32_t) ids = { 0 };

	array_reserve(&ids, interner_count(&from->sites));
	array_for_each (site, &from->sites.entries)
		array_push(&ids, interner_add(&into->sites, site->bytes, site->size));
	for (size_t set = 0; set < from->costs.count; set++) {
		size_t count;
		const uint32_t *sites = site_tally_set(from, set, &count);

		for (size_t i = 0; i < count; i++)
			array_push(&into->set, ids.items[sites[i]]);
		count_set(into, from->costs.items[set]);
	}
	array_free(&ids);
}
