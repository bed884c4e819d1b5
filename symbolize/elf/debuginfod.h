/* Downloads by build id from the servers in DEBUGINFOD_URLS. */
#pragma once

#include "symbolize/elf/search.h"

/* Asks for the kinds of file that the search still lacks. Does nothing without that variable. */
void debuginfod_search(struct file_search *search);
