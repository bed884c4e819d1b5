/* A recorded command's arguments may hold a password, so what is published goes without them. */
#pragma once

#include "base/arena.h"

/* Cuts a recorder's command line after its own options and the program's name. */
const char *command_without_arguments(const char *line, struct arena *arena);
