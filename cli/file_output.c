#include "cli/file_output.h"

#include <unistd.h>

#include "cli/output.h"

bool check_file_output(const struct invocation *invocation, struct error *err)
{
	const char *command = invocation->command->name;
	const char *path = invocation->settings.output_path;

	if (args_flag(&invocation->args, "format") || args_flag(&invocation->args, "top"))
		return error_set(err, ERROR_USAGE,
				 "%s writes no table, so it takes neither --format nor --top",
				 command);
	if (output_is_standard(path) && isatty(STDOUT_FILENO))
		return error_set(err, ERROR_USAGE, "%s does not write to a terminal; add -o %s%s",
				 command, command,
				 invocation->command->extension(&invocation->args));
	return true;
}
