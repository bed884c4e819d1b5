/* Puts warnings into words. */
#pragma once

#include "base/error.h"
#include "reports/wording_table.h"

/* "context: fact; remedy". The caller frees it. */
char *warning_message(const struct warning *warning);

/* The parts alone, kept in the arena. The remedy is empty for a kind that has none. */
const char *warning_fact(const struct warning *warning, struct arena *arena);
const char *warning_remedy(const struct warning *warning, struct arena *arena);

/* Sets the error with which a strict run refuses damaged input, and returns false. */
bool warning_refuse(const struct warning *damage, struct error *err);
