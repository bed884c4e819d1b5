#pragma once

#include "cli/command.h"

extern const struct command_family export_family;

extern const struct command fold_command;
extern const struct command samples_command;
