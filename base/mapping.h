/*
 * Reading a mapped file raises SIGBUS where the file has shrunk or its disk has failed. A handler
 * belongs to the whole process, so only the program can install one, and it says so here.
 */
#pragma once

#include <stdbool.h>

/* Until this is called, binaries and recordings with stack copies are read whole. */
void mapping_allow(void);
bool mapping_is_allowed(void);

/* For the handler: puts zeros in place of the lost page, so that the reader gets to its checks. */
bool mapping_replace_lost_page(void *address);
/* Whether that has happened, and no file has been found changed since. */
bool mapping_has_lost_pages(void);
/* For whoever has found the file that changed, and discards what was read from it. */
void mapping_forget_lost_pages(void);
