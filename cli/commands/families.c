/* The commands, in the order of --help. Each folder here is a family of them. */
#include "cli/commands/ask/family.h"
#include "cli/commands/automate/family.h"
#include "cli/commands/compare/family.h"
#include "cli/commands/export/family.h"
#include "cli/commands/fleet/family.h"
#include "cli/commands/inspect/family.h"
#include "cli/commands/spans/family.h"

const struct command_family *const command_families[] = {
	&ask_family,	 &spans_family, &inspect_family,  &export_family,
	&compare_family, &fleet_family, &automate_family, NULL,
};
