#include "reports/flame/html.h"

#include "base/str.h"
#include "profile/task_numbers.h"
#include "query/match/pattern.h"
#include "reports/flame/assets.h"
#include "reports/flame/kinds.h"
#include "reports/flame/packing.h"
#include "reports/flame/segments.h"
#include "reports/format/xml.h"
#include "reports/report.h"

/* The most ticks on a page's time axis, and what it falls back on while it has too many cells. */
static const unsigned tick_counts[] = { 10000, 200, 0 };

/* They say how the result is written, and nothing of what is counted. */
static const char *const presentation_options[] = {
	"color",   "flame",	     "folded",	    "format", "input",
	"jobs",	   "keep-arguments", "min-percent", "output", "quiet",
	"root-by", "sort",	     "svg",	    "top",    "vs",
};

static int compare_origins(const void *left, const void *right, void *log)
{
	const struct flame_origin *a = sample_log_origin(log, *(const uint32_t *)left);
	const struct flame_origin *b = sample_log_origin(log, *(const uint32_t *)right);
	int order = a->group && b->group ? strcmp(a->group, b->group) :
					   COMPARE(a->group != NULL, b->group != NULL);

	order = order ? order : task_id_compare(&a->pid, &b->pid);
	order = order ? order : task_id_compare(&a->tid, &b->tid);
	if (order)
		return order;
	return a->run != b->run ? COMPARE(a->run, b->run) : COMPARE(a->is_wait, b->is_wait);
}

/* Returns the place that each origin was given. The caller frees it. */
static uint32_t *write_origins(struct sample_log *log, struct json *json)
{
	size_t count = interner_count(&log->origins);
	AUTO_FREE uint32_t *order = mem_zeroed(count, sizeof(*order));
	uint32_t *ranks = mem_zeroed(count, sizeof(*ranks));
	struct task_numbers pids = { 0 }, tids = { 0 };

	for (uint32_t id = 0; id < count; id++) {
		order[id] = id;
		task_numbers_add(&pids, sample_log_origin(log, id)->pid);
		task_numbers_add(&tids, sample_log_origin(log, id)->tid);
	}
	task_numbers_sort(&pids);
	task_numbers_sort(&tids);
	qsort_r(order, count, sizeof(*order), compare_origins, log);
	json_begin_array(json, "origins");
	for (uint32_t rank = 0; rank < count; rank++) {
		const struct flame_origin *origin = sample_log_origin(log, order[rank]);

		ranks[order[rank]] = rank;
		json_begin_array(json, NULL);
		json_string(json, NULL, origin->group);
		json_string(json, NULL, task_numbers_text(&pids, origin->pid).text);
		json_string(json, NULL, task_numbers_text(&tids, origin->tid).text);
		json_unsigned(json, NULL, origin->run);
		json_bool(json, NULL, origin->is_wait);
		json_end_array(json);
	}
	json_end_array(json);
	task_numbers_deinit(&pids);
	task_numbers_deinit(&tids);
	return ranks;
}

/* The shortest of 1, 2, 5, 10, 20... ns of which `count` reach to `end`. */
static uint64_t round_tick(uint64_t end, unsigned count)
{
	static const unsigned leads[] = { 1, 2, 5 };

	for (uint64_t power = 1;; power *= 10)
		for (size_t i = 0; i < COUNT_OF(leads); i++)
			if (leads[i] * power > end / count)
				return leads[i] * power;
}

/* Lays the finest grid over the samples that keeps the cells within their limit. */
static void write_segments(const struct flame_page *page, const struct stack_list *list,
			   const struct page_frames *frames, struct json *json)
{
	AUTO_FREE uint32_t *origin_ranks = write_origins(page->log, json);
	AUTO_FREE uint64_t *zeros = mem_zeroed(page->runs.count, sizeof(*zeros));
	struct cell_grid grid = { .zeros = zeros, .origin_ranks = origin_ranks };
	struct page_segments segments = { .log = page->log,
					  .list = list,
					  .frames = frames,
					  .grid = &grid,
					  .has_spreads = page->stable };
	bool has_times = !time_range_is_empty(page->times);
	uint64_t length = time_range_length(page->times);
	uint64_t first_tick = 0;
	size_t step = 0;

	for (;; step++) {
		grid.tick =
			has_times && tick_counts[step] ? round_tick(length, tick_counts[step]) : 0;
		first_tick = grid.tick ? page->times.from / grid.tick * grid.tick : 0;
		grid.slot_count =
			grid.tick ?
				(uint32_t)(2 * ((page->times.to - first_tick) / grid.tick + 1)) :
				1;

		for (size_t i = 0; i < page->runs.count; i++)
			zeros[i] = page->runs.items[i].zero + first_tick;
		if (page_segments_pack(&segments, page->workers) <= page->limits.cells ||
		    !grid.tick)
			break;
	}
	json_begin_object(json, "time");
	json_unsigned(json, "tick", grid.tick);
	json_unsigned(json, "firstTick", first_tick);
	json_unsigned(json, "from", has_times ? page->times.from : 0);
	json_unsigned(json, "to", page->times.to);
	json_bool(json, "isCoarse", step > 0);
	json_end_object(json);
	page_segments_write(&segments, json);
	page_segments_deinit(&segments);
}

