#include "cli/commands/ask/family.h"

const struct command_family ask_family = {
	"Ask",
	(const struct command *const[]){
		&split_command,
		&owners_command,
		&callers_command,
		&top_command,
		&tree_command,
		&layers_command,
		NULL,
	},
};
