/* One line of a script, from which a verb takes what it understands. Mistakes end the program. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"

struct word {
	const char *key; /* NULL unless the word is KEY=VALUE */
	const char *text;
	bool quoted;
	bool taken;
};

struct line {
	size_t number; /* 0 for the command line */
	ARRAY(struct word) words;
	size_t next; /* no untaken plain word precedes this one */
	struct arena strings;
};

/* A name for some bits. A table of them ends with a NULL name. */
struct named_bits {
	const char *name;
	uint64_t bits;
};

/* The line may be NULL. */
_Noreturn void die(const struct line *line, const char *format, ...) PRINTF_LIKE(2, 3);

#define AUTO_LINE __attribute__((cleanup(line_deinit)))
void line_deinit(struct line *line);

/* Both borrow the text and may change it. The first parses a line, the second adds one word. */
void line_split(struct line *line, char *text);
void line_add(struct line *line, char *text);
/* Makes every word available again. */
void line_rewind(struct line *line);
/* Refuses words that nothing took. */
void line_finish(const struct line *line);

/* Plain words, in order. Take flags first, since they look the same. */
bool line_has_word(struct line *line);
const char *line_word(struct line *line);
bool line_flag(struct line *line, const char *name);

const char *line_text(struct line *line, const char *key, const char *fallback);
uint64_t line_number(struct line *line, const char *key, uint64_t fallback);
/* A list's items, ending with NULL and owned by the line. Empty when the key is absent. */
const char **line_list(struct line *line, const char *key);
size_t list_length(const char **list);
/* A list of names replaces the fallback; one of +name and -name edits it. */
uint64_t line_bits(struct line *line, const char *key, const struct named_bits *names,
		   uint64_t fallback);

uint64_t parse_number(const struct line *line, const char *text);
/* NULL for an unknown name. */
const struct named_bits *find_bits(const struct named_bits *names, const char *name);
