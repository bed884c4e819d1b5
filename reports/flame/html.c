/*
 * A pruned tree cannot be inverted or cut by thread, so the page holds each view ready-made.
 * page.js describes the data.
 */
#include <string.h>

#include "reports/flame/assets.h"
#include "reports/flame/stack_sample.h"
#include "reports/format/xml.h"
#include "reports/report.h"

enum {
	PAGE_ROOM = 4600 * 1000,
	GROUPS_ROOM = PAGE_ROOM / 3,
	GROUPS_MAX = 200,
};

struct page {
	const struct flame_graph *graph;
	struct flame_names names;
	struct json json;
};

/* The stacks that hold a name, or that are a group's. */
struct name_share {
	uint32_t name;
	struct flame_size size;
	double breadth;
	const struct stack_row *last_counted;
	stack_rows stacks; /* of a group */
};

typedef ARRAY(struct name_share) share_list;

static void count_once(struct name_share *share, const struct stack_row *stack)
{
	if (share->last_counted != stack)
		flame_size_add(&share->size, flame_size_of(stack));
	share->last_counted = stack;
}

static int compare_shares(const void *left, const void *right)
{
	const struct name_share *a = left, *b = right;

	return a->breadth != b->breadth ? COMPARE(b->breadth, a->breadth) :
					  COMPARE(a->name, b->name);
}

/* From a share for every rank to those that were met, widest first. */
static void rank_shares(const struct flame_graph *graph, share_list *shares)
{
	size_t kept = 0;

	for (uint32_t name = 0; name < shares->count; name++) {
		struct name_share share = shares->items[name];

		share.name = name;
		share.breadth = flame_breadth(graph, share.size);
		if (share.last_counted)
			shares->items[kept++] = share;
	}
	shares->count = kept;
	array_sort(shares, compare_shares);
}

static void write_weights(struct page *page, struct flame_size size)
{
	json_unsigned(&page->json, NULL, size.cost.weight);
	if (page->graph->before_scale > 0)
		json_unsigned(&page->json, NULL, size.before);
}

static share_list total_by_name(const struct flame_view *view)
{
	share_list totals = { 0 };

	array_extend(&totals, view->names->by_rank.count);
	for (size_t i = 0; i < view->stack_count; i++) {
		const struct stack_row *stack = &view->stacks[i];

		for (size_t level = 0; level < flame_view_depth(view, stack); level++)
			count_once(&totals.items[flame_view_name(view, stack, level)], stack);
	}
	rank_shares(view->graph, &totals);
	return totals;
}

static size_t write_totals(struct page *page, const share_list *totals, size_t room)
{
	struct flame_size unlisted = { 0 };
	size_t bytes = 0;

	json_begin_array(&page->json, "totals");
	array_for_each (total, totals) {
		if (bytes >= room) {
			flame_size_add(&unlisted, total->size);
			continue;
		}
		bytes += flame_names_list(&page->names, total->name);

		uint32_t place = flame_names_place(&page->names, total->name);
		bytes += flame_number_bytes(place) + flame_number_bytes(total->size.cost.weight) +
			 flame_number_bytes(total->size.before);
		json_unsigned(&page->json, NULL, place);
		write_weights(page, total->size);
	}
	json_end_array(&page->json);
	json_begin_array(&page->json, "unlisted");
	write_weights(page, unlisted);
	json_end_array(&page->json);
	return bytes;
}

/* What lets a search count the frames that were pruned. */
static size_t write_search_index(struct page *page, const struct flame_view *view, uint64_t whole,
				 size_t room)
{
	share_list totals = total_by_name(view);
	double mean_names = 0;

	array_for_each (total, &totals)
		mean_names += percent_of(total->size.cost.weight, whole) / 100;

	json_begin_object(&page->json, "census");
	size_t bytes = write_totals(page, &totals, room * 2 / 3);
	bytes += flame_write_stack_sample(view, mean_names, saturating_sub(room, bytes),
					  &page->json);
	json_end_object(&page->json);
	array_free(&totals);
	return bytes;
}

static void write_tree(struct page *page, const char *key, const struct flame_tree *tree)
{
	struct json *json = &page->json;

	json_begin_object(json, key);
	json_double(json, "widestPruned", tree->widest_pruned);
	json_begin_array(json, "boxes");
	array_for_each (box, &tree->boxes) {
		json_signed(json, NULL,
			    box->depth ? (int64_t)flame_names_place(&page->names, box->name) : -1);
		json_unsigned(json, NULL, box->depth);
		json_unsigned(json, NULL, box->size.cost.samples);
		write_weights(page, box->size);
		write_weights(page, box->pruned);
	}
	json_end_array(json);
	json_end_object(json);
}

