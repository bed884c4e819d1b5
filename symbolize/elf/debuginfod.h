/* Downloads by build id from the servers in DEBUGINFOD_URLS. */
#pragma once

#include "symbolize/elf/search.h"

/* The servers, and whether they have stopped answering. Safe from any thread. */
struct symbol_servers;

/* One for all leases of a store, so that a run waits for a silent server once. NULL without any. */
struct symbol_servers *symbol_servers_get(struct binary_lease *lease);

/* Asks for the kinds of file that the search still lacks. `servers` may be NULL. */
void debuginfod_search(struct symbol_servers *servers, struct file_search *search);

/*
 * Asks the servers for a source file of the build. *path, which the caller frees, stays NULL if
 * there are none or none has it. False if they could not be asked.
 */
bool debuginfod_fetch_source(const char *build_id, const char *source, char **path,
			     struct error *err);
