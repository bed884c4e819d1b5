/* Questions about C strings and paths. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool str_equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

static inline bool str_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool str_starts_with_any(const char *text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (str_starts_with(text, prefixes[i]))
			return true;
	return false;
}

static inline bool str_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text);
	size_t suffix_length = strlen(suffix);
	return length >= suffix_length && str_equal(text + length - suffix_length, suffix);
}

/* What follows the last slash. */
static inline const char *path_basename(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

/* "s" unless count is 1. */
static inline const char *plural(unsigned long long count)
{
	return count == 1 ? "" : "s";
}
