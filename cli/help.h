#pragma once

#include "cli/command.h"

void help_print_program(FILE *out);
void help_print_command(FILE *out, const struct command *command);
