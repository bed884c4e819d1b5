/* Downloads by build id from the servers in DEBUGINFOD_URLS. */
#pragma once

#include "symbolize/elf/search.h"

/* The servers, and whether they have stopped answering. Safe from any thread. */
struct symbol_servers;

/* One for all leases of a store, so that a run waits for a silent server once. NULL without any. */
struct symbol_servers *symbol_servers_get(struct binary_lease *lease);

/* Asks for the kinds of file that the search still lacks. `servers` may be NULL. */
void debuginfod_search(struct symbol_servers *servers, struct file_search *search);
