#include "cli/commands/spans/family.h"

const struct command_family spans_family = {
	"Frames and requests",
	(const struct command *const[]){ &spans_command, NULL },
};
