/* Reads range_options, which every report takes. */
#pragma once

#include "query/settings.h"

/* Fills settings->ranges. */
bool range_options_read(struct settings *settings, const struct args *args, struct error *err);
