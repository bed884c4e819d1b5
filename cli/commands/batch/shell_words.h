/* Command lines as text, with a shell's quoting and comments but none of its expansions. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"

/* Adds the words, which are kept in the arena. */
bool shell_split(const char *text, struct arena *arena, string_list *words, struct error *err);
/* Appends a word so that a shell reads it back, after a space unless it is the first. */
void shell_append_word(struct buffer *line, const char *word);
