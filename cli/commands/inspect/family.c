#include "cli/commands/inspect/family.h"

const struct command_family inspect_family = {
	"Record and inspect",
	(const struct command *const[]){
		&info_command,
		NULL,
	},
};
