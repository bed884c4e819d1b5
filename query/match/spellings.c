#include "query/match/spellings.h"

#include "base/str.h"
#include "query/match/libc_names.h"
#include "query/match/sets.h"
#include "symbolize/names/rust.h"
#include "symbolize/names/script.h"

static void add_rust(spelling_list *spellings, const char *raw, const char *full)
{
	if (!rust_is_function(raw, full))
		return;
	for (enum rust_form form = RUST_BY_TYPE; form <= RUST_BY_BOTH; form++)
		array_push(spellings, (struct source_spelling){ .text = rust_spell(full, form),
								.is_rust = true });
}

/* By name alone, cfree is only known to be an allocator's. */
static bool is_of_libc(const struct frame *frame)
{
	return sets_of_frame(frame) & 1U << SET_LIBC || str_equal(frame->qualified, "cfree");
}

static void add_libc(spelling_list *spellings, const struct frame *frame)
{
	char *name = libc_public_name(frame->qualified);

	if (!name || !sets_list_function(name) || !is_of_libc(frame)) {
		free(name);
		return;
	}
	array_push(spellings, (struct source_spelling){ .text = name });
	/* Where both are one function, symbolizers prefer the longer name. */
	if (str_equal(name, "memmove") && !frame->key.aliases)
		array_push(spellings, (struct source_spelling){ .text = mem_strdup("memcpy") });
}

static void add_script(spelling_list *spellings, const char *full)
{
	struct script_name name;

	if (!script_name_parse(full, &name))
		return;
	array_push(spellings, (struct source_spelling){ .text = script_name_stabilize(&name) });
	if (slice_length(name.function))
		array_push(spellings, (struct source_spelling){
					      .text = mem_strndup(name.function.start,
								  slice_length(name.function)) });
}

spelling_list spellings_of(const struct frame *frame)
{
	spelling_list spellings = { 0 };

	if (!frame->key.raw || frame->key.flags & (FRAME_MARK | FRAME_LABEL))
		return spellings;
	add_rust(&spellings, frame->key.raw, frame->full);
	for (size_t i = 0; i < frame->alias_count; i++)
		add_rust(&spellings, frame->aliases[i].raw, frame->aliases[i].full);
	add_script(&spellings, frame->full);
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
