/*
 * Whether 1.500 is one and a half depends on who wrote it. So the rows are read both ways, with a
 * decimal point and with a decimal comma, and the way that suits every number in the file counts.
 */
#include "query/ranges/range_file.h"

#include "base/str.h"
#include "query/ranges/decimal.h"
#include "query/ranges/range_header.h"

struct reading {
	char mark;
	range_rows rows;
	size_t malformed_line; /* of a number that cannot be read this way; 0 for none */
	bool has_fault;
	struct error fault; /* the first, of any kind */
};

struct parser {
	struct csv csv;
	struct range_header header;
	struct interner *names;
	struct reading by_point;
	struct reading by_comma;
	bool is_in_doubt; /* some number means one thing each way */
	struct error doubt;
};

static const char *cell_of(const struct parser *parser, enum range_field field)
{
	const struct range_column *column = &parser->header.columns[field];
	const string_list *cells = &parser->csv.cells;

	return column->is_present && column->index < cells->count ? cells->items[column->index] :
								    "";
}

static void blame(const struct parser *parser, struct reading *reading, enum range_field field,
		  const char *cause)
{
	if (!reading->has_fault)
		error_format(&reading->fault, ERROR_USAGE, "line %zu: the %s '%.60s' %s",
			     parser->csv.line_number, range_field_name(field),
			     cell_of(parser, field), cause);
	reading->has_fault = true;
}

static const char *cause_of_malformed(const char *cell, char mark)
{
	int64_t value;

	if (!*cell)
		return "is empty";
	if (decimal_parse(cell, mark == '.' ? ',' : '.', 0, &value) == DECIMAL_MALFORMED)
		return "is not a number";
	return "uses points and commas otherwise than the numbers before it";
}

static int64_t read_number(const struct parser *parser, struct reading *reading,
			   enum range_field field)
{
	const struct range_column *column = &parser->header.columns[field];
	const char *cell = cell_of(parser, field);
	int64_t value = 0;

	switch (decimal_parse(cell, reading->mark, column->scale, &value)) {
	case DECIMAL_EXACT:
		break;
	case DECIMAL_ROUNDED:
		if (field == FIELD_TID)
			blame(parser, reading, field, "is not a thread id");
		else if (!column->has_unit)
			blame(parser, reading, field,
			      "is not whole nanoseconds; give the unit in the header, as in "
			      "'start (ms)'");
		break;
	case DECIMAL_TOO_LARGE:
		blame(parser, reading, field, "is too large");
		break;
	case DECIMAL_CUT_SHORT:
		blame(parser, reading, field,
		      "has lost its last digits, as in a spreadsheet; save it with all of them");
		break;
	case DECIMAL_MALFORMED:
		blame(parser, reading, field, cause_of_malformed(cell, reading->mark));
		reading->malformed_line = parser->csv.line_number;
		break;
	}
	return value;
}

static void read_row(const struct parser *parser, struct reading *reading, uint32_t name)
{
	enum range_field last =
		parser->header.columns[FIELD_END].is_present ? FIELD_END : FIELD_DURATION;

	if (reading->malformed_line)
		return;

	int64_t start = read_number(parser, reading, FIELD_START);
	int64_t end = read_number(parser, reading, last);
	int64_t tid = *cell_of(parser, FIELD_TID) ? read_number(parser, reading, FIELD_TID) : -1;
	if (last == FIELD_DURATION && __builtin_add_overflow(start, end, &end))
		blame(parser, reading, last, "is too large");
	if (end < start)
		blame(parser, reading, last,
		      last == FIELD_END ? "is before the start" : "is negative");
	if (tid < -1 || tid > INT32_MAX)
		blame(parser, reading, FIELD_TID, "is not a thread id");
	array_push(&reading->rows, (struct range_row){ start, end, name, (int32_t)tid });
}

