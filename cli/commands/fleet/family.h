#pragma once

#include "cli/command.h"

extern const struct command_family fleet_family;
