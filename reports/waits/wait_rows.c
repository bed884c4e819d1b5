#include "reports/waits/wait_rows.h"

/* Gathers sites into groups. */
struct grouper {
	const struct wait_tally *tally;
	const struct site_verdict *verdicts;
	struct interner keys;
	struct map has_thread; /* by group and thread */
	ARRAY(uint32_t) key;
	wait_groups groups;
};

static uint32_t add_site(struct grouper *grouper, size_t site, uint32_t label, struct row_key path)
{
	grouper->key.count = 0;
	array_push(&grouper->key, label);
	for (size_t i = 0; i < path.length; i++)
		array_push(&grouper->key, path.ids[i]);

	uint32_t index = interner_add(&grouper->keys, grouper->key.items,
				      grouper->key.count * sizeof(*grouper->key.items));
	if (index == grouper->groups.count)
		array_push(&grouper->groups, (struct wait_group){ .label = label, .path = path });

	struct wait_group *group = &grouper->groups.items[index];
	uint64_t *has_thread = map_at(&grouper->has_thread,
				      map_pair(index, wait_tally_thread_of(grouper->tally, site)));
	wait_sums_merge(&group->sums, &grouper->tally->sums.items[site]);
	group->holding_up = saturating_add(group->holding_up, grouper->verdicts[site].holding_up);
	group->threads += !*has_thread;
	*has_thread = true;
	return index;
}

/* Leaves the grouper empty. */
static wait_groups take_groups(struct grouper *grouper)
{
	wait_groups groups = grouper->groups;

	interner_deinit(&grouper->keys);
	map_deinit(&grouper->has_thread);
	array_free(&grouper->key);
	*grouper = (struct grouper){ .tally = grouper->tally, .verdicts = grouper->verdicts };
	return groups;
}

static int compare_frames(const struct frame_table *frames, uint32_t left, uint32_t right)
{
	if (left == FRAME_NONE || right == FRAME_NONE)
		return COMPARE(left == FRAME_NONE, right == FRAME_NONE);

	const struct frame *a = frame_table_get(frames, left), *b = frame_table_get(frames, right);
	int order = strcmp(a->shown, b->shown);
	if (!order)
		order = strcmp(a->key.file ? a->key.file : "", b->key.file ? b->key.file : "");
	return order ? order : COMPARE(a->key.line, b->key.line);
}

static int compare_weights(const void *left, const void *right, void *frames)
{
	const struct wait_group *a = left, *b = right;
	int order = COMPARE(b->sums.cost.weight, a->sums.cost.weight);

	for (size_t i = 0; !order && i < a->path.length && i < b->path.length; i++)
		order = compare_frames(frames, a->path.ids[i], b->path.ids[i]);
	order = order ? order : COMPARE(a->path.length, b->path.length);
	return order ? order : compare_frames(frames, a->label, b->label);
}

static int compare_holding_up(const void *left, const void *right, void *frames)
{
	const struct wait_group *a = left, *b = right;
	int order = COMPARE(b->holding_up, a->holding_up);

	return order ? order : compare_weights(left, right, frames);
}

static wait_groups take_sorted(struct grouper *grouper, struct frame_table *frames,
			       int (*compare)(const void *, const void *, void *))
{
	wait_groups groups = take_groups(grouper);

	if (groups.count)
		qsort_r(groups.items, groups.count, sizeof(*groups.items), compare, frames);
	return groups;
}

typedef ARRAY(uint32_t) site_list;

static void find_details(struct wait_row *row, const site_list *sites, struct grouper *grouper,
			 struct frame_table *frames)
{
	array_for_each (index, sites) {
		const struct wait_site *site = wait_tally_site(grouper->tally, *index);
		size_t first = row->is_idle ? 0 : site->path_length;

		add_site(grouper, *index, FRAME_NONE,
			 (struct row_key){ .ids = site->frames + first,
					   .length = site->path_length + site->caller_count -
						     first });
	}
	row->callers =
		take_sorted(grouper, frames, row->is_idle ? compare_weights : compare_holding_up);

