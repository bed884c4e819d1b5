/* A PCRE2 expression with bounded effort. Threads may share it. */
#pragma once

#include "base/error.h"

struct regex;

/* A mistake in the expression is an ERROR_USAGE. */
struct regex *regex_compile(const char *source, struct error *err);
void regex_destroy(struct regex *regex);

/* Each invalid byte of the text counts as one U+FFFD. Giving up counts as a miss. */
bool regex_finds(struct regex *regex, const char *text);
bool regex_gave_up(const struct regex *regex);
