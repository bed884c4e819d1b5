#include "symbolize/frame_table.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "base/interner.h"
#include "base/lock.h"
#include "base/map.h"
#include "base/str.h"
#include "symbolize/names/names.h"
#include "symbolize/source_files.h"

enum { CHUNK_FRAMES = 1 << 10, CHUNKS_LIMIT = FRAMES_LIMIT / CHUNK_FRAMES };

struct frame_table {
	const struct naming *naming;
	_Atomic uint32_t count;
	atomic_bool has_inlined;
	atomic_bool has_overflowed;

	pthread_mutex_t lock; /* held while adding */
	struct interner texts;
	struct map frame_by_hash;   /* of a key, to the id + 1; equal hashes take the next number */
	struct map frame_by_symbol; /* from a raw name to the id + 1 of a frame that has it */
	struct map frame_by_aliases; /* likewise */
	struct arena alias_lists;
	struct map name_ids;
	struct map binary_ids;
	struct map function_ids;
	struct map path_by_build; /* from an interned text to the id of another, plus one */
	struct frame *chunks[CHUNKS_LIMIT];
};

struct frame_names {
	char *full;
	char *qualified;
	char *shown;
};

bool naming_equal(const struct naming *a, const struct naming *b)
{
	if (a->style != b->style || a->keeps_inlined != b->keeps_inlined ||
	    a->keeps_lines != b->keeps_lines || a->finds_own_lines != b->finds_own_lines ||
	    a->unresolved != b->unresolved || a->renames.count != b->renames.count)
		return false;
	for (size_t i = 0; i < a->renames.count; i++)
		if (!str_equal(a->renames.items[i].from, b->renames.items[i].from) ||
		    !str_equal(a->renames.items[i].to, b->renames.items[i].to))
			return false;
	return true;
}

struct frame_table *frame_table_create(const struct naming *naming)
{
	struct frame_table *table = mem_zeroed(1, sizeof(*table));

	table->naming = naming;
	pthread_mutex_init(&table->lock, NULL);
	return table;
}

void frame_table_destroy(struct frame_table *table)
{
	if (!table)
		return;
	for (size_t i = 0; i * CHUNK_FRAMES < table->count; i++)
		free(table->chunks[i]);
	interner_deinit(&table->texts);
	map_deinit(&table->frame_by_hash);
	map_deinit(&table->frame_by_symbol);
	map_deinit(&table->frame_by_aliases);
	arena_deinit(&table->alias_lists);
	map_deinit(&table->name_ids);
	map_deinit(&table->binary_ids);
	map_deinit(&table->function_ids);
	map_deinit(&table->path_by_build);
	free(table);
}

const struct naming *frame_table_naming(const struct frame_table *table)
{
	return table->naming;
}

static char *apply_renames(const struct naming *naming, const char *name)
{
	char *renamed = mem_strdup(name);

	array_for_each (rename, &naming->renames) {
		struct buffer result = { 0 };
		const char *rest = renamed;

		for (const char *at; (at = strstr(rest, rename->from));
		     rest = at + strlen(rename->from)) {
			buffer_append(&result, rest, (size_t)(at - rest));
			buffer_puts(&result, rename->to);
		}
		buffer_puts(&result, rest);
		free(renamed);
		renamed = buffer_release(&result);
	}
	return renamed;
}

char *frame_name_of_nameless(const char *binary, uint64_t address)
{
	if (!binary || !*path_basename(binary))
		return mem_strdup("[unknown]");
	if (!address)
		return binary[0] == '[' ? mem_strdup(binary) :
					  mem_printf("[%s]", path_basename(binary));

	const char *name = binary[0] == '[' ? binary + 1 : path_basename(binary);
	size_t length = binary[0] == '[' ? strcspn(name, "]") : strlen(name);
	return mem_printf("[%.*s+0x%" PRIx64 "]", (int)length, name, address);
}

static bool is_symbol(const struct frame_key *key)
{
	return key->raw && !(key->flags & (FRAME_MARK | FRAME_LABEL));
}

static struct frame_names make_names(const struct naming *naming, const struct frame_key *key)
{
	struct frame_names names;

