/* Named parts of a system, and which of them a stack belongs to. */
#pragma once

#include "query/rules/rule_file.h"
#include "symbolize/frame_table.h"

#define LAYER_OTHER_NAME "<other>"

enum layer_choice {
	LAYER_OF_INNERMOST_FRAME, /* the first frame from the leaf that any rule matches */
	LAYER_OF_ANY_FRAME,	  /* the first rule that matches any frame */
};

struct layer {
	const char *name;
	size_t line;
	struct pattern *pattern;
};

/* Read-only once loaded, so threads may share it. The index `list.count` stands for <other>. */
struct layers {
	struct rule_file file;
	ARRAY(struct layer) list; /* in file order */
};

/* Borrows the path. On failure nothing is held. */
bool layers_load(struct layers *layers, const char *path, struct error *err);
void layers_deinit(struct layers *layers);
/* Appends them. */
void layers_list_patterns(const struct layers *layers, pattern_list *patterns);

static inline const char *layers_name(const struct layers *layers, size_t index)
{
	return index < layers->list.count ? layers->list.items[index].name : LAYER_OTHER_NAME;
}

/* One worker's: each frame is tested once. Start with { layers, frames, choice }. */
struct layer_finder {
	const struct layers *layers;
	const struct frame_table *frames;
	enum layer_choice choice;
	ARRAY(uint32_t) layer_plus_one; /* by frame id: the first rule that matches it */
};

void layer_finder_deinit(struct layer_finder *finder);
/* The index of the layer of a stack, whose leaf comes first. */
uint32_t layer_finder_classify(struct layer_finder *finder, const uint32_t *frames, size_t depth);
