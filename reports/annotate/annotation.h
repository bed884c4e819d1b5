/* What `annotate` has found. It refers to no profile, so that several can add to it. */
#pragma once

#include "base/interner.h"
#include "base/map.h"
#include "profile/sample.h"
#include "symbolize/code/listed_instruction.h"
#include "symbolize/source/source_search.h"

struct self_and_total {
	struct cost self;
	struct cost total;
	size_t last_set; /* the last set of sites that was added, plus one */
	size_t last_self_set;
};

struct annotated_file {
	struct wanted_source wanted;
	uint32_t id;	   /* from 1 */
	bool is_described; /* `wanted` has what the binary says of it */
	bool was_sought;
	bool warns;
	struct source_text text;
	struct warning problem;
};

struct source_place {
	struct annotated_file *file; /* NULL if unknown */
	uint32_t line;		     /* 0 if unknown */
	const char
		*inlined; /* the inlined function whose line it is; NULL for the function's own */
};

struct annotated_line {
	struct source_place place;
	struct self_and_total costs;
	bool has_own_code; /* some of its cost is not that of calls that were inlined there */
};

struct annotated_instruction {
	struct listed_instruction listed;
	struct source_place place;
	struct source_place call; /* the function's own line, from which that code was inlined */
	struct self_and_total costs;
	bool follows_gap;
};

/* A stretch of code. One name can have several: static functions, or what a JIT has recompiled. */
struct function_body {
	uint64_t start;
	uint64_t identity; /* see function_code_identity */
	bool is_listed;
	ARRAY(struct annotated_instruction) instructions; /* by address */
};

struct annotated_function {
	const struct frame *frame; /* any of its frames */
	struct self_and_total costs;
	struct source_place head; /* its first line, if that is known */
	bool has_lines;
	bool has_addresses;
	ARRAY(struct annotated_line *) lines;
	struct map line_by_place; /* an index plus one */
	ARRAY(struct function_body *) bodies;
	struct function_body loose; /* sampled addresses whose code was not found */
	struct warnings problems;   /* which matter only if it is shown */
};

struct annotated_site {
	struct annotated_function *function;
	struct function_body *body; /* NULL in a file without addresses */
	uint64_t address;
	bool is_leaf;
	/* The innermost line first, then that of each call that it was inlined through. */
	struct annotated_line **lines;
	size_t line_count;
};

struct costed_sites {
	const uint32_t *sites;
	size_t count;
	struct cost cost;
};

/* A zeroed one is empty. */
struct annotation {
	ARRAY(struct annotated_function *) functions;
	struct interner function_keys;
	ARRAY(struct annotated_file *) files;
	struct interner file_keys;
	ARRAY(struct annotated_site) sites;
	ARRAY(struct costed_sites) sets;
	bool keeps_inlined; /* an inlined call that matches counts even beside a real function */
	bool has_real_function;
	struct interner texts;
	struct arena arena;
};

void annotation_deinit(struct annotation *annotation);

/* Each of these finds its item or adds it. */
struct annotated_function *annotation_function(struct annotation *annotation,
					       const struct frame *frame);
struct annotated_file *annotation_file(struct annotation *annotation, const char *path,
				       const char *build_id);
struct annotated_line *annotation_line(struct annotation *annotation,
				       struct annotated_function *function,
				       struct source_place place);

/* NULL if the line has no cost. */
const struct annotated_line *function_find_line(const struct annotated_function *function,
						struct source_place place);

/* Adds the set, whose sites are there already, and counts it for functions and lines. */
void annotation_add_set(struct annotation *annotation, struct costed_sites set);

/* Those that count, the highest self cost first. The caller frees the array. */
struct annotated_function **annotation_rank(const struct annotation *annotation, size_t *count);

/* After the last profile. Counts the instructions, and returns the cost of all that matched. */
struct cost annotation_finish(struct annotation *annotation);

static inline bool function_is_inlined(const struct annotated_function *function)
{
	return function->frame->key.flags & FRAME_INLINED;
}

/* NULL if the file was not found. */
static inline const char *source_place_text(struct source_place place)
{
	return place.file ? source_text_line(&place.file->text, place.line) : NULL;
}

static inline const char *source_place_path(struct source_place place)
{
	return place.file ? place.file->wanted.path : NULL;
}
