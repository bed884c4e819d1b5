/* "Did you mean ...?" */
#pragma once

#include <stddef.h>

enum { SUGGESTIONS_MAX = 3 };

/*
 * The end of a message: "; did you mean 'a' or 'b'?", or "" when no candidate is close. Letter
 * case is ignored, and the word may be a mistyped part of a long candidate. The result does not
 * depend on the candidates' order. The caller frees it.
 */
char *suggest(const char *word, const char *const *candidates, size_t count);
