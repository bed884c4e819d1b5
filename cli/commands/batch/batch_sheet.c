#include "cli/commands/batch/batch_sheet.h"

#include <string.h>

#include "base/text/utf8.h"

/* SIZE_MAX if no cell has this title. */
static size_t find_column(const struct csv *csv, const char *title)
{
	for (size_t i = 0; i < csv->cells.count; i++) {
		AUTO_FREE char *cell = mem_strdup(csv->cells.items[i]);

		if (strcasecmp(utf8_trim(cell), title) == 0)
			return i;
	}
	return SIZE_MAX;
}

bool batch_sheet_begin(struct batch_sheet *sheet, struct text_file *text, const char *line)
{
	for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
		sheet->csv.file = text;
		sheet->csv.delimiter = *delimiter;
		if (!csv_split_line(&sheet->csv, line))
			continue;
		sheet->name_column = find_column(&sheet->csv, "name");
		sheet->command_column = find_column(&sheet->csv, "command");
		sheet->columns = sheet->csv.cells.count;
		if (sheet->name_column != SIZE_MAX && sheet->command_column != SIZE_MAX)
			return sheet->columns > 2 || sheet->name_column > 0;
	}
	return false;
}

static const char *cell_at(const struct batch_sheet *sheet, size_t column)
{
	return column < sheet->csv.cells.count ? sheet->csv.cells.items[column] : "";
}

static bool is_passed_over(const struct batch_sheet *sheet, const struct sheet_row *row)
{
	return *cell_at(sheet, 0) == '#' || *row->name == '#' || (!*row->name && !*row->command) ||
	       (strcasecmp(row->name, "name") == 0 && strcasecmp(row->command, "command") == 0);
}

enum csv_result batch_sheet_next(struct batch_sheet *sheet, struct sheet_row *row,
				 struct error *err)
{
	enum csv_result result;

	while ((result = csv_next_row(&sheet->csv, err)) == CSV_ROW) {
		if (sheet->csv.cells.count == 1) {
			*row = (struct sheet_row){ .command = cell_at(sheet, 0) };
			return CSV_ROW;
		}
		*row = (struct sheet_row){ .name = cell_at(sheet, sheet->name_column),
					   .command = cell_at(sheet, sheet->command_column) };
		for (size_t i = sheet->columns; i < sheet->csv.cells.count; i++)
			row->has_stray_cells |= *cell_at(sheet, i) != '\0';
		if (!is_passed_over(sheet, row))
			break;
	}
	return result;
}
