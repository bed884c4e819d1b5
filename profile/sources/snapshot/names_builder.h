/* Makes names sections. Ids go by first use, so they are the same on every run. */
#pragma once

#include "base/interner.h"
#include "profile/sources/snapshot/names.h"

struct names_builder {
	const struct frame_table *frames;
	struct interner texts;
	ARRAY(uint32_t) id_plus_one_by_frame;
	uint32_t frame_count;
	struct interner threads;
	struct branch_index stacks;
	struct buffer columns[NAMES_COLUMN_COUNT]; /* what is new since the last section */
};

void names_builder_init(struct names_builder *builder, const struct frame_table *frames);
void names_builder_deinit(struct names_builder *builder);
uint32_t names_builder_thread(struct names_builder *builder, const struct sample *sample);
uint32_t names_builder_stack(struct names_builder *builder, const struct sample *sample,
			     struct stack_digest digest);
/* About how many bytes the next section would have; 0 when there is nothing new. */
size_t names_builder_pending(const struct names_builder *builder);
void names_builder_finish(struct names_builder *builder, struct buffer *contents);
