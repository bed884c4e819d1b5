#include "symbolize/binary_store.h"

#include "base/buffer.h"
#include "base/interner.h"
#include "base/lock.h"
#include "base/mapping.h"
#include "base/shortage.h"
#include "symbolize/elf/elf_file.h"

struct store_entry {
	const struct item_type *type;
	uint64_t shortages; /* shortage_count when it was created */
	/* Guarded by the store's lock. */
	size_t users;
	uint64_t last_used; /* the store's ended_leases, when its last user left */
	bool is_listed;	    /* in the store's `entries`; otherwise its last user destroys it */

	pthread_mutex_t loading; /* guards the rest */
	void *item;
	struct elf_file *files[ITEM_KEY_FILES];
};

typedef ARRAY(struct store_entry *) entry_list;

struct binary_store {
	pthread_mutex_t lock;
	struct interner keys;
	entry_list entries; /* by the id of the key */
	uint64_t ended_leases;
};

struct binary_lease {
	struct binary_store *store;
	bool owns_store;
	entry_list entries; /* guarded by the store's lock */
};

static void entry_destroy(struct store_entry *entry)
{
	if (entry->item)
		entry->type->destroy(entry->item);
	for (size_t i = 0; i < ITEM_KEY_FILES; i++)
		elf_file_close(entry->files[i]);
	pthread_mutex_destroy(&entry->loading);
	free(entry);
}

struct binary_store *binary_store_create(void)
{
	struct binary_store *store = mem_zeroed(1, sizeof(*store));

	pthread_mutex_init(&store->lock, NULL);
	return store;
}

void binary_store_destroy(struct binary_store *store)
{
	if (!store)
		return;
	array_for_each (entry, &store->entries)
		entry_destroy(*entry);
	array_free(&store->entries);
	interner_deinit(&store->keys);
	pthread_mutex_destroy(&store->lock);
	free(store);
}

struct binary_lease *binary_lease_begin(struct binary_store *store)
{
	struct binary_lease lease = { .store = store ? store : binary_store_create(),
				      .owns_store = !store };

	return mem_copy(&lease, sizeof(lease));
}

/* An interner cannot forget, so the keys that stay move to a new one. */
static void evict_unused(struct binary_store *store)
{
	struct interner kept = { 0 };

	for (size_t id = 0; id < store->entries.count; id++) {
		struct store_entry *entry = store->entries.items[id];
		const struct interned *key = &store->keys.entries.items[id];

		if (entry->users ||
		    store->ended_leases - entry->last_used < BINARY_STORE_RECENT_LEASES)
			store->entries.items[interner_add(&kept, key->bytes, key->size)] = entry;
		else
			entry_destroy(entry);
	}
	store->entries.count = interner_count(&kept);
	interner_deinit(&store->keys);
	store->keys = kept;
}

static void release_entries(struct binary_lease *lease)
{
	struct binary_store *store = lease->store;
	LOCK_UNTIL_RETURN(&store->lock);

	store->ended_leases++;
	array_for_each (entry, &lease->entries) {
		(*entry)->last_used = store->ended_leases;
		if (!--(*entry)->users && !(*entry)->is_listed)
			entry_destroy(*entry);
	}
	evict_unused(store);
}

void binary_lease_end(struct binary_lease *lease)
{
	release_entries(lease);
	if (lease->owns_store)
		binary_store_destroy(lease->store);
	array_free(&lease->entries);
	free(lease);
}

static void encode_key(struct buffer *bytes, const struct item_type *type,
		       const struct item_key *key)
{
	buffer_append(bytes, &(uintptr_t){ (uintptr_t)type }, sizeof(uintptr_t));
	for (size_t i = 0; i < ITEM_KEY_FILES; i++) {
		uint64_t fingerprint = key->files[i] ? elf_file_fingerprint(key->files[i]) : 0;
		buffer_append(bytes, &fingerprint, sizeof(fingerprint));
	}
	buffer_puts(bytes, key->text ? key->text : "");
}

/* Replaces the entry if it is `stale`, which this lease must hold. */
static struct store_entry *acquire_entry(struct binary_lease *lease, const struct item_type *type,
					 const struct buffer *key, struct store_entry *stale)
{
	struct binary_store *store = lease->store;
	LOCK_UNTIL_RETURN(&store->lock);
	uint32_t id = interner_add(&store->keys, key->data, key->size);

	array_extend(&store->entries, (size_t)id + 1);
	struct store_entry *entry = store->entries.items[id];
	if (!entry || entry == stale) {
		if (entry)
			entry->is_listed = false;
		entry = store->entries.items[id] = mem_zeroed(1, sizeof(*entry));
		entry->type = type;
		entry->shortages = shortage_count();
		entry->is_listed = true;
		pthread_mutex_init(&entry->loading, NULL);
	}
	entry->users++;
	array_push(&lease->entries, entry);
	return entry;
}

/* A file that is written in place changes under its mapping, and so under the item. */
static const struct elf_file *overwritten_file(struct store_entry *entry)
{
	LOCK_UNTIL_RETURN(&entry->loading);

	for (size_t i = 0; i < ITEM_KEY_FILES; i++)
		if (entry->files[i] && elf_file_was_overwritten(entry->files[i]))
			return entry->files[i];
	return NULL;
}

bool binary_lease_check(struct binary_lease *lease, struct error *err)
{
	array_for_each (entry, &lease->entries) {
		const struct elf_file *file = overwritten_file(*entry);

		if (file) {
			mapping_forget_lost_pages();
			return error_set(err, ERROR_IO,
					 "%s was overwritten while it was being read",
					 elf_file_path(file));
		}
	}
	return true;
}

/* After a lack of memory or descriptors, the item may be incomplete. */
static bool is_stale(struct store_entry *entry)
{
	if (overwritten_file(entry))
		return true;

	LOCK_UNTIL_RETURN(&entry->loading);
	return entry->shortages != shortage_count();
}

void *binary_lease_get(struct binary_lease *lease, const struct item_type *type,
		       const struct item_key *key, const void *context, struct error *err)
{
	AUTO_BUFFER struct buffer bytes = { 0 };

	encode_key(&bytes, type, key);
	struct store_entry *entry = acquire_entry(lease, type, &bytes, NULL);
	if (is_stale(entry))
		entry = acquire_entry(lease, type, &bytes, entry);

	LOCK_UNTIL_RETURN(&entry->loading);
	if (entry->item)
		return entry->item;
	entry->item = type->load(context, err);
	for (size_t i = 0; entry->item && i < ITEM_KEY_FILES; i++)
		entry->files[i] = key->files[i] ? elf_file_retain(key->files[i]) : NULL;
	return entry->item;
}
