#include "reports/outliers/members.h"

#include "base/lock.h"
#include "profile/task_numbers.h"
#include "profile/trie.h"
#include "query/frame_grouping.h"
#include "query/inlined_search.h"
#include "query/ranges/within.h"
#include "reports/shared/range_scope.h"

/* A wait is measured, not sampled, so a long one is as good as many samples of this length. */
enum { WAIT_GRAIN_NS = 1000000 };

struct member_tally {
	struct task_id id;
	uint32_t group; /* of its stack rows */
	uint32_t name;	/* a label frame, as of the last sample */
	uint64_t last_time;
	uint64_t last_ordinal;
	struct cost cost;
	struct cost culled;
	__uint128_t squares; /* of the samples' weights */
};

/* Numbers the members of a run, for all workers. */
struct member_groups {
	pthread_mutex_t lock;
	struct interner ids;
};

struct tallies {
	enum member_kind kind;
	struct matcher cull;
	struct stack_writer *stacks; /* a row's group is its member's */
	struct member_groups *groups;
	struct map index_by_id; /* plus one */
	ARRAY(struct member_tally) list;
};

struct member_reading {
	struct query query;
	struct tallies all;
	struct stack_table *stacks;
	bool lacks_sample_counts;
	struct map ranges_by_owner; /* how many each process and thread has ended */
};

static struct member_reading *from_query(struct query *query)
{
	return CONTAINER_OF(query, struct member_reading, query);
}

static void tallies_deinit(struct tallies *tallies)
{
	matcher_deinit(&tallies->cull);
	map_deinit(&tallies->index_by_id);
	stack_writer_destroy(tallies->stacks);
	array_free(&tallies->list);
}

static uint32_t group_of(struct member_groups *groups, struct task_id id)
{
	LOCK_UNTIL_RETURN(&groups->lock);
	return interner_add(&groups->ids, &id, sizeof(id));
}

static struct member_tally *find_tally(struct tallies *tallies, struct task_id id, uint32_t name,
				       uint64_t time, uint64_t ordinal)
{
	uint64_t *index_plus_one =
		map_at(&tallies->index_by_id, map_pair(id.generation, (uint32_t)id.id));

	if (!*index_plus_one) {
		array_push(&tallies->list,
			   (struct member_tally){ id, group_of(tallies->groups, id), name });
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
	struct tallies part = { all->kind,
				{ all->cull.pattern, query->frames },
				stack_writer_create(from_query(query)->stacks),
				all->groups };

	return mem_copy(&part, sizeof(part));
}

static void add(void *state, const struct sample *sample)
{
	struct tallies *part = state;
	bool by_thread = part->kind == MEMBERS_ARE_THREADS;
	uint32_t name = by_thread ? sample->thread : sample->process;
	struct task_id id = by_thread ? sample_thread_id(sample) : sample_process_id(sample);

	/* Threads without ids, as in folded text, are told apart by name. */
	if (part->kind == MEMBERS_ARE_RECORDINGS)
		id = (struct task_id){ 0 };
	else if (id.id < 0)
		id.generation = name;

	struct member_tally *tally = find_tally(part, id, name, sample->time, sample->ordinal);
	if (part->cull.pattern &&
	    matcher_innermost(&part->cull, sample->frames, sample->depth) < sample->depth) {
		cost_add(&tally->culled, sample->cost);
		return;
	}

	uint64_t grain = MIN(sample->cost.weight / sample->cost.samples, (uint64_t)WAIT_GRAIN_NS);
	tally->squares += sample->wait != NULL ? (__uint128_t)sample->cost.weight * grain :
						 sample_squares(sample);
	cost_add(&tally->cost, sample->cost);
	stack_writer_count(part->stacks, sample->frames, sample->depth, tally->group, sample->cost);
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
	}
	tallies_deinit(part);
	free(part);
}

static void leave(struct query *query, struct profile_scan *scan)
{
	if (!query->ranges.are_units_of_work)
		return;
	array_for_each (range, &scan->ranges->list) {
		++*map_at(&from_query(query)->ranges_by_owner, range->ending_process);
		++*map_at(&from_query(query)->ranges_by_owner, range->ending_thread);
	}
}