/* `group` is FLAME_ROOT for the view of everything. Returns the bytes used. */
static size_t write_view(struct page *page, uint32_t group, const stack_rows *stacks, size_t room)
{
	bool is_whole = group == FLAME_ROOT;
	struct flame_view view = { page->graph,
				   &page->names,
				   stacks->items,
				   stacks->count,
				   { .has_group = is_whole && page->graph->draws_groups } };
	size_t bytes = is_whole ? 0 : flame_names_list(&page->names, group);

	json_begin_object(&page->json, NULL);
	if (!is_whole)
		json_unsigned(&page->json, "group", flame_names_place(&page->names, group));

	double min_percent = page->graph->min_percent;
	struct flame_tree upright =
		flame_tree_grow(&view, min_percent, saturating_sub(room, bytes) / 3);
	bytes += upright.bytes;
	write_tree(page, "upright", &upright);
	if (upright.widest_pruned > 0)
		bytes += write_search_index(page, &view, upright.boxes.items[0].size.cost.weight,
					    saturating_sub(room, bytes) * 2 / 3);

	view.reading.is_inverted = true;
	struct flame_tree inverted =
		flame_tree_grow(&view, min_percent, saturating_sub(room, bytes));
	bytes += inverted.bytes;
	write_tree(page, "inverted", &inverted);

	array_free(&upright.boxes);
	array_free(&inverted.boxes);
	json_end_object(&page->json);
	return bytes;
}

static share_list split_into_groups(const struct page *page)
{
	const struct flame_graph *graph = page->graph;
	share_list groups = { 0 };

	array_extend(&groups, page->names.by_rank.count);
	for (size_t i = 0; graph->group_title && i < graph->stacks->count; i++) {
		const struct stack_row *stack = &graph->stacks->items[i];
		struct name_share *group = &groups.items[page->names.rank_of[stack->group]];

		count_once(group, stack);
		array_push(&group->stacks, *stack);
	}
	rank_shares(graph, &groups);
	return groups;
}

/* Half of their room is shared out evenly, and half by cost. */
static size_t write_group_views(struct page *page, const share_list *groups)
{
	size_t count = groups->count > 1 ? MIN(groups->count, (size_t)GROUPS_MAX) : 0;
	size_t bytes = 0;
	double whole = 0;

	for (size_t i = 0; i < count; i++)
		whole += groups->items[i].breadth;
	for (size_t i = 0; i < count && whole > 0; i++) {
		const struct name_share *group = &groups->items[i];
		double part = (1 / (double)count + group->breadth / whole) / 2;

		bytes +=
			write_view(page, group->name, &group->stacks, (size_t)(part * GROUPS_ROOM));
	}
	return bytes;
}

static void write_views(struct page *page)
{
	share_list groups = split_into_groups(page);

	json_unsigned(&page->json, "groupCount", groups.count);
	json_begin_array(&page->json, "views");
	size_t bytes = write_group_views(page, &groups);
	write_view(page, FLAME_ROOT, page->graph->stacks, saturating_sub(PAGE_ROOM, bytes));
	json_end_array(&page->json);

	array_for_each (group, &groups)
		array_free(&group->stacks);
	array_free(&groups);
}

static void write_names(struct page *page)
{
	struct json *json = &page->json;

	json_begin_array(json, "names");
	array_for_each (rank, &page->names.listed) {
		const struct flame_name *name = &page->names.by_rank.items[*rank];

		json_begin_array(json, NULL);
		json_string(json, NULL, name->text);
		json_string(json, NULL, name->binary);
		json_unsigned(json, NULL, name->kind);
		json_end_array(json);
	}
	json_end_array(json);
}

static void write_kinds(struct json *json)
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
}

static void write_data(const struct flame_graph *graph, FILE *out)
{
	struct page page = { graph, .json.out = out };
	struct json *json = &page.json;

	flame_names_init(&page.names, graph);
	json_begin_object(json, NULL);
	json_string(json, "heading", graph->heading);
	report_json_warnings(json, graph->warnings ? graph->warnings : &(struct warnings){ 0 });
	json_string(json, "unit", graph->unit);
	json_double(json, "scale", graph->scale);
	json_double(json, "beforeScale", graph->before_scale);
	json_string(json, "groupTitle", graph->group_title);
	write_kinds(json);
	write_views(&page);
	write_names(&page);
	json_end_object(json);
	flame_names_deinit(&page.names);
}

void flame_write_html(const struct flame_graph *graph, FILE *out)
{
	AUTO_FREE char *first_line = mem_strndup(graph->heading, strcspn(graph->heading, "\n"));
	AUTO_FREE char *title = xml_escape(first_line);

	fprintf(out,
		"<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		"script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
		"<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n%s"
		"<script id=\"data\" type=\"application/json\">",
		title, flame_page_css, flame_page_html);
	write_data(graph, out);
	fprintf(out, "</script>\n<script type=\"module\">\n%s</script>\n</body>\n</html>\n",
		flame_page_js);
}
