#include "lib/simpleperf/tables.h"

#include <inttypes.h>
#include <string.h>

void id_tables_deinit(struct id_tables *tables)
{
	interner_deinit(&tables->texts);
	interner_deinit(&tables->mappings);
	branch_index_deinit(&tables->chains);
	buffer_deinit(&tables->new_texts);
	buffer_deinit(&tables->new_mappings);
	buffer_deinit(&tables->new_frames);
	buffer_deinit(&tables->new_chain_frames);
	buffer_deinit(&tables->new_chains);
	buffer_deinit(&tables->payload);
}

uint32_t id_tables_text(struct id_tables *tables, const char *text)
{
	size_t known = interner_count(&tables->texts);
	uint32_t id = interner_add_string(&tables->texts, text);

	if (id == known)
		text_list_add(&tables->new_texts, text);
	return id;
}

uint32_t id_tables_mapping(struct id_tables *tables, struct simpleperf_mapping mapping)
{
	size_t known = interner_count(&tables->mappings);
	uint32_t id = interner_add(&tables->mappings, &mapping, sizeof(mapping));

	if (id == known)
		buffer_append(&tables->new_mappings, &mapping, sizeof(mapping));
	return id;
}

uint32_t id_tables_add_frame(struct id_tables *tables, struct simpleperf_frame frame)
{
	buffer_append(&tables->new_frames, &frame, sizeof(frame));
	return tables->frame_count++;
}

uint32_t id_tables_chain(struct id_tables *tables, const uint32_t *frames, size_t count)
{
	const struct branch_stacks *tree = &tables->chains.tree;
	size_t known = branch_stacks_count(tree);
	uint32_t id = count ? branch_index_add(&tables->chains, frames, count,
					       stack_digest_of(frames, count)) :
			      0;

	if (id && id >= known) {
		struct simpleperf_chain chain = { .trunk = tree->stacks.items[id].trunk,
						  .shared = tree->stacks.items[id].shared };

		buffer_append(&tables->new_chain_frames, frames,
			      (count - chain.shared) * sizeof(*frames));
		chain.end = (uint32_t)(tables->new_chain_frames.size / sizeof(*frames));
		buffer_append(&tables->new_chains, &chain, sizeof(chain));
	}
	return id;
}

static struct simpleperf_bytes take(struct buffer *buffer)
{
	struct simpleperf_bytes bytes = bytes_of_buffer(buffer);

	buffer->size = 0;
	return bytes;
}

void id_tables_take_news(struct id_tables *tables, struct simpleperf_batch *batch)
{
	batch->texts = take(&tables->new_texts);
	batch->mappings = take(&tables->new_mappings);
	batch->frames = take(&tables->new_frames);
	batch->chain_frames = take(&tables->new_chain_frames);
	batch->chains = take(&tables->new_chains);
	batch->payload = take(&tables->payload);
}

void text_list_add(struct buffer *list, const char *text)
{
	buffer_puts(list, text ? text : "");
	buffer_putc(list, '\0');
}

void text_list_add_number(struct buffer *list, uint64_t number)
{
	buffer_printf(list, "%" PRIu64, number);
	buffer_putc(list, '\0');
}
