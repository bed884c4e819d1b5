#include "query/ranges/range_header.h"

#include <strings.h>

#include "base/str.h"

#define PUNCTUATION " _-()[]/"

const char *range_field_name(enum range_field field)
{
	static const char *const names[FIELD_COUNT] = { "name", "start", "end", "duration", "tid" };
	return names[field];
}

/* Takes the word, in any letter case, with the punctuation after it. */
static bool take_word(const char **text, const char *word)
{
	size_t length = strlen(word);

	if (strncasecmp(*text, word, length) != 0 || !strchr(PUNCTUATION, (*text)[length]))
		return false;
	*text += length + strspn(*text + length, PUNCTUATION);
	return true;
}

static void take_unit(const char **text, struct range_column *column)
{
	static const struct {
		const char *name;
		int scale;
	} units[] = { { "ns", 0 },	     { "nsec", 0 },    { "nanoseconds", 0 }, { "us", 3 },
		      { "\u00b5s", 3 },	     { "\u03bcs", 3 }, { "\xb5s", 3 },	     { "usec", 3 },
		      { "microseconds", 3 }, { "ms", 6 },      { "msec", 6 },	     { "s", 9 },
		      { "milliseconds", 6 }, { "sec", 9 },     { "seconds", 9 } };

	for (size_t i = 0; i < COUNT_OF(units) && !column->has_unit; i++) {
		column->has_unit = take_word(text, units[i].name);
		column->scale = column->has_unit ? units[i].scale : 0;
	}
}

/* What one line would mean if it were the header. */
struct column_candidate {
	struct range_header header;
	const char *twice;	  /* a title for a field that already has a column */
	const char *unknown_unit; /* a title such as "start (ticks)" */
};

/* "start", "Start (ms)", "start_time_us" and the like; "start_frame" is some other column. */
static void match_title(struct column_candidate *candidate, enum range_field field,
			const char *title, size_t index)
{
	struct range_column column = { .is_present = true, .index = index };
	const char *rest = title + strspn(title, "# ");
	bool is_time = field != FIELD_NAME && field != FIELD_TID;

	if (!take_word(&rest, range_field_name(field)))
		return;
	if (is_time) {
		take_word(&rest, "time");
		take_unit(&rest, &column);
	}
	if (*rest && !(is_time && strchr("([", rest[-1])))
		return;
	if (*rest)
		candidate->unknown_unit = title;
	if (candidate->header.columns[field].is_present)
		candidate->twice = title;
	candidate->header.columns[field] = column;
}

static struct column_candidate match_row(const struct csv *csv)
{
	struct column_candidate candidate = { .header.width = csv->cells.count };

	for (size_t i = 0; i < csv->cells.count; i++)
		for (enum range_field field = 0; field < FIELD_COUNT; field++)
			match_title(&candidate, field, csv->cells.items[i], i);
	return candidate;
}

/* Counts the required columns that the header lacks, and sets *missing to one of them. */
static size_t count_missing(const struct range_header *header, enum range_field *missing)
{
	size_t count = 0;

	for (enum range_field field = FIELD_NAME; field <= FIELD_END; field++) {
		if (header->columns[field].is_present ||
		    (field == FIELD_END && header->columns[FIELD_DURATION].is_present))
			continue;
		*missing = field;
		count++;
	}
	return count;
}

static bool accept(struct range_header *header, const struct column_candidate *candidate,
		   struct error *err)
{
	struct range_column *columns = header->columns;

	*header = candidate->header;
	columns[FIELD_DURATION].is_present &= !columns[FIELD_END].is_present;

	enum range_field end = columns[FIELD_END].is_present ? FIELD_END : FIELD_DURATION;
	if (candidate->twice)
		return error_set(err, ERROR_USAGE, "the column '%.60s' repeats an earlier one",
				 candidate->twice);
	if (candidate->unknown_unit)
		return error_set(err, ERROR_USAGE, "the unit of '%.60s' is not ns, us, ms or s",
				 candidate->unknown_unit);
	if (columns[FIELD_START].scale != columns[end].scale &&
	    columns[FIELD_START].has_unit != columns[end].has_unit)
		return error_set(err, ERROR_USAGE, "only one of start and %s has a unit; give both",
				 range_field_name(end));
	return true;
}

bool range_header_find(struct range_header *header, struct csv *csv, struct error *err)
{
	error_format(err, ERROR_USAGE, "no line is a header with the columns name, start and end");
	for (const char *line; (line = text_file_next_line(csv->file));) {
		for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
			csv->delimiter = *delimiter;
			if (!csv_split_line(csv, line))
				continue;

			struct column_candidate candidate = match_row(csv);
			enum range_field missing = FIELD_NAME;
			size_t lacks = count_missing(&candidate.header, &missing);
			if (!lacks)
				return accept(header, &candidate, err) ||
				       error_wrap(err, "line %zu", csv->line_number);
			if (lacks == 1)
				error_format(err, ERROR_USAGE,
					     "line %zu: the header has no column '%s'",
					     csv->line_number, range_field_name(missing));
		}
	}
	return false;
}
