/* A part of a string, and character classes that do not depend on the locale. */
#pragma once

#include <stdbool.h>
#include <string.h>

struct slice {
	const char *start;
	const char *end;
};

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_hex_digit(char c)
{
	return is_digit(c) || (c >= 'a' && c <= 'f');
}

static inline bool is_upper(char c)
{
	return c >= 'A' && c <= 'Z';
}

static inline bool is_letter(char c)
{
	return is_upper(c) || (c >= 'a' && c <= 'z');
}

static inline bool is_identifier(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static inline struct slice slice_of(const char *text)
{
	return (struct slice){ text, text + strlen(text) };
}

static inline size_t slice_length(struct slice slice)
{
	return (size_t)(slice.end - slice.start);
}

/* NUL when the slice is empty. */
static inline char slice_last(struct slice slice)
{
	return (char)(slice.end > slice.start ? slice.end[-1] : '\0');
}

static inline bool slice_has(struct slice slice, const char *part)
{
	return memmem(slice.start, slice_length(slice), part, strlen(part)) != NULL;
}

static inline bool slice_ends_with(struct slice slice, const char *suffix)
{
	size_t length = strlen(suffix);
	return slice_length(slice) >= length && memcmp(slice.end - length, suffix, length) == 0;
}

/* The functions below shorten the slice at one end, and return whether or by how much. */
static inline bool slice_take_prefix(struct slice *slice, const char *prefix)
{
	size_t length = strlen(prefix);
	if (slice_length(*slice) < length || memcmp(slice->start, prefix, length) != 0)
		return false;
	slice->start += length;
	return true;
}

static inline bool slice_take_suffix(struct slice *slice, const char *suffix)
{
	if (!slice_ends_with(*slice, suffix))
		return false;
	slice->end -= strlen(suffix);
	return true;
}

static inline size_t slice_take_leading(struct slice *slice, bool (*wanted)(char))
{
	size_t count = 0;
	for (; slice->start < slice->end && wanted(*slice->start); count++)
		slice->start++;
	return count;
}

static inline size_t slice_take_trailing(struct slice *slice, bool (*wanted)(char))
{
	size_t count = 0;
	for (; slice->start < slice->end && wanted(slice->end[-1]); count++)
		slice->end--;
	return count;
}
