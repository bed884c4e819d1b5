#include "cli/commands/export/family.h"

const struct command_family export_family = {
	"Hand on",
	(const struct command *const[]){
		&fold_command,
		&samples_command,
		NULL,
	},
};
