#include "reports/flame/page_frames.h"

#include "base/str.h"
#include "query/match/sets.h"
#include "query/match/spellings.h"
#include "reports/flame/kinds.h"
#include "reports/flame/packing.h"
#include "reports/format/capture.h"
#include "reports/owners.h"
#include "symbolize/names/names.h"

enum { PREFETCH_AHEAD = 16 };

/* Equal strings of a frame table are equal pointers. */
static int compare_texts(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : COMPARE(a != NULL, b != NULL);
}

static int compare_keys(const void *left, const void *right, void *table)
{
	const struct frame_key *a = &frame_table_get(table, *(const uint32_t *)left)->key;
	const struct frame_key *b = &frame_table_get(table, *(const uint32_t *)right)->key;
	const char *const texts[][2] = {
		{ a->raw, b->raw },   { a->binary, b->binary },	  { a->build_id, b->build_id },
		{ a->file, b->file }, { a->aliases, b->aliases }, { a->other_path, b->other_path }
	};

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		int order = compare_texts(texts[i][0], texts[i][1]);

		if (order)
			return order;
	}
	return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->flags, b->flags);
}

void page_frames_init(struct page_frames *frames, struct frame_table *table)
{
	uint32_t pruned = frame_table_mark(table, "[pruned]");
	size_t count = frame_table_count(table);
	AUTO_FREE uint32_t *order = mem_zeroed(count, sizeof(*order));

	*frames = (struct page_frames){ .table = table,
					.pruned = pruned,
					.ranks = mem_zeroed(2 * count, sizeof(uint32_t)),
					.places = mem_zeroed(count, sizeof(uint32_t)) };
	for (uint32_t id = 0; id < count; id++)
		order[id] = id;
	qsort_r(order, count, sizeof(*order), compare_keys, table);
	for (uint32_t rank = 0; rank < count; rank++) {
		uint32_t *ranks = &frames->ranks[2 * (size_t)order[rank]];

		ranks[0] = ranks[1] = rank;
	}
}

void page_frames_deinit(struct page_frames *frames)
{
	free(frames->ranks);
	free(frames->places);
	array_free(&frames->used);
}

/* While frames are being chosen, `places` counts their uses. */
static int compare_uses(const void *left, const void *right, void *context)
{
	const struct page_frames *frames = context;
	size_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	if (frames->places[a] != frames->places[b])
		return COMPARE(frames->places[b], frames->places[a]);
	return COMPARE(frames->ranks[2 * a], frames->ranks[2 * b]);
}

void page_frames_choose(struct page_frames *frames, const struct stack_list *list)
{
	uint32_t count = frame_table_count(frames->table);

	array_for_each (listed, &list->stacks) {
		if (listed + PREFETCH_AHEAD < list->stacks.items + list->stacks.count)
			listed_stack_prefetch(listed + PREFETCH_AHEAD);
		for (size_t level = listed->shared; level < listed->kept; level++)
			frames->places[stack_frame(listed->stack, level)]++;
		frames->places[frames->pruned] += listed_stack_is_pruned(listed);
	}
	array_reserve(&frames->used, count);
	for (uint32_t id = 0; id < count; id++)
		if (frames->places[id])
			array_push(&frames->used, id);
	qsort_r(frames->used.items, frames->used.count, sizeof(uint32_t), compare_uses, frames);
	for (uint32_t place = 0; place < frames->used.count; place++)
		frames->places[frames->used.items[place]] = place;
}

static void write_unless_equal(struct json *json, const char *key, const char *text,
			       const char *usual)
{
	if (!str_equal(text, usual))
		json_string(json, key, text);
}

/* What --names raw or --rename has made of the name. */
static void write_shown(struct json *json, const struct frame *frame)
{
	if (str_equal(frame->shown, frame->full))
		return;
	json_string(json, "shown", frame->shown);
	if (frame->key.raw && str_equal(frame->shown, frame->key.raw)) {
		json_bool(json, "showsRaw", true);
	} else if (!str_equal(frame->shown, frame->qualified)) {
		AUTO_FREE char *qualified = name_qualify(frame->shown);

		json_string(json, "renamed", qualified);
	}
}

static void write_other_name(struct json *json, const char *qualified, const char *full,
			     bool is_rust)
{
	json_begin_array(json, NULL);
	json_string(json, NULL, qualified);
	json_string(json, NULL, full);
	json_bool(json, NULL, is_rust);
	json_end_array(json);
}

static void write_other_names(struct json *json, const struct frame *frame)
{
	spelling_list spellings = spellings_of(frame);

	if (frame->alias_count || spellings.count) {
		json_begin_array(json, "otherNames");
		for (size_t i = 0; i < frame->alias_count; i++)
			write_other_name(json, frame->aliases[i].qualified, frame->aliases[i].full,
					 false);
		array_for_each (spelling, &spellings)
			write_other_name(json, spelling->text, spelling->text, spelling->is_rust);
		json_end_array(json);
	}
	spellings_free(&spellings);
}

static void write_frame(struct json *json, const struct frame *frame, const char *drawn,
			const struct pattern *sealed)
{
	json_begin_object(json, NULL);
	json_string(json, "full", frame->full);
	write_unless_equal(json, "qualified", frame->qualified, frame->full);
	write_shown(json, frame);
	write_unless_equal(json, "drawn", drawn, frame->shown);
	write_other_names(json, frame);
	if (frame->key.other_path)
		json_string(json, "otherPath", frame->key.other_path);
	if (frame->key.flags & FRAME_MARK)
		json_bool(json, "isMark", true);
	if (frame->key.flags & FRAME_INLINED)
		json_bool(json, "isInlined", true);
	if (frame->key.binary)
		json_string(json, "binary", frame->key.binary);
	if (!frame->key.raw && !(frame->key.flags & FRAME_MARK))
		json_bool(json, "isUnresolved", true);
	if (pattern_matches_frame(sealed, frame))
		json_bool(json, "isSealed", true);
	json_unsigned(json, "kind", flame_kind_of(&frame->key));
	json_unsigned(json, "sets", sets_of_frame(frame));
	json_end_object(json);
}

struct buffer page_frames_pack(const struct page_frames *frames, struct frame_grouper *stable)
{
	struct pattern *sealed = owners_compile_sealed();
	struct capture capture;

	capture_begin(&capture, FORMAT_JSON);
	struct json json = { .out = capture.view.out };
	json_begin_array(&json, NULL);
	array_for_each (id, &frames->used) {
		const struct frame *frame = frame_table_get(frames->table, *id);

		write_frame(&json, frame,
			    stable ? frame_table_name(stable->grouping->stable,
						      frame_grouper_get(stable, *id)) :
				     frame->shown,
			    sealed);
	}
	json_end_array(&json);
	pattern_destroy(sealed);

	AUTO_FREE char *text = capture_end(&capture);
	return pack_bytes(text, strlen(text), PACK_REPEATS);
}
