#include "cli/commands/fleet/family.h"

const struct command_family fleet_family = {
	"Many machines",
	(const struct command *const[]){
		&pack_command,
		&outliers_command,
		NULL,
	},
};
