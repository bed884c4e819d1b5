#pragma once

#include "cli/command.h"

extern const struct command_family spans_family;

extern const struct command spans_command;
