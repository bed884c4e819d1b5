#include "query/match/sets.h"

#include <pthread.h>

#include "base/interner.h"
#include "base/str.h"
#include "query/match/canonical_name.h"
#include "query/match/libc_names.h"
#include "query/match/runtime_names.h"
#include "symbolize/names/slice.h"

/* For each kind of member, the sets that list a text as a whole name, and as a prefix. */
struct set_masks {
	uint8_t whole[MEMBER_KIND_COUNT];
	uint8_t prefix[MEMBER_KIND_COUNT];
};
_Static_assert(SET_COUNT <= 8, "a mask of sets is one byte");

struct sets {
	struct interner texts;
	ARRAY(struct set_masks) masks; /* by the text's id */
};

static void add_members(struct sets *sets, const struct set_members *members)
{
	for (const char *name = members->names; *name; name += strspn(name, ", ")) {
		size_t length = strcspn(name, ",");
		bool is_prefix = name[length - 1] == '*';
		uint32_t id = interner_add(&sets->texts, name, length - is_prefix);

		array_extend(&sets->masks, (size_t)id + 1);
		struct set_masks *masks = &sets->masks.items[id];
		(is_prefix ? masks->prefix : masks->whole)[members->kind] |= 1U << members->set;
		name += length;
	}
}

static struct sets all_sets;

static void add_all_members(void)
{
	for (size_t i = 0; i < set_members_count; i++)
		add_members(&all_sets, &set_members[i]);
}

static const struct sets *shared_sets(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, add_all_members);
	return &all_sets;
}

struct lookup {
	const struct sets *sets;
	unsigned kinds; /* the bit 1 << kind for each that applies */
};

static unsigned look_up(struct lookup lookup, const char *text, size_t length, bool as_prefix)
{
	uint32_t id = interner_find(&lookup.sets->texts, text, length);
	if (id == INTERNER_ABSENT)
		return 0;

	const struct set_masks *masks = &lookup.sets->masks.items[id];
	unsigned found = 0;
	for (unsigned kind = 0; kind < MEMBER_KIND_COUNT; kind++)
		if (lookup.kinds & 1U << kind)
			found |= as_prefix ? masks->prefix[kind] : masks->whole[kind];
	return found;
}

static bool ends_word(const char *at)
{
	return strchr("_:.-/", *at) || (is_upper(at[1]) && !is_upper(*at));
}

static unsigned look_up_prefixes(struct lookup lookup, const char *text)
{
	unsigned found = 0;
	for (size_t i = 0; text[i] && i < CANONICAL_NAME_MAX; i++)
		if (ends_word(&text[i]))
			found |= look_up(lookup, text, i + 1, true);
	return found;
}

static unsigned look_up_name(struct lookup lookup, const char *name)
{
	return look_up(lookup, name, strlen(name), false) | look_up_prefixes(lookup, name);
}

/*
 * A name that starts with two underscores is reserved for the system, so it is safe to strip the C
 * library's prefixes and suffixes from it.
 */
static unsigned look_up_reserved(struct lookup lookup, const char *name)
{
	unsigned found = look_up_name(lookup, name);

	for (const char *after; (after = libc_skip_alias_prefix(name)); name = after)
		found |= look_up_name(lookup, after);
	name += strspn(name, "_");
	return found | look_up_name(lookup, name) |
	       look_up(lookup, name, libc_variant_stem(name), false) |
	       look_up(lookup, name, libc_layer_stem(name), false);
}

/* Rust's names can hold parentheses, but only inside angle brackets. */
static bool has_parameters(const char *full)
{
	const char *parenthesis = strrchr(full, ')');
	return parenthesis && !strchr(parenthesis, '>');
}

static unsigned sets_of_function(struct lookup lookup, const char *full, const char *qualified)
{
	struct canonical_name canonical;
	canonical_name_init(&canonical, qualified);

	const char *name = canonical.text;
	bool is_cxx = has_parameters(full);
	if (lookup.kinds & 1U << MEMBER_FUNCTION)
		lookup.kinds |= !is_cxx << MEMBER_RUST_FUNCTION | !runtime_name_is_java(name)
									  << MEMBER_GO_FUNCTION;

	if (str_starts_with(name, "__"))
		return look_up_reserved(lookup, name);
	/* The C library's read is not mangled, so read(Stream&) is the user's. */
	if (is_cxx && !(lookup.kinds & 1U << MEMBER_LIBC_FUNCTION) &&
	    !name[strcspn(name, "_:. ABCDEFGHIJKLMNOPQRSTUVWXYZ")])
		return 0;
	return look_up_name(lookup, name) | runtime_sets_of_label(qualified);
}

unsigned sets_of_binary(const char *path)
{
	struct lookup lookup = { .sets = shared_sets(), .kinds = 1U << MEMBER_BINARY };
	bool is_python_module = strstr(path, "/lib-dynload/");

	return look_up_name(lookup, path_basename(path)) | is_python_module << SET_RUNTIME;
}

unsigned sets_of_frame(const struct frame *frame)
{
	const struct frame_key *key = &frame->key;
	struct lookup lookup = { .sets = shared_sets(), .kinds = 1U << MEMBER_MANAGED };

	/* The kernel has a memcpy and mutexes of its own. */
	if (key->flags & FRAME_KERNEL)
		return 1U << SET_KERNEL;
	if (key->flags & FRAME_MARK)
		return 0;
	if (key->flags & FRAME_JIT)
		return key->raw ? sets_of_function(lookup, frame->full, frame->qualified) : 0;

	unsigned found = key->binary ? sets_of_binary(key->binary) : 0;
	if (!key->raw)
		return found;
	if (key->flags & FRAME_STANDARD_LIBRARY)
		found |= 1U << SET_STL;
	if (str_starts_with(frame->qualified, "[linker]"))
		found |= 1U << SET_LIBC;
	if (str_ends_with(frame->qualified, "@plt"))
		found |= 1U << SET_PLT;

	bool in_libc = found & 1U << SET_LIBC;
	lookup.kinds |= 1U << MEMBER_FUNCTION | in_libc << MEMBER_LIBC_FUNCTION |
			!key->binary << MEMBER_BARE_FUNCTION;
	found |= sets_of_function(lookup, frame->full, frame->qualified);
	/* A C alias is another name for the function. A mangled one is rather a folded function. */
	for (const struct frame_alias *alias = frame->aliases;
	     alias && alias < frame->aliases + frame->alias_count; alias++)
		if (alias->raw == alias->full)
			found |= sets_of_function(lookup, alias->full, alias->qualified);
	return found;
}

bool sets_list_function(const char *name)
{
	struct lookup lookup = { .sets = shared_sets(), .kinds = 1U << MEMBER_FUNCTION };
	return look_up(lookup, name, strlen(name), false) != 0;
}
