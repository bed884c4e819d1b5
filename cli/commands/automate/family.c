#include "cli/commands/automate/family.h"

const struct command_family automate_family = {
	"Automate",
	(const struct command *const[]){
		&batch_command,
		&callee_split_command,
		NULL,
	},
};
