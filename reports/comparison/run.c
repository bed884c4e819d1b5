#include "reports/comparison/run.h"

#include <inttypes.h>

#include "base/str.h"
#include "query/inlined_search.h"

/* The frames of a sample share this weight, so that a deep stack counts no more than another. */
enum { SAMPLE_WEIGHT = 1 << 20 };

const char *const RUN_FACT_KEYS[RUN_FACT_COUNT] = {
	[RUN_CPU_MODEL] = "cpu_model",
	[RUN_CPUS] = "cpus",
	[RUN_KERNEL] = "kernel",
	[RUN_HOST] = "host",
	[RUN_RECORDER] = "recorder_version",
};

struct frame_use {
	uint64_t count;
	uint64_t weight;
	uint64_t total; /* samples, each once */
	uint64_t last_sample;
};

/* One metric at work on one worker. */
struct metric_part {
	struct matcher thread;
	struct sums whole;
	struct sums unplaced;
	struct classifier classifier;
};

struct run_part {
	const struct run *run;
	ARRAY(struct frame_use) uses; /* by frame id, as is the next */
	ARRAY(uint64_t) self_samples;
	struct stack_writer *stacks; /* or NULL */
	struct log_writer *log;	     /* or NULL */
	frame_list stack;
	uint64_t samples_seen;
	struct metric_part metrics[];
};

static struct run *run_of(struct query *query)
{
	return CONTAINER_OF(query, struct run, query);
}

static const char *describe_rate(struct arena *texts, const struct profile_scan *scan)
{
	for (size_t i = 0; i < scan->profile->events.count; i++) {
		const struct profile_event *event = &scan->profile->events.items[i];

		if (scan->events.slot_plus_one.items[i] && event->frequency)
			return arena_printf(texts, "%" PRIu64 " Hz", event->frequency);
		if (scan->events.slot_plus_one.items[i] && event->period)
			return arena_printf(texts, "a period of %" PRIu64, event->period);
	}
	return NULL;
}

static const char *copy_fact(struct arena *texts, const struct profile *profile, const char *key)
{
	const char *value = profile_find_fact(profile, key);

	return value ? arena_strdup(texts, value) : NULL;
}

static bool enter(struct query *query, struct profile_scan *scan, struct error *err)
{
	struct run *run = run_of(query);
	const struct profile *profile = scan->profile;

	(void)err;
	run->plan->workers = profile->context->workers;
	run->is_uncounted = profile->lacks_sample_counts;
	for (enum run_fact fact = 0; fact < RUN_FACT_COUNT; fact++)
		run->facts[fact] = copy_fact(&query->result.arena, profile, RUN_FACT_KEYS[fact]);
	run->packed_selection = copy_fact(&query->result.arena, profile, FACT_SELECTION);
	run->label = copy_fact(&query->result.arena, profile, FACT_LABEL);
	run->rate = describe_rate(&query->result.arena, scan);
	run->blocked = profile->has_times ? time_range_common(profile->times, scan->window) :
					    TIME_RANGE_EMPTY;

	bool has_blocks = query->projection.needs_index &&
			  (profile->has_time_blocks || time_range_has_blocks(run->blocked));
	for (struct metric_table *table = run->tables;
	     table < run->tables + run->plan->metric_count; table++) {
		row_table_init(&table->rows, 1,
			       has_blocks ? ROWS_WITH_TIME_BLOCKS : ROWS_WITH_VARIANCE);
		table->whole = row_table_new_sums(&table->rows);
		table->unplaced = row_table_new_sums(&table->rows);
	}
	return true;
}

static void *begin(struct query *query)
{
	const struct run *run = run_of(query);
	struct run_plan *plan = run->plan;
	struct run_part *part =
		mem_zeroed(1, sizeof(*part) + plan->metric_count * sizeof(*part->metrics));

	part->run = run;
	part->stacks = plan->stacks ? stack_writer_create(plan->stacks) : NULL;
	part->log = plan->log ? log_writer_create(plan->log) : NULL;
	for (size_t i = 0; i < plan->metric_count; i++) {
		struct metric_part *metric = &part->metrics[i];

		metric->thread = (struct matcher){ plan->metrics[i].thread, query->frames };
		classifier_init(&metric->classifier, &plan->metrics[i].breakdown,
				(struct frame_grouper){ &plan->grouping, query->frames },
				&run->tables[i].rows);
		metric->whole = row_table_new_sums(&metric->classifier.rows);
		metric->unplaced = row_table_new_sums(&metric->classifier.rows);
	}
	return part;
}

static void log_stack(struct run_part *part, const struct sample *sample, size_t depth,
		      uint32_t group, unsigned block)
{
	const struct run *run = part->run;
	struct flame_origin origin = {
		.group = group == FRAME_NONE ? NULL :
					       frame_table_name(run->plan->grouping.stable, group),
		.pid = TASK_UNKNOWN,
		.tid = TASK_UNKNOWN,
		.run = run->number,
	};
	struct sample kept = *sample;

	kept.frames = part->stack.items;
	kept.depth = depth;
	kept.time = block;
	log_writer_add(part->log, &kept, &origin);
}

