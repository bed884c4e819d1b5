#include "reports/comparison/stable_frames.h"

#include <string.h>

#include "base/buffer.h"
#include "symbolize/names/names.h"

enum { PID_DIGITS_MIN = 3 };

struct frame_table *stable_table_create(void)
{
	static const struct naming as_given = { NAMES_RAW };
	return frame_table_create(&as_given);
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

void stabilizer_deinit(struct stabilizer *stabilizer)
{
	array_free(&stabilizer->stable_plus_one);
	array_free(&stabilizer->stack);
}

static uint32_t add_stable_frame(struct frame_table *stable, const struct frame *frame)
{
	bool is_label = frame->key.flags & FRAME_LABEL;
	bool is_function = !is_label && frame->key.raw;
	AUTO_FREE char *name =
		is_function ? name_stabilize(frame->shown) : without_pids(frame->shown);

	return is_label ? frame_table_label(stable, name) :
			  frame_table_add(stable, (struct frame_key){ .raw = name });
}

uint32_t stabilizer_frame(struct stabilizer *stabilizer, uint32_t frame)
{
	if (frame >= stabilizer->stable_plus_one.count)
		array_extend(&stabilizer->stable_plus_one, frame + 1);

	uint32_t *known = &stabilizer->stable_plus_one.items[frame];
	if (!*known)
		*known = 1 + add_stable_frame(stabilizer->stable,
					      frame_table_get(stabilizer->frames, frame));
	return *known - 1;
}

static bool have_one_symbol(const struct frame_table *frames, uint32_t a, uint32_t b)
{
	return frame_table_get(frames, a)->key.raw == frame_table_get(frames, b)->key.raw;
}

void stabilizer_stack(struct stabilizer *stabilizer, const uint32_t *frames, size_t depth,
		      size_t limit)
{
	stabilizer->stack.count = 0;
	for (size_t i = depth; i-- && stabilizer->stack.count < limit;) {
		uint32_t stable = stabilizer_frame(stabilizer, frames[i]);
		bool is_piece = stabilizer->stack.count &&
				*array_last(&stabilizer->stack) == stable &&
				!have_one_symbol(stabilizer->frames, frames[i], frames[i + 1]);

		if (!is_piece)
			array_push(&stabilizer->stack, stable);
	}
}
