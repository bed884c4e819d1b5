#include "reports/outliers/members.h"

#include "query/paths.h"
#include "reports/shared/range_scope.h"
#include "symbolize/names/names.h"

/* A wait is measured, not sampled, so a long one is as good as many samples of this length. */
enum { WAIT_GRAIN_NS = 1000000 };

struct member_tally {
	int32_t id;
	uint32_t name; /* a label frame, as of the last sample */
	uint64_t last_time;
	uint64_t last_ordinal;
	struct cost cost;
	struct cost culled;
	__uint128_t squares; /* of the samples' weights */
	struct paths stacks;
};

struct tallies {
	enum member_kind kind;
	struct matcher cull;
	struct map index_by_id; /* plus one */
	ARRAY(struct member_tally) list;
};

struct reading {
	struct query query;
	struct tallies all;
	bool lacks_sample_counts;
};

static struct reading *from_query(struct query *query)
{
	return CONTAINER_OF(query, struct reading, query);
}

static void tallies_deinit(struct tallies *tallies)
{
	matcher_deinit(&tallies->cull);
	map_deinit(&tallies->index_by_id);
	array_for_each (tally, &tallies->list)
		paths_deinit(&tally->stacks);
	array_free(&tallies->list);
}

static struct member_tally *find_tally(struct tallies *tallies, int32_t id, uint32_t name,
				       uint64_t time, uint64_t ordinal)
{
	uint64_t *index_plus_one = map_at(&tallies->index_by_id, (uint32_t)id);

	if (!*index_plus_one) {
		array_push(&tallies->list, (struct member_tally){ id, name });
		*index_plus_one = tallies->list.count;
	}

	struct member_tally *tally = &tallies->list.items[*index_plus_one - 1];
	if (time != tally->last_time ? time > tally->last_time : ordinal > tally->last_ordinal) {
		tally->name = name;
		tally->last_time = time;
		tally->last_ordinal = ordinal;
	}
	return tally;
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	(void)err;
	from_query(query)->lacks_sample_counts = scan->profile->lacks_sample_counts;
	return true;
}

static void *begin(struct query *query)
{
	const struct tallies *all = &from_query(query)->all;
	struct tallies part = { all->kind, { all->cull.pattern, query->frames } };

	return mem_copy(&part, sizeof(part));
}

static void add(void *state, const struct sample *sample)
{
	struct tallies *part = state;
	bool by_thread = part->kind == MEMBERS_ARE_THREADS;
	uint32_t name = by_thread ? sample->thread : sample->process;
	int32_t id = by_thread ? sample->tid : sample->pid;

	/* Threads without ids, as in folded text, are told apart by name. */
	if (id < 0)
		id = -1 - (int32_t)name;

	struct member_tally *tally = find_tally(part, part->kind == MEMBERS_ARE_RECORDINGS ? 0 : id,
						name, sample->time, sample->ordinal);
	if (part->cull.pattern &&
	    matcher_innermost(&part->cull, sample->frames, sample->depth) < sample->depth) {
		cost_add(&tally->culled, sample->cost);
		return;
	}

	uint64_t grain = sample->cost.weight / sample->cost.samples;
	tally->squares += (__uint128_t)sample->cost.weight *
			  (sample->is_wait ? MIN(grain, (uint64_t)WAIT_GRAIN_NS) : grain);
	cost_add(&tally->cost, sample->cost);
	paths_add(&tally->stacks, sample->frames, sample->depth, sample->cost);
}

static void merge(struct query *query, void *state)
{
	struct tallies *part = state;

	array_for_each (from, &part->list) {
		struct member_tally *into =
			find_tally(&from_query(query)->all, from->id, from->name, from->last_time,
				   from->last_ordinal);

		cost_add(&into->cost, from->cost);
		cost_add(&into->culled, from->culled);
		into->squares += from->squares;
		paths_merge(&into->stacks, &from->stacks);
	}
	tallies_deinit(part);
	free(part);
}

static uint32_t stable_name(struct fleet *fleet, const struct frame_table *frames, uint32_t frame)
{
	if (frame >= fleet->name_plus_one_by_frame.count)
		array_extend(&fleet->name_plus_one_by_frame, frame + 1);

	uint32_t *known = &fleet->name_plus_one_by_frame.items[frame];
	if (!*known) {
		AUTO_FREE char *name = name_stabilize(frame_table_name(frames, frame));
		*known = interner_add_string(&fleet->names, name) + 1;
	}
	return *known - 1;
}

static void grow_tree(struct fleet *fleet, const struct frame_table *frames,
		      const struct paths *stacks, struct trie *tree)
{
	ARRAY(uint32_t) names = { 0 };

	for (size_t i = 0; i < paths_count(stacks); i++) {
		struct path stack = paths_get(stacks, i);

		array_reserve(&names, stack.length + 1);
		for (size_t at = 0; at < stack.length; at++)
			names.items[at] =
				stable_name(fleet, frames, stack.ids[stack.length - 1 - at]);
		names.items[stack.length] = SELF_NAME;
		trie_add(tree, names.items, stack.length + 1, stack.cost);
	}
	array_free(&names);
}

static int compare_shares(const void *left, const void *right)
{
	return COMPARE(((const struct share *)left)->node, ((const struct share *)right)->node);
}

