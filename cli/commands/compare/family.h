#pragma once

#include "cli/command.h"

extern const struct command_family compare_family;

extern const struct command diff_command;
extern const struct command gate_command;
