/* Finds the header of a range file, and with it the delimiter, the columns and their units. */
#pragma once

#include "base/text/csv.h"

enum range_field { FIELD_NAME, FIELD_START, FIELD_END, FIELD_DURATION, FIELD_TID, FIELD_COUNT };

struct range_column {
	bool is_present;
	size_t index;
	bool has_unit;
	int scale; /* its unit is 10^scale nanoseconds */
};

struct range_header {
	struct range_column columns[FIELD_COUNT];
	size_t width;
};

/* Reads up to and including the header, and sets the delimiter. Errors name the line. */
bool range_header_find(struct range_header *header, struct csv *csv, struct error *err);

const char *range_field_name(enum range_field field);