/* Members are then compared by the cost of one range: of their own, or else of their recording. */
static void divide_by_ranges(struct member_reading *reading, struct member *member)
{
	enum range_scope scope =
		reading->all.kind == MEMBERS_ARE_THREADS ? SCOPE_THREAD : SCOPE_PROCESS;
	uint64_t own = reading->all.kind == MEMBERS_ARE_RECORDINGS ?
			       0 :
			       map_get(&reading->ranges_by_owner,
				       range_owner(scope, member->id, member->id));
	uint64_t count = own ? own : MAX(reading->query.result.ranges->count, 1);
	struct cost *total = &reading->query.result.totals.items[0].cost;
	struct cost *costs[] = { &member->cost, &member->culled };

	member->shape.weight /= (double)count;
	for (size_t i = 0; i < COUNT_OF(costs); i++) {
		struct cost whole = *costs[i];

		costs[i]->weight = saturating_add(whole.weight, count / 2) / count;
		costs[i]->waiting = saturating_add(whole.waiting, count / 2) / count;
		total->weight -= whole.weight - costs[i]->weight;
		total->waiting -= whole.waiting - costs[i]->waiting;
	}
}

/* Of the frames that are new since the last recording. */
static void name_frames(struct fleet *fleet, const struct frame_table *frames)
{
	for (uint32_t id = (uint32_t)fleet->name_by_frame.count; id < frame_table_count(frames);
	     id++) {
		AUTO_FREE char *name =
			frame_stable_name(frame_table_get(frames, id), fleet->inlining);

		array_push(&fleet->name_by_frame, interner_add_string(&fleet->names, name));
	}
}

static int compare_shares(const void *left, const void *right)
{
	return COMPARE(((const struct share *)left)->node, ((const struct share *)right)->node);
}

void shape_sort(struct shape *shape)
{
	array_sort(&shape->shares, compare_shares);
}

/* Gives the path's node in the fleet's tree; PREFIX_EMPTY if it is too light to keep. */
static uint32_t add_share(struct fleet *fleet, struct shape *shape, uint32_t parent, uint32_t name,
			  uint64_t weight)
{
	double fraction = (double)weight / shape->weight;

	if (fraction < SHARE_FLOOR)
		return PREFIX_EMPTY;
	array_push(&shape->shares,
		   (struct share){ prefix_table_add(&fleet->tree, parent, name), fraction });
	return array_last(&shape->shares)->node;
}

static struct shape shape_of(struct fleet *fleet, const struct member_tally *tally,
			     struct stack_row *rows, size_t row_count)
{
	struct shape shape = { .weight = (double)tally->cost.weight };
	struct trie own;

	if (!tally->cost.weight)
		return shape;
	shape.samples = shape.weight * shape.weight / MAX((double)tally->squares, shape.weight);
	trie_init(&own, (struct trie_input){ .rows = rows,
					     .row_count = row_count,
					     .name_by_frame = fleet->name_by_frame.items,
					     .name_count = interner_count(&fleet->names) });
	trie_expand_heavy(&own, (uint64_t)(SHARE_FLOOR * shape.weight), SIZE_MAX);

	AUTO_FREE uint32_t *paths = mem_zeroed(own.nodes.count, sizeof(*paths));
	for (size_t i = TRIE_ROOT + 1; i < own.nodes.count; i++) {
		const struct trie_node *node = &own.nodes.items[i];

		paths[i] = add_share(fleet, &shape, paths[node->parent], node->name,
				     node->total.weight);
		add_share(fleet, &shape, paths[i], SELF_NAME, node->self.weight);
	}
	trie_deinit(&own);
	shape_sort(&shape);
	return shape;
}

static int compare_groups(const void *left, const void *right)
{
	return COMPARE(((const struct stack_row *)left)->group,
		       ((const struct stack_row *)right)->group);
}

static int compare_tallies(const void *left, const void *right)
{
	return COMPARE(((const struct member_tally *)left)->group,
		       ((const struct member_tally *)right)->group);
}

static void survey_run(struct fleet *fleet, const struct frame_table *frames,
		       const stack_rows *rows)
{
	uint64_t samples = 0;

	if (fleet->lacks_inlined_calls || fleet->inlining->has_found)
		return;
	array_for_each (row, rows) {
		samples = saturating_add(samples, row->cost.samples);
		for (size_t i = 0; i < row->stack->depth; i++)
			inlining_survey_add(fleet->inlining, frames, stack_frame(row->stack, i),
					    row->cost.samples);
	}
	inlining_survey_end_group(fleet->inlining, samples);
}

