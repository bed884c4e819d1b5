/* A picture's distinct names, in an order that does not depend on their ids. */
#pragma once

#include "reports/flame/kinds.h"
#include "symbolize/frame_table.h"

/* Names that are alike in all three are drawn as one. */
struct flame_name {
	const char *text;
	const char *binary; /* or NULL */
	enum flame_kind kind;
};

struct flame_names {
	uint32_t *rank_of; /* by frame id */
	ARRAY(struct flame_name) by_rank;
};

void flame_names_init(struct flame_names *names, const struct frame_table *frames);
void flame_names_deinit(struct flame_names *names);
