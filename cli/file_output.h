/* For the commands whose result is a file for another program, and not for reading. */
#pragma once

#include "cli/command.h"

/* Refuses a terminal, and the options that shape a table. The command must have an `extension`. */
bool check_file_output(const struct invocation *invocation, struct error *err);