	if (!is_symbol(key)) {
		names.full = key->raw ?
				     mem_strdup(key->raw) :
				     frame_name_of_nameless(key->binary, frame_nameless_place(key));
		names.qualified = mem_strdup(names.full);
		names.shown = key->raw ? mem_strdup(key->raw) : apply_renames(naming, names.full);
		return names;
	}
	names.full = name_demangle(key->raw);
	names.qualified = name_qualify(names.full);
	names.shown = apply_renames(naming, naming->style == NAMES_RAW	 ? key->raw :
					    naming->style == NAMES_SHORT ? names.qualified :
									   names.full);
	return names;
}

/* Called with the lock held. Demangling is slow, so the lock is released meanwhile. */
static void name_frame(struct frame_table *table, struct frame *frame)
{
	uint64_t known_plus_one = is_symbol(&frame->key) ? map_get(&table->frame_by_symbol,
								   (uintptr_t)frame->key.raw) :
							   0;
	if (known_plus_one) {
		const struct frame *other = frame_table_get(table, (uint32_t)known_plus_one - 1);
		frame->full = other->full;
		frame->qualified = other->qualified;
		frame->shown = other->shown;
		return;
	}

	pthread_mutex_unlock(&table->lock);
	struct frame_names names = make_names(table->naming, &frame->key);
	pthread_mutex_lock(&table->lock);
	frame->full = interner_keep(&table->texts, names.full);
	frame->qualified = interner_keep(&table->texts, names.qualified);
	frame->shown = interner_keep(&table->texts, names.shown);
	free(names.full);
	free(names.qualified);
	free(names.shown);
}

/* Called with the lock held. Few functions have aliases, so it is kept meanwhile. */
static void name_aliases(struct frame_table *table, struct frame *frame)
{
	uint64_t known_plus_one = map_get(&table->frame_by_aliases, (uintptr_t)frame->key.aliases);
	if (known_plus_one) {
		const struct frame *other = frame_table_get(table, (uint32_t)known_plus_one - 1);
		frame->aliases = other->aliases;
		frame->alias_count = other->alias_count;
		return;
	}

	AUTO_FREE char *text = mem_strdup(frame->key.aliases);
	ARRAY(struct frame_alias) aliases = { 0 };
	for (char *rest = text, *raw; (raw = strsep(&rest, "\n"));) {
		AUTO_FREE char *full = name_demangle(raw);
		AUTO_FREE char *qualified = name_qualify(full);

		array_push(&aliases,
			   (struct frame_alias){ .raw = interner_keep(&table->texts, raw),
						 .full = interner_keep(&table->texts, full),
						 .qualified =
							 interner_keep(&table->texts, qualified) });
	}
	frame->aliases = arena_copy(&table->alias_lists, aliases.items,
				    aliases.count * sizeof(*aliases.items));
	frame->alias_count = aliases.count;
	array_free(&aliases);
}

static uint32_t dense_id(struct map *ids, uint64_t key)
{
	uint64_t *id_plus_one = map_at(ids, key);

	if (!*id_plus_one)
		*id_plus_one = ids->count;
	return (uint32_t)*id_plus_one - 1;
}

static void append(struct frame_table *table, struct frame frame)
{
	uint32_t id = table->count;

	if (id % CHUNK_FRAMES == 0)
		table->chunks[id / CHUNK_FRAMES] = mem_alloc(CHUNK_FRAMES * sizeof(frame));
	if (is_symbol(&frame.key))
		*map_at(&table->frame_by_symbol, (uintptr_t)frame.key.raw) = id + 1;
	if (frame.key.aliases) {
		name_aliases(table, &frame);
		*map_at(&table->frame_by_aliases, (uintptr_t)frame.key.aliases) = id + 1;
	}
	if (frame.key.flags & FRAME_INLINED)
		table->has_inlined = true;
	frame.name_id = dense_id(&table->name_ids, (uintptr_t)frame.shown);
	frame.binary_id = dense_id(&table->binary_ids, (uintptr_t)frame.key.binary);
	frame.function_id =
		dense_id(&table->function_ids, map_pair(frame.name_id, frame.binary_id));
	table->chunks[id / CHUNK_FRAMES][id % CHUNK_FRAMES] = frame;
	table->count = id + 1;
}

