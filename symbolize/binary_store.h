/* The binaries that have been loaded, shared by all recordings that use them. Safe from any thread.
 */
#pragma once

struct binary_store;

struct binary_store *binary_store_create(void);
/* Only after every symbolizer that uses it. */
void binary_store_destroy(struct binary_store *store);
