#pragma once

#include "cli/command.h"

extern const struct command_family inspect_family;

extern const struct command info_command;
