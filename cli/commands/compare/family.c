#include "cli/commands/compare/family.h"

const struct command_family compare_family = {
	"Compare",
	(const struct command *const[]){
		&diff_command,
		&gate_command,
		NULL,
	},
};
