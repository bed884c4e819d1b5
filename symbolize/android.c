#include "symbolize/android.h"

#include "base/str.h"
#include "symbolize/names/names.h"

struct dex_method {
	struct image *dex;
	const struct symbol *symbol;
};

/* Every method of every dex file, by name. */
struct java_methods {
	struct interner names;
	ARRAY(struct dex_method) list; /* by the name's id */
};

static void add_methods(struct java_methods *methods, struct image *dex, const struct symtab *table)
{
	size_t count = 0;
	const struct symbol *symbols = table ? symtab_symbols(table, &count) : NULL;

	for (size_t i = 0; i < count; i++)
		if (interner_add_string(&methods->names, symbols[i].name) == methods->list.count)
			array_push(&methods->list,
				   (struct dex_method){ .dex = dex, .symbol = &symbols[i] });
}

static const struct java_methods *java_methods(struct symbolizer *symbolizer)
{
	struct catalog *catalog = &symbolizer->header->catalog;

	if (!once_begin(&symbolizer->java_once))
		return symbolizer->java_methods;

	symbolizer->java_methods = mem_zeroed(1, sizeof(struct java_methods));
	array_for_each (file, &catalog->embedded_files) {
		if ((*file)->kind != EMBEDDED_DEX)
			continue;
		struct image *dex = symbolizer_image(
			symbolizer,
			catalog_binary(catalog, (struct recorded_binary){ .path = (*file)->path }));
		add_methods(symbolizer->java_methods, dex, image_embedded_symbols(dex));
		add_methods(symbolizer->java_methods, dex, image_symbols(dex));
	}
	once_end(&symbolizer->java_once);
	return symbolizer->java_methods;
}

void java_methods_destroy(struct java_methods *methods)
{
	if (!methods)
		return;
	interner_deinit(&methods->names);
	array_free(&methods->list);
	free(methods);
}

const struct symbol *android_move_to_dex(struct location *location)
{
	const struct java_methods *methods = java_methods(location->image->symbolizer);
	AUTO_FREE char *method = name_qualify(location->symbol);
	uint32_t id = interner_find_string(&methods->names, method);

	if (id == INTERNER_ABSENT)
		return NULL;
	location->image = methods->list.items[id].dex;
	location->symbol = interner_string(&methods->names, id);
	return methods->list.items[id].symbol;
}

void android_refine(struct location *location)
{
	if (!(location->frame_flags & FRAME_JAVA)) {
		if (str_ends_with(location->symbol, "jni_trampoline"))
			location->frame_flags |= FRAME_ART | FRAME_JNI_TRAMPOLINE;
	} else if (location->frame_flags & FRAME_JIT) {
		android_move_to_dex(location);
	}
}

/* NULL unless the location is in Java code, compiled or not. The caller frees it. */
static char *java_method_at(const struct location *location)
{
	const char *path = location->image->binary->path;

	if (!(location->frame_flags & FRAME_JAVA) && !str_ends_with(path, ".odex") &&
	    !str_ends_with(path, ".oat") && !str_ends_with(path, ".dex"))
		return NULL;
	return name_qualify(location->symbol);
}

void android_restore_name(const struct location *location, struct buffer *name)
{
	AUTO_FREE char *method = java_method_at(location);
	AUTO_FREE char *original =
		method ? proguard_restore(location->image->symbolizer->options->proguard, method) :
			 NULL;

	if (original)
		buffer_puts(name, original);
}

bool android_is_synthesized(const struct location *location)
{
	AUTO_FREE char *method = java_method_at(location);

	return method &&
	       proguard_is_synthesized(location->image->symbolizer->options->proguard, method);
}

/* A stack that is being shortened in place. */
struct stack_edit {
	const struct frame_table *table;
	uint32_t *frames;
	uint64_t *addresses;
	size_t depth;
	size_t kept;
};

/* 0 outside the stack. */
static uint32_t flags_at(const struct stack_edit *edit, size_t i)
{
	return i < edit->depth ? frame_table_get(edit->table, edit->frames[i])->key.flags : 0;
}

static void keep(struct stack_edit *edit, size_t i)
{
	if (edit->addresses)
		edit->addresses[edit->kept] = edit->addresses[i];
	edit->frames[edit->kept++] = edit->frames[i];
}

/* Removes each run of ART frames that is next to a Java frame, except for JNI methods. */
static void remove_art_frames(struct stack_edit *edit)
{
	bool follows_java = false;

	for (size_t i = 0; i < edit->depth;) {
		size_t end = i;
		while (flags_at(edit, end) & FRAME_ART)
			end++;
		if (end == i) {
			follows_java = flags_at(edit, i) & FRAME_JAVA;
			keep(edit, i++);
			continue;
		}

		bool touches_java = follows_java || flags_at(edit, end) & FRAME_JAVA;
		for (; i < end; i++)
			if (!touches_java || flags_at(edit, i + 1) & FRAME_JNI_TRAMPOLINE)
				keep(edit, i);
	}
}

/* The interpreter calls a method's own compiled code, which is no recursion. */
static void remove_jit_duplicates(struct stack_edit *edit)
{
	for (size_t i = 0; i < edit->depth; i++) {
		const struct frame_key *frame = &frame_table_get(edit->table, edit->frames[i])->key;

		if (frame->flags == (FRAME_JAVA | FRAME_JIT) &&
		    flags_at(edit, i + 1) == FRAME_JAVA) {
			const struct frame_key *caller =
				&frame_table_get(edit->table, edit->frames[i + 1])->key;
			if (frame->raw == caller->raw && frame->binary == caller->binary)
				continue;
		}
		keep(edit, i);
	}
}

size_t android_edit_stack(const struct frame_table *table, bool shows_art_frames, uint32_t *frames,
			  uint64_t *addresses, size_t depth)
{
	struct stack_edit edit = { table, frames, addresses, depth, 0 };

	if (!shows_art_frames) {
		remove_art_frames(&edit);
		edit.depth = edit.kept;
		edit.kept = 0;
	}
	remove_jit_duplicates(&edit);
	return edit.kept;
}
