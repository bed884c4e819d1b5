#include "reports/annotate/excerpt.h"

#include "base/str.h"
#include "symbolize/source_files.h"

/* A hot instruction brings all of a loop or a function that is no longer than this. */
enum { WHOLE_INSTRUCTIONS_MAX = 48 };

/* However flat the function is, its costliest rows are hot. */
static uint64_t hot_weight(const struct annotated_function *function,
			   struct excerpt_options options, uint64_t highest)
{
	double wanted = (double)function->costs.total.weight * options.min_percent / 100;

	return wanted < (double)highest ? (uint64_t)wanted : highest;
}

static bool is_hot(const struct self_and_total *costs, uint64_t weight)
{
	return costs->total.samples && costs->total.weight >= weight;
}

/* The lines of one function in one file. */
struct line_group {
	const struct annotated_line *const *lines;
	size_t count;
	uint64_t weight; /* of its costliest line */
};

static int compare_texts(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : COMPARE(a != NULL, b != NULL);
}

static int compare_owners(const struct annotated_line *a, const struct annotated_line *b)
{
	int order = compare_texts(a->place.inlined, b->place.inlined);

	return order ? order :
		       compare_texts(source_place_path(a->place), source_place_path(b->place));
}

static int compare_lines(const void *left, const void *right)
{
	const struct annotated_line *a = *(const struct annotated_line *const *)left;
	const struct annotated_line *b = *(const struct annotated_line *const *)right;
	int order = compare_owners(a, b);

	return order ? order : COMPARE(a->place.line, b->place.line);
}

static int compare_groups(const void *left, const void *right)
{
	const struct line_group *a = left, *b = right;
	int order = COMPARE(a->lines[0]->place.inlined != NULL, b->lines[0]->place.inlined != NULL);

	order = order ? order : COMPARE(b->weight, a->weight);
	return order ? order : compare_owners(a->lines[0], b->lines[0]);
}

struct line_excerpt {
	const struct annotated_function *function;
	struct excerpt_options options;
	uint64_t hot_weight;
	excerpt rows;
	struct map is_listed; /* by file and line, since the contexts of two groups may meet */
};

/* `previous` is the last line that was added for the group, or 0. */
static void add_line(struct line_excerpt *made, struct source_place place, uint32_t *previous)
{
	const struct annotated_line *line = function_find_line(made->function, place);
	uint64_t *is_listed =
		map_at(&made->is_listed, map_pair(place.file ? place.file->id : 0, place.line));

	if (*is_listed || (line ? line->place.inlined != place.inlined : !source_place_text(place)))
		return;
	*is_listed = true;
	if (*previous && place.line != *previous + 1 && source_place_text(place))
		array_push(&made->rows, (struct excerpt_row){ .kind = EXCERPT_GAP });
	array_push(&made->rows, (struct excerpt_row){ .kind = EXCERPT_LINE, .place = place });
	if (line)
		array_last(&made->rows)->costs = line->costs;
	*previous = place.line;
}

/* A standard library inlines layer upon layer that only hands on to the next, and tells nothing. */
static bool only_hands_on(const struct line_group *group)
{
	struct source_place place = group->lines[0]->place;

	for (size_t i = 0; i < group->count; i++)
		if (group->lines[i]->has_own_code)
			return false;
	return place.inlined && place.file && source_is_standard_library(source_place_path(place));
}

static void add_group(struct line_excerpt *made, const struct line_group *group)
{
	struct source_place place = group->lines[0]->place;
	struct source_place head = made->function->head;
	uint64_t available = place.file ? place.file->text.lines.count : 0;
	uint32_t previous = 0;
	uint64_t next = 0;

	array_push(&made->rows, (struct excerpt_row){ .kind = EXCERPT_FILE, .place = place });
	for (size_t i = 0; i < group->count; i++) {
		uint32_t hot = group->lines[i]->place.line;
		size_t context = hot && hot <= available ? made->options.context : 0;
		uint64_t first = context ? MAX(saturating_sub(hot, context), 1U) : hot;
		uint64_t last = context ? MIN(saturating_add(hot, context), available) : hot;

		if (!is_hot(&group->lines[i]->costs, made->hot_weight))
			continue;
		if (context && !previous && !place.inlined && head.file == place.file &&
		    head.line < first)
			add_line(made, head, &previous);
		/* A mark for a gap would take as much room as one line. */
		if (!context || !previous || first > previous + 2U)
			next = MAX(next, first);
		else
			next = MAX(next, previous + 1U);
		for (; next <= last; next++) {
			place.line = (uint32_t)next;
			add_line(made, place, &previous);
		}
	}
	made->rows.count -= array_last(&made->rows)->kind == EXCERPT_FILE;
}

excerpt excerpt_of_lines(const struct annotated_function *function, struct excerpt_options options)
{
	struct line_excerpt made = { .function = function, .options = options };
	ARRAY(const struct annotated_line *) lines = { 0 };
	ARRAY(struct line_group) groups = { 0 };
	uint64_t highest = 0;

	array_for_each (line, &function->lines)
		array_push(&lines, *line);
	array_sort(&lines, compare_lines);
	array_for_each (line, &lines) {
		if (!groups.count || compare_owners(*line, line[-1]) != 0)
			array_push(&groups, (struct line_group){ .lines = line });

		struct line_group *group = array_last(&groups);
		group->count++;
		group->weight = MAX(group->weight, (*line)->costs.total.weight);
		highest = MAX(highest, group->weight);
	}
	array_sort(&groups, compare_groups);
	made.hot_weight = hot_weight(function, options, highest);
	array_for_each (group, &groups)
		if (options.min_percent == 0 || !only_hands_on(group))
			add_group(&made, group);

	map_deinit(&made.is_listed);
	array_free(&groups);
	array_free(&lines);
	return made.rows;
}

