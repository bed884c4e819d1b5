/* What the printers of `diff`, `gate` and `trend` share. */
#pragma once

#include "base/buffer.h"
#include "reports/comparison/change.h"
#include "reports/shared/brief_names.h"

/* Rows as a view shows them. Add all that will be shown, and then ask. Must stay in place. */
struct row_names {
	struct report report;
	struct brief_names brief;
	const char *separator; /* " > " unless it is changed */
	struct buffer text;
};

void row_names_init(struct row_names *names, const struct comparison *comparison,
		    const struct view *view);
void row_names_deinit(struct row_names *names);
void row_names_add(struct row_names *names, struct row_key row);
/* "a > b", until the next call. */
const char *row_names_get(struct row_names *names, struct row_key row);

/* The event, the window, the selection and the confidence. */
void present_describe_scope(const struct comparison *comparison, struct buffer *line);
/* `titles` is what the command calls the two sides. */
void present_describe_sides(const struct comparison *comparison,
			    const char *const titles[SIDE_COUNT], struct buffer *lines);
/* The same, a line each, with the doubts. */
void present_sides(const struct comparison *comparison, const struct view *view,
		   const char *const titles[SIDE_COUNT]);

/* Before, after, the change, and that in percent with its interval. */
void present_change_columns(struct table *table, const char *const titles[SIDE_COUNT]);
void present_change_cells(const struct comparison *comparison, struct table *table,
			  const struct row_change *change);

/* Opens the object, with the sides at `keys` unless that is NULL. */
struct json present_begin_json(const struct comparison *comparison, FILE *out, const char *command,
			       const char *const keys[SIDE_COUNT]);
void present_json_path(const struct comparison *comparison, struct json *json, const char *key,
		       struct row_key row);
void present_json_interval(struct json *json, const char *key, struct interval interval);
/* Into the open object. */
void present_json_change(const struct comparison *comparison, struct json *json,
			 const struct row_change *change, const char *const keys[SIDE_COUNT]);
/* Writes the warnings and closes the object. */
void present_end_json(const struct comparison *comparison, struct json *json);
