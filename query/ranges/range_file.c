/*
 * Whether 1.500 is one and a half depends on who wrote it. So the rows are read both ways, with a
 * decimal point and with a decimal comma, and the way that suits every number in the file counts.
 */
#include "query/ranges/range_file.h"

#include "base/str.h"
#include "query/ranges/decimal.h"
#include "query/ranges/range_header.h"

/* The rows as read with one decimal mark. */
struct number_attempt {
	char mark;
	range_rows rows;
	size_t malformed_line; /* of a number that cannot be read this way; 0 for none */
	bool has_fault;
	struct error fault; /* the first, of any kind */
};

struct range_parser {
	struct csv csv;
	struct range_header header;
	struct interner *names;
	struct number_attempt by_point;
	struct number_attempt by_comma;
	bool is_ambiguous; /* some number means one thing each way */
	struct error ambiguity;
};

static const char *cell_of(const struct range_parser *parser, enum range_field field)
{
	const struct range_column *column = &parser->header.columns[field];
	const string_list *cells = &parser->csv.cells;

	return column->is_present && column->index < cells->count ? cells->items[column->index] :
								    "";
}

static void note_fault(const struct range_parser *parser, struct number_attempt *attempt,
		       enum range_field field, const char *cause)
{
	if (!attempt->has_fault)
		error_format(&attempt->fault, ERROR_USAGE, "line %zu: the %s '%.60s' %s",
			     parser->csv.line_number, range_field_name(field),
			     cell_of(parser, field), cause);
	attempt->has_fault = true;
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

static int64_t read_number(const struct range_parser *parser, struct number_attempt *attempt,
			   enum range_field field)
{
	const struct range_column *column = &parser->header.columns[field];
	const char *cell = cell_of(parser, field);
	int64_t value = 0;

	switch (decimal_parse(cell, attempt->mark, column->scale, &value)) {
	case DECIMAL_EXACT:
		break;
	case DECIMAL_ROUNDED:
		if (field == FIELD_TID)
			note_fault(parser, attempt, field, "is not a thread id");
		else if (!column->has_unit)
			note_fault(parser, attempt, field,
				   "is not whole nanoseconds; give the unit in the header, as in "
				   "'start (ms)'");
		break;
	case DECIMAL_TOO_LARGE:
		note_fault(parser, attempt, field, "is too large");
		break;
	case DECIMAL_CUT_SHORT:
		note_fault(
			parser, attempt, field,
			"has lost its last digits, as in a spreadsheet; save it with all of them");
		break;
	case DECIMAL_MALFORMED:
		note_fault(parser, attempt, field, cause_of_malformed(cell, attempt->mark));
		attempt->malformed_line = parser->csv.line_number;
		break;
	}
	return value;
}

static void read_row(const struct range_parser *parser, struct number_attempt *attempt,
		     uint32_t name)
{
	enum range_field last =
		parser->header.columns[FIELD_END].is_present ? FIELD_END : FIELD_DURATION;

	if (attempt->malformed_line)
		return;

	int64_t start = read_number(parser, attempt, FIELD_START);
	int64_t end = read_number(parser, attempt, last);
	int64_t tid = *cell_of(parser, FIELD_TID) ? read_number(parser, attempt, FIELD_TID) : -1;
	if (last == FIELD_DURATION && __builtin_add_overflow(start, end, &end))
		note_fault(parser, attempt, last, "is too large");
	if (end < start)
		note_fault(parser, attempt, last,
			   last == FIELD_END ? "is before the start" : "is negative");
	if (tid < -1 || tid > INT32_MAX)
		note_fault(parser, attempt, FIELD_TID, "is not a thread id");
	array_push(&attempt->rows,
		   (struct range_row){
			   .start = start, .end = end, .name = name, .tid = (int32_t)tid });
}

/* A file with commas between cells uses a decimal point, unless a time has a comma too. */
static void note_ambiguity(struct range_parser *parser)
{
	for (enum range_field field = FIELD_START; field <= FIELD_DURATION; field++) {
		const char *cell = cell_of(parser, field);
		bool is_in_nanoseconds = !parser->header.columns[field].scale;
		bool cell_is_ambiguous = parser->csv.delimiter == ',' ?
						 strchr(cell, ',') && !is_in_nanoseconds :
						 strpbrk(cell, ".,") != NULL;

		if (cell_is_ambiguous && !parser->is_ambiguous)
			error_format(&parser->ambiguity, ERROR_USAGE,
				     "line %zu: the %s '%.60s' may have decimals or thousands, and "
				     "no other number tells; write it with a fourth decimal, or "
				     "without the separator",
				     parser->csv.line_number, range_field_name(field), cell);
		parser->is_ambiguous |= cell_is_ambiguous;
	}
}

/* Nsight writes "domain:name", and the default domain is empty. */
static const char *without_default_domain(const char *name)
{
	return name[0] == ':' && name[1] != ':' ? name + 1 : name;
}

static bool take_row(struct range_parser *parser, struct error *err)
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
	note_ambiguity(parser);
	return true;
}

static bool read_rows(struct range_parser *parser, struct error *err)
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

static size_t lines_survived(const struct number_attempt *attempt)
{
	return attempt->malformed_line ? attempt->malformed_line : SIZE_MAX;
}

static bool choose_attempt(struct range_parser *parser, range_rows *rows, struct error *err)
{
	struct number_attempt *point = &parser->by_point;
	struct number_attempt *comma = &parser->by_comma;
	struct number_attempt *chosen =
		lines_survived(comma) > lines_survived(point) ? comma : point;

	if (parser->is_ambiguous && !point->malformed_line && !comma->malformed_line) {
		*err = parser->ambiguity;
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
	struct range_parser parser = { .csv = { .file = text },
				       .names = &file->names,
				       .by_point = { .mark = '.' },
				       .by_comma = { .mark = ',' } };
	bool ok = range_header_find(&parser.header, &parser.csv, err) && read_rows(&parser, err) &&
		  choose_attempt(&parser, &file->rows, err);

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