static void add_members(struct fleet *fleet, struct member_reading *reading, const char *path)
{
	const struct frame_table *frames = reading->query.frames;
	bool is_one = fleet->kind == MEMBERS_ARE_RECORDINGS;
	stack_rows rows = stack_table_take_rows(reading->stacks);
	size_t end = 0;

	if (is_one)
		array_extend(&reading->all.list, 1);
	else
		array_sort(&rows, compare_groups);
	array_sort(&reading->all.list, compare_tallies);
	name_frames(fleet, frames);
	survey_run(fleet, frames, &rows);
	array_for_each (tally, &reading->all.list) {
		size_t first = end;

		while (end < rows.count && rows.items[end].group == tally->group)
			end++;

		array_push(
			&fleet->members,
			(struct member){ NULL, path, tally->id,
					 is_one ? NULL : frame_table_name(frames, tally->name),
					 tally->cost, tally->culled,
					 shape_of(fleet, tally, rows.items + first, end - first) });
		if (reading->query.ranges.are_units_of_work)
			divide_by_ranges(reading, array_last(&fleet->members));
		cost_add(&fleet->culled, array_last(&fleet->members)->culled);
	}
	array_free(&rows);
	fleet->lacks_sample_counts |= reading->lacks_sample_counts;
}

static void add_result(struct query_result *sum, const struct query_result *added, const char *path)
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
	array_last(&sum->windows)->path = path;
	warnings_merge(&sum->warnings, &added->warnings, profile_title(path));
}

static bool check_result(const struct query_result *sum, const struct query_result *added,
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

bool fleet_read(struct fleet *fleet, struct profile *profile, size_t run, struct query *query,
		struct error *err)
{
	static const struct projection projection = {
		.shows_totals = true,
		.enter = enter,
		.begin = begin,
		.add = add,
		.merge = merge,
		.leave = leave,
	};
	struct member_groups groups = { .lock = PTHREAD_MUTEX_INITIALIZER };
	struct member_reading reading = { query_like(query, projection),
					  { fleet->kind, { fleet->cull }, .groups = &groups },
					  stack_table_create() };
	struct query *own = &reading.query;

	own->inlining = fleet->inlining;
	/* Later members must show the event that the first one did. */
	if (!own->events.names.count && query->result.sample_records)
		own->events.names = (string_list){ &query->result.totals.items[0].event.name, 1 };

	bool ok = query_stream_run(profile, run, own, err) &&
		  check_result(&query->result, &own->result, profile->path, err);
	if (ok) {
		const char *path = arena_strdup(&query->result.arena, profile->path);

		range_scope_warn_if_unstated(own);
		if (query_result_total(&own->result)->cost.samples)
			fleet->lacks_inlined_calls =
				fleet->lacks_inlined_calls || !inlined_calls_are_known(profile);
		add_members(fleet, &reading, path);
		add_result(&query->result, &own->result, path);
	}
	query_result_deinit(&own->result);
	tallies_deinit(&reading.all);
	stack_table_destroy(reading.stacks);
	map_deinit(&reading.ranges_by_owner);
	interner_deinit(&groups.ids);
	return ok;
}

void fleet_init(struct fleet *fleet, enum member_kind kind, const struct pattern *cull,
		struct inlining_survey *inlining)
{
	*fleet = (struct fleet){ .kind = kind, .cull = cull, .inlining = inlining };

	interner_add_string(&fleet->names, "<self>");
}

void fleet_deinit(struct fleet *fleet)
{
	array_for_each (member, &fleet->members)
		array_free(&member->shape.shares);
	array_free(&fleet->members);
	prefix_table_deinit(&fleet->tree);
	interner_deinit(&fleet->names);
	array_free(&fleet->name_by_frame);
}

void fleet_path(const struct fleet *fleet, uint32_t node, string_list *names)
{
	size_t depth = 0;

	for (uint32_t at = node; at != PREFIX_EMPTY; at = fleet_node(fleet, at).parent)
		depth++;
	array_extend(names, depth);
	names->count = depth;
	for (; depth--; node = fleet_node(fleet, node).parent)
		names->items[depth] = interner_string(&fleet->names, fleet_node(fleet, node).id);
}
