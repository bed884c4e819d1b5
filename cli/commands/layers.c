#include "reports/layers.h"
#include "cli/command.h"

const struct command layers_command = {
	.name = "layers",
	.usage = "--rules FILE [RECORDING...] [options]",
	.summary = "Cost by named parts of the system",
	.details = "A sample goes to the layer of its first matching frame from the leaf, or to "
		   "<other>, whose\n"
		   "heaviest functions are listed. The rule file has a section for each layer:\n"
		   "\n"
		   "  [Driver]\n"
		   "  match = bin:adreno\n"
		   "  match = bin:mali",
	.examples = "perfsift layers --rules android-graphics.ini --tail 8s --per 480\n"
		    "perfsift layers --rules linux-server.ini --any-frame",
	.options =
		(const struct option[]){
			{ "rules", "FILE", "the layers and their patterns", .is_input = true },
			{ "any-frame", NULL,
			  "take the first rule, in file order, that matches any frame" },
			{ 0 },
		},
	.groups = { REPORT_OPTIONS },
	.create = layers_create,
};
