/* A snapshot that grows by a run at a time. */
#pragma once

#include "reports/report.h"

struct kept_runs;

/* It keeps all of each recording, whatever the request selects. Borrows `out` and what the rest
 * hold. */
struct kept_runs *kept_runs_create(const struct request *request, struct symbol_options symbols,
				   FILE *out);
/* Accepts NULL. */
void kept_runs_destroy(struct kept_runs *kept);

/* The run gets the name `title`. */
bool kept_runs_add(struct kept_runs *kept, const char *path, const char *title, struct error *err);
bool kept_runs_finish(struct kept_runs *kept, struct error *err);