void shape_sort(struct shape *shape)
{
	array_sort(&shape->shares, compare_shares);
}

static struct shape shape_of(struct fleet *fleet, const struct frame_table *frames,
			     const struct member_tally *tally)
{
	struct shape shape = { .weight = (double)tally->cost.weight };
	struct trie own;

	if (!tally->cost.weight)
		return shape;
	shape.samples = shape.weight * shape.weight / MAX((double)tally->squares, shape.weight);
	trie_init(&own);
	grow_tree(fleet, frames, &tally->stacks, &own);

	AUTO_FREE struct cost *totals = trie_totals(&own);
	AUTO_FREE uint32_t *fleet_nodes = mem_zeroed(own.nodes.count, sizeof(*fleet_nodes));
	for (size_t i = TRIE_ROOT + 1; i < own.nodes.count; i++) {
		const struct trie_node *node = &own.nodes.items[i];
		double fraction = (double)totals[i].weight / shape.weight;

		if (fraction < SHARE_FLOOR)
			continue;
		fleet_nodes[i] = trie_child(&fleet->tree, fleet_nodes[node->parent], node->id);
		array_push(&shape.shares, (struct share){ fleet_nodes[i], fraction });
	}
	trie_deinit(&own);
	shape_sort(&shape);
	return shape;
}

static void add_members(struct fleet *fleet, struct reading *reading, const char *path)
{
	const struct frame_table *frames = reading->query.frames;
	bool is_one = fleet->kind == MEMBERS_ARE_RECORDINGS;

	if (is_one)
		array_extend(&reading->all.list, 1);
	array_for_each (tally, &reading->all.list) {
		cost_add(&fleet->culled, tally->culled);
		array_push(&fleet->members,
			   (struct member){ NULL, path, MAX(tally->id, -1),
					    is_one ? NULL : frame_table_name(frames, tally->name),
					    tally->cost, tally->culled,
					    shape_of(fleet, frames, tally) });
	}
	fleet->lacks_sample_counts |= reading->lacks_sample_counts;
}

static void add_outcome(struct query_result *sum, const struct query_result *added,
			const char *path)
{
	struct event_slot event = query_result_total(added)->event;

	array_extend(&sum->totals, 1);
	if (!sum->sample_records) {
		event.name = arena_strdup(&sum->arena, event.name);
		event.unit = arena_strdup(&sum->arena, event.unit);
		event.call_graph = arena_strdup(&sum->arena, event.call_graph);
		sum->totals.items[0].event = event;
	}
	cost_add(&sum->totals.items[0].cost, query_result_total(added)->cost);
	sum->sample_records = saturating_add(sum->sample_records, added->sample_records);
	array_push(&sum->windows, added->windows.items[0]);
	warnings_merge(&sum->warnings, &added->warnings, profile_title(path));
}

static bool check_outcome(const struct query_result *sum, const struct query_result *added,
			  const char *path, struct error *err)
{
	if (added->failed) {
		*err = added->error;
		return false;
	}

	const char *unit = query_result_total(added)->event.unit;
	return !sum->sample_records || !strcmp(unit, query_result_total(sum)->event.unit) ||
	       error_set(err, ERROR_USAGE, "%s: it counts %s, and the others %s",
			 profile_title(path), unit, query_result_total(sum)->event.unit);
}

bool fleet_read(struct fleet *fleet, const struct engine_options *options, const char *path,
		struct query *query, struct error *err)
{
	static const struct projection projection = {
		.enter = enter, .begin = begin, .add = add, .merge = merge
	};
	struct reading reading = { *query, { fleet->kind, { fleet->cull } } };
	struct query *own = &reading.query;

	own->projection = &projection;
	own->result = (struct query_result){ 0 };
	/* Later members must show the event that the first one did. */
	if (!own->events.names.count && query->result.sample_records)
		own->events.names = (string_list){ &query->result.totals.items[0].event.name, 1 };

	bool ok = engine_run(options, &path, 1, &own, 1, err) &&
		  check_outcome(&query->result, &own->result, path, err);
	if (ok) {
		range_scope_warn_if_unstated(own);
		add_members(fleet, &reading, path);
		add_outcome(&query->result, &own->result, path);
	}
	query_result_deinit(&own->result);
	tallies_deinit(&reading.all);
	return ok;
}

void fleet_init(struct fleet *fleet, enum member_kind kind, const struct pattern *cull)
{
	*fleet = (struct fleet){ kind, cull };
	trie_init(&fleet->tree);
	interner_add_string(&fleet->names, "<self>");
}

void fleet_deinit(struct fleet *fleet)
{
	array_for_each (member, &fleet->members)
		array_free(&member->shape.shares);
	array_free(&fleet->members);
	trie_deinit(&fleet->tree);
	interner_deinit(&fleet->names);
	array_free(&fleet->name_plus_one_by_frame);
}

void fleet_path(const struct fleet *fleet, uint32_t node, string_list *names)
{
	const struct trie_node *nodes = fleet->tree.nodes.items;
	size_t depth = 0;

	for (uint32_t at = node; at != TRIE_ROOT; at = nodes[at].parent)
		depth++;
	array_extend(names, depth);
	names->count = depth;
	for (; depth--; node = nodes[node].parent)
		names->items[depth] = interner_string(&fleet->names, nodes[node].id);
}