static void write_profile(const struct flame_page *page, struct json *json)
{
	struct frame_grouper stable = { .grouping = page->stable, .frames = page->frames };
	struct page_frames frames;
	struct stack_list list;

	page_frames_init(&frames, page->frames);
	stack_list_init(&list, page->log, frames.ranks, page->limits.stacks, page->workers);
	page_frames_choose(&frames, &list);

	AUTO_BUFFER struct buffer packed = page_frames_pack(&frames, page->stable ? &stable : NULL);
	json_packed(json, "frames", &packed);
	json_unsigned(json, "prunedBelow", list.pruned_below);
	write_segments(page, &list, &frames, json);

	stack_list_deinit(&list);
	page_frames_deinit(&frames);
	frame_grouper_deinit(&stable);
}

static void write_runs(const struct flame_page *page, struct json *json)
{
	json_begin_array(json, "runs");
	array_for_each (run, &page->runs) {
		json_begin_object(json, NULL);

		json_bool(json, "isBase", run->is_base);
		json_bool(json, "isUncounted", run->is_uncounted);
		json_bool(json, "hasBlocks", run->has_blocks);
		json_double(json, "per", run->per);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_files(const char *key, const string_list *files, struct json *json)
{
	json_begin_array(json, key);
	array_for_each (file, files)
		json_string(json, NULL, *file);
	json_end_array(json);
}

static bool is_presentation(const struct option *option)
{
	for (size_t i = 0; i < COUNT_OF(presentation_options); i++)
		if (str_equal(option->name, presentation_options[i]))
			return true;
	return false;
}

static bool is_about_symbols(const struct option *option)
{
	for (const struct option *member = symbol_options.options; member->name; member++)
		if (member == option)
			return true;
	return false;
}

static void write_option(const struct given_option *given, struct json *json)
{
	json_begin_array(json, NULL);
	json_string(json, NULL, given->option->name);
	json_string(json, NULL, given->option->value ? given->value : NULL);
	json_end_array(json);
}

/* A batch hands its options on to each line, except those that say where symbols are. */
static void write_options(const struct request *request, struct json *json)
{
	json_begin_array(json, "options");
	array_for_each (given, &request->args.options)
		if (!is_presentation(given->option))
			write_option(given, json);
	if (request->batch_args) {
		array_for_each (given, &request->batch_args->options)
			if (is_about_symbols(given->option) &&
			    !args_flag(&request->args, given->option->name))
				write_option(given, json);
	}
	json_end_array(json);
}

static void write_kinds_and_sets(struct json *json)
{

	json_begin_array(json, "kinds");
	for (enum flame_kind kind = 0; kind < FLAME_KIND_COUNT; kind++) {
		const struct flame_style *style = flame_style_of(kind);

		json_begin_object(json, NULL);
		json_string(json, "title", style->title);
		json_unsigned(json, "hue", style->hue);
		json_unsigned(json, "saturation", style->saturation);
		json_end_object(json);
	}
	json_end_array(json);
	json_begin_array(json, "sets");
	for (size_t i = 0; i < SET_COUNT; i++)
		json_string(json, NULL, pattern_set_names[i]);
	json_end_array(json);
}

static void write_data(const struct flame_page *page, FILE *out)
{
	struct json json = { .out = out };

	json_begin_object(&json, NULL);
	json_string(&json, "heading", page->heading);
	report_json_warnings(&json, page->warnings);
	json_string(&json, "unit", page->unit);
	json_double(&json, "minPercent", page->min_percent);
	json_string(&json, "grouping", page->grouping);
	json_bool(&json, "drawsGroups", page->draws_groups);
	json_bool(&json, "hidesInlined", page->hides_inlined);
	json_bool(&json, "isComparison", page->stable);
	json_double(&json, "alpha", page->alpha);
	write_runs(page, &json);
	write_files("files", &page->files, &json);
	write_files("baseFiles", &page->base_files, &json);
	write_options(page->request, &json);
	write_kinds_and_sets(&json);
	write_profile(page, &json);
	json_end_object(&json);
}

void flame_write_html(const struct flame_page *page, FILE *out)
{
	AUTO_FREE char *first_line = mem_strndup(page->heading, strcspn(page->heading, "\n"));
	AUTO_FREE char *title = xml_escape(first_line);

	fprintf(out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		"script-src 'unsafe-inline'; style-src 'unsafe-inline'; worker-src blob:\">\n"
		"<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n%s"
		"<script id=\"data\" type=\"application/json\">",
		title, flame_page_css, flame_page_html);
	write_data(page, out);
	fprintf(out, "</script>\n<script type=\"module\">\n%s</script>\n</body>\n</html>\n",
		flame_page_js);
}
