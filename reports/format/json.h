/*
 * Streams compact JSON. Text comes out as valid UTF-8 with no control characters, whatever goes in:
 * those are escaped, and an invalid byte becomes U+FFFD. The FILE is not locked.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Start with { .out = file }. Closing the outermost value ends the line; another may follow. */
struct json {
	FILE *out;
	unsigned depth;
	bool needs_comma;
};

/* `key` is NULL inside an array and for the outermost value. */
void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* NULL text is null. "<" is safe inside an HTML script element: "</" and "<!" are escaped. */
void json_string(struct json *json, const char *key, const char *text);
void json_unsigned(struct json *json, const char *key, uint64_t value);
void json_signed(struct json *json, const char *key, int64_t value);
/* What is not finite is null. */
void json_double(struct json *json, const char *key, double value);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);