	array_for_each (index, sites) {
		const struct wait_site *site = wait_tally_site(grouper->tally, *index);
		struct row_key path = { .ids = site->frames + site->path_length +
					       site->caller_count,
					.length = site->waker_path_length };

		if (site->waker != FRAME_NONE)
			add_site(grouper, *index, site->waker, path);
	}
	row->wakers = take_sorted(grouper, frames, compare_weights);

	array_for_each (index, sites)
		add_site(grouper, *index, wait_tally_site(grouper->tally, *index)->thread_name,
			 (struct row_key){ 0 });
	row->threads = take_sorted(grouper, frames, compare_weights);
}

struct ranked_row {
	struct wait_group all; /* first, so that it compares as a group does */
	bool is_idle;
	site_list sites;
};

typedef ARRAY(struct ranked_row) ranked_rows;

static int compare_rows(const void *left, const void *right, void *frames)
{
	const struct ranked_row *a = left, *b = right;

	return a->is_idle != b->is_idle ? COMPARE(a->is_idle, b->is_idle) :
					  compare_holding_up(&a->all, &b->all, frames);
}

static ranked_rows rank_rows(struct waits_findings *findings, struct grouper *grouper)
{
	ranked_rows rows = { 0 };

	for (uint32_t i = 0; i < grouper->tally->sums.count; i++) {
		const struct wait_site *site = wait_tally_site(grouper->tally, i);
		bool is_idle = grouper->verdicts[i].is_of_idle_pool;
		struct row_key path = { .ids = is_idle ? &findings->idle_mark : site->frames,
					.length = is_idle ? 1 : site->path_length };
		uint32_t row = add_site(grouper, i, is_idle ? FRAME_NONE : site->call, path);

		array_extend(&rows, row + 1);
		rows.items[row].all = grouper->groups.items[row];
		rows.items[row].is_idle = is_idle;
		array_push(&rows.items[row].sites, i);
	}
	free(take_groups(grouper).items);
	if (rows.count)
		qsort_r(rows.items, rows.count, sizeof(*rows.items), compare_rows,
			findings->report.query.frames);
	return rows;
}

static bool matters(const struct wait_group *row, const struct wait_group *all, double min_percent)
{
	return percent_of(row->sums.cost.weight, all->sums.cost.weight) >= min_percent ||
	       percent_of(row->holding_up, all->holding_up) >= min_percent;
}

void wait_rows_make(struct waits_findings *findings, const struct wait_tally *tally,
		    const struct site_verdict *verdicts)
{
	struct frame_table *frames = findings->report.query.frames;
	struct grouper grouper = { .tally = tally, .verdicts = verdicts };

	findings->idle_mark = frame_table_mark(frames, "[idle threads]");

	ranked_rows rows = rank_rows(findings, &grouper);
	struct wait_group busy = { 0 };

	array_for_each (ranked, &rows) {
		if (!ranked->is_idle) {
			wait_sums_merge(&busy.sums, &ranked->all.sums);
			busy.holding_up = saturating_add(busy.holding_up, ranked->all.holding_up);
		}
	}
	array_for_each (ranked, &rows) {
		struct wait_row row = { .all = ranked->all, .is_idle = ranked->is_idle };

		wait_sums_merge(&findings->all, &row.all.sums);
		if (row.is_idle || (findings->rows.count < findings->report.view.top &&
				    matters(&row.all, &busy, findings->min_percent))) {
			find_details(&row, &ranked->sites, &grouper, frames);
			array_push(&findings->rows, row);
		} else {
			wait_sums_merge(&findings->rest, &row.all.sums);
			findings->rest_rows++;
		}
		array_free(&ranked->sites);
	}
	array_free(&rows);
}

void wait_rows_deinit(struct waits_findings *findings)
{
	array_for_each (row, &findings->rows) {
		array_free(&row->callers);
		array_free(&row->wakers);
		array_free(&row->threads);
	}
	array_free(&findings->rows);
}

bool wait_sums_longest_offset(const struct waits_findings *findings, const struct wait_sums *sums,
			      uint64_t *offset)
{
	struct time_range times =
		findings->report.query.result.windows.items[sums->longest_run].times;

	*offset = saturating_sub(sums->longest_start, times.from);
	return sums->longest && sums->longest_start && !time_range_is_empty(times);
}
