#include "query/match/spellings.h"

#include "base/str.h"
#include "query/match/libc_names.h"
#include "query/match/sets.h"
#include "symbolize/names/rust.h"

static void add_rust(spelling_list *spellings, const char *raw, const char *full)
{
	if (!rust_is_function(raw, full))
		return;
	for (enum rust_form form = RUST_BY_TYPE; form <= RUST_BY_BOTH; form++)
		array_push(spellings, (struct source_spelling){ .text = rust_spell(full, form),
								.is_rust = true });
}

static void add_libc(spelling_list *spellings, const struct frame *frame)
{
	char *name = libc_public_name(frame->qualified);

	if (!name || !sets_list_function(name) ||
	    !(sets_of_frame(frame) & (1U << SET_LIBC | 1U << SET_ALLOC))) {
		free(name);
		return;
	}
	array_push(spellings, (struct source_spelling){ .text = name });
	/* Where both are one function, symbolizers prefer the longer name. */
	if (str_equal(name, "memmove") && !frame->key.aliases)
		array_push(spellings, (struct source_spelling){ .text = mem_strdup("memcpy") });
}

spelling_list spellings_of(const struct frame *frame)
{
	spelling_list spellings = { 0 };

	if (!frame->key.raw || frame->key.flags & (FRAME_MARK | FRAME_LABEL))
		return spellings;
	add_rust(&spellings, frame->key.raw, frame->full);
	for (size_t i = 0; i < frame->alias_count; i++)
		add_rust(&spellings, frame->aliases[i].raw, frame->aliases[i].full);
	if (!spellings.count)
		add_libc(&spellings, frame);
	return spellings;
}

void spellings_free(spelling_list *spellings)
{
	array_for_each (spelling, spellings)
		free(spelling->text);
	array_free(spellings);
}
