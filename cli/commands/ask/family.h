#pragma once

#include "cli/command.h"

extern const struct command_family ask_family;

extern const struct command split_command;
extern const struct command owners_command;
extern const struct command callers_command;
extern const struct command top_command;
extern const struct command tree_command;
extern const struct command layers_command;
