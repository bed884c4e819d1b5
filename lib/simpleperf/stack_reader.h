/* Turns the addresses of a recording's samples into frames, and each distinct one only once. */
#pragma once

#include "lib/simpleperf/source.h"
#include "symbolize/chain.h"
#include "symbolize/resolver.h"

struct stack_reader;

/* Borrows all. */
struct stack_reader *stack_reader_create(struct symbolizer *symbolizer, struct resolver *resolver,
					 const struct source_settings *settings,
					 struct id_tables *tables);
void stack_reader_destroy(struct stack_reader *stacks);

/* Sets the ip, the leaf and the callers. False if no frame is left to show. */
bool stack_reader_read(struct stack_reader *stacks, const struct raw_sample *raw,
		       const struct sampled_thread *thread, struct simpleperf_sample *sample);
