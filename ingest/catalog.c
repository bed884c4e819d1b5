#include "ingest/catalog.h"

#include <string.h>

#include "base/lock.h"

void catalog_init(struct catalog *catalog)
{
	*catalog = (struct catalog){ .lock = PTHREAD_MUTEX_INITIALIZER };
}

void catalog_deinit(struct catalog *catalog)
{
	array_for_each (file, &catalog->embedded_files) {
		array_free(&(*file)->symbols);
		array_free(&(*file)->dex_offsets);
	}
	array_free(&catalog->embedded_files);
	array_free(&catalog->binaries);
	array_free(&catalog->notes);
	interner_deinit(&catalog->binary_keys);
	interner_deinit(&catalog->texts);
	arena_deinit(&catalog->arena);
}

const char *catalog_text(struct catalog *catalog, const void *text, size_t size)
{
	LOCK_UNTIL_RETURN(&catalog->lock);
	return interner_string(&catalog->texts,
			       interner_add(&catalog->texts, text, strnlen(text, size)));
}

static struct path_notes *notes_of(struct catalog *catalog, const char *path)
{
	uint32_t id = interner_add_string(&catalog->texts, path);
	array_extend(&catalog->notes, id + 1);
	return &catalog->notes.items[id];
}

const struct recorded_binary *catalog_binary(struct catalog *catalog, struct recorded_binary wanted)
{
	LOCK_UNTIL_RETURN(&catalog->lock);

	/* The inode separates two files of one path, unless a build id does. */
	bool has_id = wanted.build_id.size || notes_of(catalog, wanted.path)->build_id.size;
	uint64_t key[7] = { (uint64_t)(wanted.kind * 2 + wanted.is_32_bit_vdso) << 32 |
				    (uint32_t)wanted.pid,
			    (uintptr_t)wanted.path, (uintptr_t)wanted.symbol,
			    has_id ? 0 : wanted.inode };
	memcpy(&key[4], wanted.build_id.bytes, sizeof(wanted.build_id.bytes));

	wanted.index = interner_add(&catalog->binary_keys, key, sizeof(key));
	if (wanted.index == catalog->binaries.count)
		array_push(&catalog->binaries,
			   arena_copy(&catalog->arena, &wanted, sizeof(wanted)));
	return catalog->binaries.items[wanted.index];
}

void catalog_note_build_id(struct catalog *catalog, const char *path, struct build_id id)
{
	LOCK_UNTIL_RETURN(&catalog->lock);
	struct path_notes *notes = notes_of(catalog, path);

	if (!notes->build_id.size)
		notes->build_id = id;
}

void catalog_note_embedded(struct catalog *catalog, const struct embedded_file *file)
{
	LOCK_UNTIL_RETURN(&catalog->lock);
	struct embedded_file *kept = arena_copy(&catalog->arena, file, sizeof(*file));

	array_push(&catalog->embedded_files, kept);
	notes_of(catalog, file->kind == EMBEDDED_KERNEL ? KERNEL_PATH : file->path)->embedded =
		kept;
}

struct path_notes catalog_notes(struct catalog *catalog, const char *path)
{
	LOCK_UNTIL_RETURN(&catalog->lock);
	return *notes_of(catalog, path);
}

const struct recorded_binary *catalog_binary_at(struct catalog *catalog, size_t index)
{
	LOCK_UNTIL_RETURN(&catalog->lock);
	return index < catalog->binaries.count ? catalog->binaries.items[index] : NULL;
}

struct build_id catalog_build_id(struct catalog *catalog, const struct recorded_binary *binary)
{
	struct build_id id = binary->build_id;

	/* perf lists the 32-bit vDSO under a name that no map has. */
	if (!id.size && binary->is_32_bit_vdso)
		id = catalog_notes(catalog, "[vdso32]").build_id;
	return id.size ? id : catalog_notes(catalog, binary->path).build_id;
}