/* Fills part->stack with the frames that are calls, or with their groups. Gives how many. */
static inline size_t drop_pieces(struct run_part *part, struct frame_grouper *grouper,
				 const uint32_t *frames, size_t count, bool as_groups)
{
	uint32_t *kept = array_reserve(&part->stack, count);
	uint32_t group = frame_grouper_get(grouper, frames[0]);

	for (size_t i = 1; i < count; i++) {
		uint32_t of_caller = frame_grouper_get(grouper, frames[i]);

		/* Recursion is common, and a piece is rare. */
		if ((group ^ of_caller) | (frames[i - 1] == frames[i]) ||
		    !frame_grouper_is_piece(grouper, frames[i - 1], frames[i]))
			*kept++ = as_groups ? group : frames[i - 1];
		group = of_caller;
	}
	*kept++ = as_groups ? group : frames[count - 1];
	return (size_t)(kept - part->stack.items);
}

/* A stack's group has the side in its lowest bit, and above that a frame id plus one, or 0. */
static void keep_stack(struct run_part *part, struct classifier *classifier,
		       const struct sample *sample, unsigned block)
{
	struct frame_grouper *grouper = &classifier->grouper;
	const uint32_t *frames = sample->frames;
	size_t root = MIN(classifier->match_level, sample->depth - 1);
	uint32_t group = FRAME_NONE;

	if (classifier->breakdown->layers)
		group = classifier->path.items[0];
	else if (!sample_starts_with_its_thread(sample, grouper->frames))
		group = frame_grouper_get(grouper, sample->thread);
	if (part->log)
		log_stack(part, sample, drop_pieces(part, grouper, frames, root + 1, false), group,
			  block);
	/* Only folded text shows the thread, which would multiply the rows. */
	if (!classifier->breakdown->layers && !part->run->plan->is_for_folded_text)
		group = FRAME_NONE;

	size_t depth = drop_pieces(part, grouper, frames, root + 1, true);
	stack_writer_count(part->stacks, part->stack.items, depth,
			   (group + 1) << 1 | part->run->is_base, sample->cost);
}

void run_plan_restart(struct run_plan *plan)
{
	if (plan->stacks) {
		stack_table_destroy(plan->stacks);
		plan->stacks = stack_table_create();
	}
	if (plan->log) {
		sample_log_destroy(plan->log);
		plan->log = sample_log_create();
	}
	plan->grouping.stable_plus_one.count = 0;
	plan->run_count = 0;
}

stack_rows run_take_stacks(struct run_plan *plan)
{
	stack_rows rows = stack_table_take_rows(plan->stacks);

	array_for_each (row, &rows) {
		row->is_base = row->group & 1;
		row->group = (row->group >> 1) - 1;
	}
	return rows;
}

static void count_uses(struct run_part *part, const struct sample *sample)
{
	const uint64_t samples = sample->cost.samples;
	const uint64_t weight = samples * (SAMPLE_WEIGHT / (uint32_t)sample->depth);
	const uint64_t serial = ++part->samples_seen;
	const uint32_t *const end = sample->frames + sample->depth;
	struct frame_use *uses = part->uses.items;
	size_t known = part->uses.count;

	for (const uint32_t *frame = sample->frames; frame < end; frame++) {
		if (*frame >= known) {
			uses = array_extend(&part->uses, known = *frame + 1);
			array_extend(&part->self_samples, known);
		}

		struct frame_use *use = &uses[*frame];
		use->count += samples;
		use->weight += weight;
		use->total += samples & -(uint64_t)(use->last_sample != serial);
		use->last_sample = serial;
	}
	part->self_samples.items[sample->frames[0]] += samples;
}

static bool is_of_time(const struct run *run, enum metric_time time, const struct sample *sample)
{
	if (time == TIME_RUNNING_IF_ANY)
		return !sample->wait || !run_total(run)->event.has_running;
	return time != (sample->wait ? TIME_RUNNING : TIME_WAITING);
}

/* No function of the program runs during execve or exit, and --root has cut all callers off. */
static bool may_hide_match(const struct run *run, const struct sample *sample)
{
	return truncation_is_broken(sample->truncation) &&
	       sample->truncation != TRUNCATION_EXEC_OR_EXIT && !run->query.selection.root;
}

static void add(void *state, const struct sample *sample)
{
	struct run_part *part = state;
	const struct run *run = part->run;
	unsigned block = time_range_is_empty(run->blocked) ?
				 sample->time_block :
				 time_block_of(run->blocked, sample->time);

	count_uses(part, sample);
	for (size_t i = 0; i < run->plan->metric_count; i++) {
		const struct metric *question = &run->plan->metrics[i];
		struct metric_part *metric = &part->metrics[i];

		if (!is_of_time(run, question->time, sample) ||
		    (metric->thread.pattern && !matcher_test(&metric->thread, sample->thread)))
			continue;
		sums_add(&metric->whole, sample, block);

		bool has_matched = classifier_add(&metric->classifier, sample, block);
		if (has_matched && part->stacks)
			keep_stack(part, &metric->classifier, sample, block);
		if (!has_matched && question->kind == METRIC_CALLEES && may_hide_match(run, sample))
			sums_add(&metric->unplaced, sample, block);
	}
}

