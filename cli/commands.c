#include "cli/commands.h"

#include "base/str.h"
#include "base/text/suggest.h"

#define TABLE_ROW(name, heading) { &name##_command, heading },
const struct command_row command_table[] = { COMMANDS(TABLE_ROW){ 0 } };

const char *command_row_new_heading(const struct command_row *row)
{
	return row == command_table || !str_equal(row->heading, row[-1].heading) ? row->heading :
										   NULL;
}

const struct command *command_find(const char *name, struct error *err)
{
	const char *names[COUNT_OF(command_table)];
	size_t count = 0;

	for (const struct command_row *row = command_table; row->command; row++) {
		if (str_equal(row->command->name, name))
			return row->command;
		names[count++] = row->command->name;
	}

	AUTO_FREE char *suggestion = suggest(name, names, count);
	error_format(err, ERROR_USAGE, "unknown command '%s'%s", name,
		     *suggestion ? suggestion : "; see perfsift --help");
	return NULL;
}