/* Commas between cells vouch for a decimal point, unless a time has a comma of its own. */
static void note_doubt(struct parser *parser)
{
	for (enum range_field field = FIELD_START; field <= FIELD_DURATION; field++) {
		const char *cell = cell_of(parser, field);
		bool is_in_nanoseconds = !parser->header.columns[field].scale;
		bool is_doubtful = parser->csv.delimiter == ',' ?
					   strchr(cell, ',') && !is_in_nanoseconds :
					   strpbrk(cell, ".,") != NULL;

		if (is_doubtful && !parser->is_in_doubt)
			error_format(&parser->doubt, ERROR_USAGE,
				     "line %zu: the %s '%.60s' may have decimals or thousands, and "
				     "no other number tells; write it with a fourth decimal, or "
				     "without the separator",
				     parser->csv.line_number, range_field_name(field), cell);
		parser->is_in_doubt |= is_doubtful;
	}
}

/* Nsight writes "domain:name", and the default domain is empty. */
static const char *without_default_domain(const char *name)
{
	return name[0] == ':' && name[1] != ':' ? name + 1 : name;
}

static bool take_row(struct parser *parser, struct error *err)
{
	const string_list *cells = &parser->csv.cells;
	const char *name = without_default_domain(cell_of(parser, FIELD_NAME));

	if (cells->count == 1 && cells->items[0][0] == '#')
		return true;
	for (size_t i = parser->header.width; i < cells->count; i++)
		if (*cells->items[i])
			return error_set(err, ERROR_USAGE,
					 "it has %zu cells and the header %zu; quote a cell that "
					 "holds the delimiter",
					 cells->count, parser->header.width);

	uint32_t id = interner_add_string(parser->names, *name ? name : "<unnamed>");
	read_row(parser, &parser->by_point, id);
	read_row(parser, &parser->by_comma, id);
	note_doubt(parser);
	return true;
}

static bool read_rows(struct parser *parser, struct error *err)
{
	while (!parser->by_point.malformed_line || !parser->by_comma.malformed_line) {
		enum csv_result result = csv_next_row(&parser->csv, err);

		if (result == CSV_END)
			break;
		if (result == CSV_FAILED || !take_row(parser, err))
			return error_wrap(err, "line %zu", parser->csv.line_number);
	}
	return true;
}

static size_t lines_survived(const struct reading *reading)
{
	return reading->malformed_line ? reading->malformed_line : SIZE_MAX;
}

static bool choose_reading(struct parser *parser, range_rows *rows, struct error *err)
{
	struct reading *point = &parser->by_point;
	struct reading *comma = &parser->by_comma;
	struct reading *chosen = lines_survived(comma) > lines_survived(point) ? comma : point;

	if (parser->is_in_doubt && !point->malformed_line && !comma->malformed_line) {
		*err = parser->doubt;
		return false;
	}
	if (chosen->has_fault) {
		*err = chosen->fault;
		return false;
	}
	*rows = chosen->rows;
	chosen->rows = (range_rows){ 0 };
	return rows->count || error_set(err, ERROR_USAGE, "no range follows the header");
}

/* Takes over the text. */
static bool parse(struct range_file *file, struct text_file *text, struct error *err)
{
	struct parser parser = {
		.csv = { text }, .names = &file->names, .by_point = { '.' }, .by_comma = { ',' }
	};
	bool ok = range_header_find(&parser.header, &parser.csv, err) && read_rows(&parser, err) &&
		  choose_reading(&parser, &file->rows, err);

	array_free(&parser.by_point.rows);
	array_free(&parser.by_comma.rows);
	csv_deinit(&parser.csv);
	text_file_deinit(text);
	if (!ok)
		range_file_deinit(file);
	return ok;
}

bool range_file_load(struct range_file *file, const char *path, struct error *err)
{
	struct text_file text;

	*file = (struct range_file){ 0 };
	return text_file_load(&text, path, err) &&
	       (parse(file, &text, err) || error_wrap(err, "%s", path));
}

bool range_file_from_memory(struct range_file *file, const void *bytes, size_t size,
			    struct error *err)
{
	struct text_file text;

	*file = (struct range_file){ 0 };
	return text_file_from_memory(&text, bytes, size, err) && parse(file, &text, err);
}

void range_file_deinit(struct range_file *file)
{
	array_free(&file->rows);
	interner_deinit(&file->names);
	*file = (struct range_file){ 0 };
}
