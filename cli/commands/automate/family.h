#pragma once

#include "cli/command.h"

extern const struct command_family automate_family;

extern const struct command callee_split_command;
extern const struct command batch_command;