/* Both are interned. */
static const char *path_of_build(struct frame_table *table, const char *build, const char *path)
{
	uint64_t *first_plus_one = map_at(&table->path_by_build, (uintptr_t)build);

	if (!*first_plus_one)
		*first_plus_one = (uint64_t)interner_find_string(&table->texts, path) + 1;
	return interner_string(&table->texts, (uint32_t)(*first_plus_one - 1));
}

const char *frame_table_path_of_build(struct frame_table *table, const char *build,
				      const char *path)
{
	LOCK_UNTIL_RETURN(&table->lock);

	return path_of_build(table, interner_keep(&table->texts, build),
			     interner_keep(&table->texts, path));
}

static void use_path_of_build(struct frame_table *table, struct frame_key *key)
{
	const char *recorded = frame_recorded_path(key);

	if (key->binary && key->build_id)
		key->binary = path_of_build(table, key->build_id, key->binary);
	key->other_path = recorded == key->binary || !key->binary ? NULL : recorded;
}

/* The frame with this interned key, or FRAME_NONE and the hash under which to put it. */
static uint32_t find_frame(const struct frame_table *table, const struct frame_key *key,
			   uint64_t *hash)
{
	*hash = hash_bytes(key, sizeof(*key));
	for (uint64_t plus_one; (plus_one = map_get(&table->frame_by_hash, *hash)); ++*hash)
		if (memcmp(&frame_table_get(table, (uint32_t)plus_one - 1)->key, key,
			   sizeof(*key)) == 0)
			return (uint32_t)plus_one - 1;
	return FRAME_NONE;
}

uint32_t frame_table_add(struct frame_table *table, struct frame_key key)
{

	if (key.flags & FRAME_INLINED && key.file && source_is_standard_library(key.file))
		key.flags |= FRAME_STANDARD_LIBRARY;

	LOCK_UNTIL_RETURN(&table->lock);
	bool keeps_lines = table->naming->keeps_lines || table->naming->finds_own_lines;
	enum nameless_detail detail = key.raw ? NAMELESS_BY_BINARY : table->naming->unresolved;
	struct frame frame = { .key = {
				       .raw = interner_keep(&table->texts, key.raw),
				       .binary = interner_keep(&table->texts, key.binary),
				       .build_id = interner_keep(&table->texts, key.build_id),
				       .file = interner_keep(&table->texts,
							     keeps_lines ? key.file : NULL),
				       .line = keeps_lines ? key.line : 0,
				       .flags = key.flags,
				       .aliases = interner_keep(&table->texts, key.aliases),
				       .other_path = interner_keep(&table->texts, key.other_path),
				       .nameless_start = detail >= NAMELESS_BY_FUNCTION ?
								 key.nameless_start :
								 0,
				       .nameless_address = detail == NAMELESS_BY_ADDRESS ?
								   key.nameless_address :
								   0,
			       } };
	use_path_of_build(table, &frame.key);

	uint64_t hash;
	uint32_t id = find_frame(table, &frame.key, &hash);
	if (id != FRAME_NONE)
		return id;
	if (!table->has_overflowed)
		name_frame(table, &frame);
	/* Another thread may have added it meanwhile. */
	id = find_frame(table, &frame.key, &hash);
	if (id != FRAME_NONE)
		return id;
	if (table->count == FRAMES_LIMIT) {
		table->has_overflowed = true;
		return 0;
	}
	*map_at(&table->frame_by_hash, hash) = table->count + 1;
	append(table, frame);
	return table->count - 1;
}

uint32_t frame_table_mark(struct frame_table *table, const char *text)
{
	return frame_table_add(table, (struct frame_key){ .raw = text, .flags = FRAME_MARK });
}

uint32_t frame_table_label(struct frame_table *table, const char *text)
{
	return frame_table_add(table, (struct frame_key){ .raw = text, .flags = FRAME_LABEL });
}

const struct frame *frame_table_get(const struct frame_table *table, uint32_t id)
{
	return &table->chunks[id / CHUNK_FRAMES][id % CHUNK_FRAMES];
}

uint32_t frame_table_count(const struct frame_table *table)
{
	return table->count;
}

bool frame_table_has_inlined(const struct frame_table *table)
{
	return table->has_inlined;
}

bool frame_table_check(const struct frame_table *table, struct error *err)
{
	return !table->has_overflowed ||
	       error_set(err, ERROR_UNSUPPORTED, "it has more than %d distinct frames",
			 FRAMES_LIMIT);
}
