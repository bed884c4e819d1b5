/* A batch file that a spreadsheet saved, whose columns are found by their names. */
#pragma once

#include "base/text/csv.h"

struct batch_sheet {
	struct csv csv;
	size_t name_column;
	size_t command_column;
	size_t columns;
};

/*
 * Whether the line is a header with further columns, or with `command` first. The rows under a
 * plain "name,command" are read as any other lines are. Deinit the sheet's csv in either case.
 */
bool batch_sheet_begin(struct batch_sheet *sheet, struct text_file *text, const char *line);

struct sheet_row {
	const char *name; /* NULL if the line is not divided into cells, and is all in `command` */
	const char *command;
	bool has_stray_cells;
};

/* Passes over comments, and rows with neither a name nor a command. */
enum csv_result batch_sheet_next(struct batch_sheet *sheet, struct sheet_row *row,
				 struct error *err);
