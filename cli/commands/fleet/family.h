#pragma once

#include "cli/command.h"

extern const struct command_family fleet_family;

extern const struct command pack_command;
extern const struct command outliers_command;
