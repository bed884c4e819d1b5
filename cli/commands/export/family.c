#include "cli/commands/export/family.h"

const struct command_family export_family = {
	"Hand on",
	(const struct command *const[]){
		&flame_command,
		&export_command,
		&fold_command,
		&samples_command,
		NULL,
	},
};

bool read_root_by(const struct args *args, enum fold_root *root, struct error *err)
{
	static const char *const roots[] = { "thread", "process", "tid", "none", NULL };
	int choice = ROOT_THREAD;
	bool ok = args_choice(args, "root-by", roots, &choice, err);

	*root = (enum fold_root)choice;
	return ok;
}