/* The shortest marked loop around the instruction if that is short enough, or else the instruction.
 */
static void find_loop(const struct function_body *body, size_t at, size_t *first, size_t *last)
{
	const struct annotated_instruction *all = body->instructions.items;
	size_t lane = 0, head = at, end = at;

	*first = *last = at;
	while (lane < LOOP_LANES && !all[at].listed.loop_marks[lane])
		lane++;
	if (lane == LOOP_LANES || all[at].listed.loop_marks[lane] == LOOP_OF_ONE)
		return;
	while (head && at - head < WHOLE_INSTRUCTIONS_MAX &&
	       all[head].listed.loop_marks[lane] != LOOP_HEAD)
		head--;
	while (end + 1 < body->instructions.count && end - at < WHOLE_INSTRUCTIONS_MAX &&
	       all[end].listed.loop_marks[lane] != LOOP_END)
		end++;
	if (end - head < WHOLE_INSTRUCTIONS_MAX) {
		*first = head;
		*last = end;
	}
}

/* The caller frees the result, which says for each instruction whether it is shown. */
static bool *choose_instructions(const struct function_body *body, size_t context, uint64_t weight)
{
	size_t count = body->instructions.count;
	bool *is_shown = mem_zeroed(count + 1, sizeof(*is_shown));
	size_t shown_from = 0,
	       shown_to = 0; /* the last run, so that a wide context takes linear time */

	if (context && count <= WHOLE_INSTRUCTIONS_MAX)
		context = count;
	for (size_t at = 0; at < count; at++) {
		size_t first = at, last = at;

		if (!is_hot(&body->instructions.items[at].costs, weight))
			continue;
		if (context)
			find_loop(body, at, &first, &last);
		first = MIN(first, saturating_sub(at, context));
		last = MIN(MAX(last, saturating_add(at, context)), count - 1);
		if (first < shown_from || first > shown_to + (context > 0))
			shown_from = shown_to = first;
		for (; shown_to <= last; shown_to++)
			is_shown[shown_to] = true;
	}
	return is_shown;
}

static bool is_same_place(struct source_place a, struct source_place b)
{
	return a.file == b.file && a.line == b.line;
}

static void add_gap(excerpt *rows)
{
	if (!rows->count || array_last(rows)->kind != EXCERPT_GAP)
		array_push(rows, (struct excerpt_row){ .kind = EXCERPT_GAP });
}

static void add_body(excerpt *rows, const struct function_body *body,
		     struct excerpt_options options, uint64_t weight)
{
	AUTO_FREE bool *is_shown = choose_instructions(body, options.context, weight);
	const struct annotated_instruction *previous = NULL;

	for (size_t i = 0; i < body->instructions.count; i++) {
		const struct annotated_instruction *instruction = &body->instructions.items[i];
		struct excerpt_row row = { .place = instruction->place,
					   .instruction = instruction,
					   .is_cold = !is_shown[i] };
		bool is_dropped = row.is_cold && !options.keeps_cold;

		if (is_dropped || (rows->count && (!i || instruction->follows_gap))) {
			add_gap(rows);
			previous = NULL;
		}
		if (is_dropped)
			continue;
		if (row.place.line && (!previous || is_shown[i] != is_shown[i - 1] ||
				       !is_same_place(previous->place, row.place) ||
				       !is_same_place(previous->call, instruction->call))) {
			row.kind = EXCERPT_SOURCE;
			array_push(rows, row);
		}
		row.kind = EXCERPT_INSTRUCTION;
		row.costs = instruction->costs;
		array_push(rows, row);
		previous = instruction;
	}
}

static uint64_t highest_in(const struct function_body *body, uint64_t highest)
{
	array_for_each (instruction, &body->instructions)
		highest = MAX(highest, instruction->costs.total.weight);
	return highest;
}

excerpt excerpt_of_instructions(const struct annotated_function *function,
				struct excerpt_options options)
{
	uint64_t highest = highest_in(&function->loose, 0);
	excerpt rows = { 0 };

	array_for_each (body, &function->bodies)
		highest = highest_in(*body, highest);

	uint64_t weight = hot_weight(function, options, highest);
	array_for_each (body, &function->bodies)
		add_body(&rows, *body, options, weight);
	/* Neighbours in that list are no neighbours in the code. */
	options.context = 0;
	add_body(&rows, &function->loose, options, weight);
	return rows;
}

struct cost excerpt_rest(const excerpt *rows, const struct annotated_function *function)
{
	struct cost rest = function->costs.self;

	array_for_each (row, rows) {
		rest.samples = saturating_sub(rest.samples, row->costs.self.samples);
		rest.weight = saturating_sub(rest.weight, row->costs.self.weight);
	}
	return rest;
}
