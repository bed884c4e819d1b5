#include "ingest/header.h"

void header_init(struct header *header)
{
	*header = (struct header){ .counts.sample_times = TIME_RANGE_EMPTY };
	catalog_init(&header->catalog);
}

void header_deinit(struct header *header)
{
	events_deinit(&header->events);
	catalog_deinit(&header->catalog);
	warnings_deinit(&header->warnings);
	array_free(&header->loss_times);
	array_free(&header->command_words);
	array_free(&header->meta_info);
	buffer_deinit(&header->initial_records);
}
