#pragma once

#include "cli/command.h"
#include "reports/export/fold.h"

extern const struct command_family export_family;

extern const struct command export_command;
extern const struct command flame_command;
extern const struct command fold_command;
extern const struct command samples_command;

/* --root-by, which `fold` and `flame` share. */
bool read_root_by(const struct args *args, enum fold_root *root, struct error *err);
