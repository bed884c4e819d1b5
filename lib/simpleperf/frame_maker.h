/* Makes the frame of an address that has not been seen before, with simpleperf's names. */
#pragma once

#include "ingest/address_space.h"
#include "lib/simpleperf/source.h"
#include "symbolize/symbolizer.h"

/* An address, and for perf's recordings the frame that the resolver has found for it. */
struct stack_entry {
	uint64_t address;
	uint32_t resolved; /* or FRAME_NONE */
};

struct frame_facts {
	struct stack_entry entry;
	uint32_t java_frame; /* in the symbolizer's table, if the recording has Java */
	bool is_removed;
};

/* Start zeroed but for the first three, which are borrowed. */
struct frame_maker {
	struct symbolizer *symbolizer;
	const struct source_settings *settings;
	struct id_tables *tables;
	ARRAY(struct frame_facts) facts; /* by the frame's id */
	struct map text_by_symbol;	 /* plus one, by the address of the stored name */
};

void frame_maker_deinit(struct frame_maker *maker);

/* The frame gets the next id. The segment holds the address. */
void frame_maker_add(struct frame_maker *maker, const struct map_segment *segment,
		     struct stack_entry entry);

/* A part of a map that others have cut counts as a map of its own. */
struct simpleperf_mapping simpleperf_mapping_of(const struct map_segment *segment);