/* A streamed profile knows its times only afterwards. */
static void leave(struct query *query, struct profile_scan *scan)
{
	const struct profile *profile = scan->profile;

	run_of(query)->knows_inlined_calls = inlined_calls_are_known(profile);
	run_of(query)->elapsed =
		profile->has_times ?
			time_range_length(time_range_common(profile->times, scan->window)) :
			profile->elapsed;
}

static void count_name(struct name_counts *counts, const struct frame *frame, uint64_t uses)
{
	counts->all += uses;
	counts->unresolved += frame->key.raw ? 0 : uses;
}

static void count_names(struct run *run, const struct frame *frame, struct frame_use use)
{
	/* Hosted runners hide the kernel's names, and more time in system calls is a regression. */
	if (frame->key.flags & FRAME_KERNEL)
		return;
	count_name(&run->names, frame, use.weight);
	if (!frame->key.binary)
		return;

	uint32_t binary = interner_add_string(&run->binaries, path_basename(frame->key.binary));
	array_extend(&run->names_by_binary, binary + 1);
	count_name(&run->names_by_binary.items[binary], frame, use.count);
}

static void merge(struct query *query, void *state)
{
	struct run *run = run_of(query);
	struct run_part *part = state;

	for (size_t i = 0; i < run->plan->metric_count; i++) {
		const struct metric *question = &run->plan->metrics[i];
		struct metric_part *metric = &part->metrics[i];

		recent_sums_settle(&metric->classifier.recent, &metric->classifier.rows);
		sums_merge(&run->tables[i].whole, &metric->whole);
		sums_merge(&run->tables[i].unplaced, &metric->unplaced);
		row_table_merge_part(&run->tables[i].rows, &metric->classifier.rows,
				     question->omits_match,
				     question->kind == METRIC_LAYERS ? 1 : SIZE_MAX);
		matcher_deinit(&metric->thread);
		classifier_deinit(&metric->classifier);
	}
	for (uint32_t id = 0; id < part->uses.count; id++) {
		struct frame_use use = part->uses.items[id];

		if (use.count)
			count_names(run, frame_table_get(query->frames, id), use);
		if (use.count)
			array_push(&run->frames,
				   (struct frame_samples){ .frame = id,
							   .total = use.total,
							   .self = part->self_samples.items[id] });
	}
	stack_writer_destroy(part->stacks);
	log_writer_destroy(part->log);
	array_free(&part->uses);
	array_free(&part->self_samples);
	array_free(&part->stack);
	free(part);
}

static bool has_running_and_waits(const struct profile *profile)
{
	bool has_running = false, has_waits = false;

	array_for_each (event, &profile->events) {
		has_running |= event->measures_running;
		has_waits |= event->is_wait;
	}
	return has_running && has_waits;
}

struct run *run_create(const struct profile *profile, const struct query *like,
		       struct run_plan *plan, bool is_base, bool is_alone)
{
	struct run *run = mem_alloc(sizeof(*run));
	struct projection projection = { .needs_index = is_alone,
					 .enter = enter,
					 .begin = begin,
					 .add = add,
					 .merge = merge,
					 .leave = leave };

	for (size_t i = 0; i < plan->metric_count; i++) {
		projection.needs_callers |= plan->metrics[i].kind == METRIC_CALLEES ||
					    plan->metrics[i].kind == METRIC_CALLERS;
		projection.shows_totals |= plan->metrics[i].kind != METRIC_LEAVES;
	}
	*run = (struct run){
		.query = query_like(like, projection),
		.path = profile->run_count > 1 ?
				mem_printf("%s:%s", profile_title(profile->file), profile->path) :
				mem_strdup(profile->path),
		.window = window_describe(&like->window, profile),
		.tables = mem_zeroed(plan->metric_count, sizeof(*run->tables)),
		.plan = plan,
		.number = plan->run_count++,
		.is_base = is_base,
	};
	run->query.inlining = &plan->grouping.inlining;
	if (plan->skips_waits && has_running_and_waits(profile))
		run->query.events.off_cpu = OFF_CPU_ON;
	return run;
}

void run_destroy(struct run *run)
{
	if (!run)
		return;
	for (size_t i = 0; i < run->plan->metric_count; i++)
		row_table_deinit(&run->tables[i].rows);
	free(run->tables);
	array_free(&run->frames);
	free(run->path);
	free(run->window);
	interner_deinit(&run->binaries);
	array_free(&run->names_by_binary);
	query_result_deinit(&run->query.result);
	free(run);
}
