/*
 * What has been loaded from binaries, shared by all recordings that use them. Safe from any thread.
 *
 * Each recording searches for its own files, with its own options. Only then does it ask the store
 * for what is read from those files, so sharing never changes what a recording finds.
 */
#pragma once

#include "base/error.h"

struct binary_store;
struct elf_file;

struct binary_store *binary_store_create(void);
/* Only after every lease has ended. */
void binary_store_destroy(struct binary_store *store);

/* An item is evicted when this many leases have ended since the last one that used it. */
enum { BINARY_STORE_RECENT_LEASES = 4 };

/* One recording's use of the store. The items that it gets stay until it ends. */
struct binary_lease;

/* With a NULL store, it shares with no other lease. */
struct binary_lease *binary_lease_begin(struct binary_store *store);
void binary_lease_end(struct binary_lease *lease);
/* Fails if the file of an item that it got has been written to since. No thread may be using it. */
bool binary_lease_check(struct binary_lease *lease, struct error *err);

/* A kind of item, such as a symbol table. Its address tells it from other kinds. */
struct item_type {
	void *(*load)(const void *context, struct error *err);
	void (*destroy)(void *item);
};

enum { ITEM_KEY_FILES = 2 };

/* All that an item depends on. Any part may be NULL. */
struct item_key {
	/* Copies of a file are equal. The item may point into them: the store keeps them open. */
	const struct elf_file *files[ITEM_KEY_FILES];
	const char *text;
};

/*
 * The stored item, or else a newly loaded one; other threads that want it wait meanwhile. A failure
 * gives NULL and is not stored, since its message names one recording's paths.
 */
void *binary_lease_get(struct binary_lease *lease, const struct item_type *type,
		       const struct item_key *key, const void *context, struct error *err);
