#include "query/frame_grouping.h"

#include <string.h>

#include "base/buffer.h"
#include "base/lock.h"
#include "base/map.h"
#include "symbolize/names/names.h"

enum { PID_DIGITS_MIN = 3 };

void frame_grouping_init(struct frame_grouping *grouping, enum frame_group by)
{
	static const struct naming as_given = { .style = NAMES_RAW };

	*grouping = (struct frame_grouping){
		.by = by, .stable = by == BY_STABLE_NAME ? frame_table_create(&as_given) : NULL
	};
	pthread_mutex_init(&grouping->lock, NULL);
}

void frame_grouping_deinit(struct frame_grouping *grouping)
{
	frame_table_destroy(grouping->stable);
	inlining_survey_deinit(&grouping->inlining);
	interner_deinit(&grouping->keys);
	array_free(&grouping->frames);
	array_free(&grouping->stable_plus_one);
}

void frame_grouper_deinit(struct frame_grouper *grouper)
{
	array_free(&grouper->group_plus_one);
	array_free(&grouper->is_call_plus_one);
}

/* As in the thread binder:4021_2, or the unresolved [perf-4021.map]. */
static char *without_pids(const char *name)
{
	struct buffer stable = { 0 };

	for (const char *at = name; *at; at++) {
		size_t digits = *at == ':' || *at == '-' ? strspn(at + 1, "0123456789") : 0;

		buffer_putc(&stable, *at);
		if (digits >= PID_DIGITS_MIN) {
			buffer_puts(&stable, "PID");
			at += digits;
		}
	}
	return buffer_release(&stable);
}

char *frame_stable_name(const struct frame *frame, const struct inlining_survey *inlining)
{
	if (frame->key.flags & FRAME_LABEL || !frame->key.raw)
		return without_pids(frame->shown);

	const char *called = inlining_survey_name(inlining, frame);
	return called ? mem_strdup(called) : name_stabilize_frame(frame);
}

/* Gives what is known, after storing `plus_one` unless that is 0. */
static uint32_t note_stable_group(struct frame_grouping *grouping, uint32_t id, uint32_t plus_one)
{
	LOCK_UNTIL_RETURN(&grouping->lock);

	array_extend(&grouping->stable_plus_one, id + 1);
	return grouping->stable_plus_one.items[id] |= plus_one;
}

/* Every worker of every run asks for the same frames, and a stable name takes long to make. */
static uint32_t stable_group(struct frame_grouping *grouping, const struct frame *frame,
			     uint32_t id)
{
	uint32_t plus_one = note_stable_group(grouping, id, 0);

	if (plus_one)
		return plus_one - 1;

	AUTO_FREE char *name = frame_stable_name(frame, &grouping->inlining);
	uint32_t group =
		frame->key.flags & FRAME_LABEL ?
			frame_table_label(grouping->stable, name) :
			frame_table_add(grouping->stable, (struct frame_key){ .raw = name });
	note_stable_group(grouping, id, group + 1);
	return group;
}

static uint32_t first_of_group(struct frame_grouping *grouping, const struct frame *frame,
			       uint32_t id)
{
	enum frame_group by = grouping->by;
	uint64_t key[2] = { 0, frame->function_id };

	/* Code with no source stands under its binary by file, and under its function by line. */
	if (by == BY_CALL_SITE) {
		key[0] = (uintptr_t)frame->key.file;
		key[1] = map_pair(frame->name_id, frame->key.line);
	} else if ((by == BY_FILE || by == BY_LINE) && frame->key.file) {
		key[0] = (uintptr_t)frame->key.file;
		key[1] = map_pair(frame->binary_id, by == BY_LINE ? frame->key.line : 0);
	} else if ((by == BY_BINARY || by == BY_FILE) && !(frame->key.flags & FRAME_MARK)) {
		key[0] = 1;
		key[1] = frame->binary_id;
	}

	LOCK_UNTIL_RETURN(&grouping->lock);
	uint32_t group = interner_add(&grouping->keys, key, sizeof(key));
	if (group == grouping->frames.count)
		array_push(&grouping->frames, id);
	return grouping->frames.items[group];
}

uint32_t frame_grouper_find(struct frame_grouper *grouper, uint32_t id)
{
	struct frame_grouping *grouping = grouper->grouping;
	const struct frame *frame = frame_table_get(grouper->frames, id);
	uint32_t group = grouping->stable ? stable_group(grouping, frame, id) :
					    first_of_group(grouping, frame, id);

	array_extend(&grouper->group_plus_one, id + 1);
	grouper->group_plus_one.items[id] = group + 1;
	return group;
}

bool frame_grouper_counts_as_call(struct frame_grouper *grouper, uint32_t frame)
{
	array_extend(&grouper->is_call_plus_one, frame + 1);

	uint8_t *plus_one = &grouper->is_call_plus_one.items[frame];
	if (!*plus_one)
		*plus_one = 1 + inlining_survey_keeps(&grouper->grouping->inlining,
						      frame_table_get(grouper->frames, frame));
	return *plus_one > 1;
}

uint32_t frame_grouper_mark(struct frame_grouper *grouper, const char *text)
{
	if (grouper->grouping->stable)
		return frame_table_mark(grouper->grouping->stable, text);
	return frame_grouper_get(grouper, frame_table_mark(grouper->frames, text));
}

uint32_t *frames_first_by_name(const struct frame_table *frames)
{
	uint32_t count = frame_table_count(frames);
	AUTO_FREE uint32_t *plus_one_by_name = mem_zeroed(count, sizeof(uint32_t));
	uint32_t *first = mem_zeroed(count, sizeof(*first));

	for (uint32_t id = 0; id < count; id++) {
		uint32_t *plus_one = &plus_one_by_name[frame_table_get(frames, id)->name_id];

		*plus_one = *plus_one ? *plus_one : id + 1;
		first[id] = *plus_one - 1;
	}
	return first;
}
