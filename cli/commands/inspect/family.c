#include "cli/commands/inspect/family.h"

const struct command_family inspect_family = {
	"Record and inspect",
	(const struct command *const[]){
		&record_command,
		&info_command,
		&binaries_command,
		&cache_command,
		NULL,
	},
};
