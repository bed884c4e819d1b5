/* Gives ids to texts, mappings, frames and chains, and gathers the new ones for the next batch. */
#pragma once

#include "base/buffer.h"
#include "base/interner.h"
#include "lib/simpleperf/types.h"
#include "profile/sources/snapshot/stacks.h"

/* A zeroed one is empty. */
struct id_tables {
	struct interner texts;
	struct interner mappings;
	struct branch_index chains;
	uint32_t frame_count;

	struct buffer new_texts;
	struct buffer new_mappings;
	struct buffer new_frames;
	struct buffer new_chain_frames;
	struct buffer new_chains;
	struct buffer payload;
};

void id_tables_deinit(struct id_tables *tables);

uint32_t id_tables_text(struct id_tables *tables, const char *text);
uint32_t id_tables_mapping(struct id_tables *tables, struct simpleperf_mapping mapping);
/* The caller knows that the frame is new. */
uint32_t id_tables_add_frame(struct id_tables *tables, struct simpleperf_frame frame);
uint32_t id_tables_chain(struct id_tables *tables, const uint32_t *frames, size_t count);

/* The batch borrows what is new, until anything more is added. */
void id_tables_take_news(struct id_tables *tables, struct simpleperf_batch *batch);

static inline struct simpleperf_bytes bytes_of_buffer(const struct buffer *buffer)
{
	return (struct simpleperf_bytes){ .data = buffer->data, .size = buffer->size };
}

/* NULL is an empty text. */
void text_list_add(struct buffer *list, const char *text);
void text_list_add_number(struct buffer *list, uint64_t number);
