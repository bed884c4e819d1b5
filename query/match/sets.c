#include "query/match/sets.h"

#include "base/interner.h"
#include "base/str.h"
#include "query/match/canonical_name.h"

/* glibc's other names for NAME are __NAME, __GI_NAME, __GI___libc_NAME and so on. */
static const char *const alias_prefixes[] = { "GI_", "libc_", "new_", "interceptor_" };

/*
 * How the name of a variant for some CPU, or of an inner layer, continues: __memcpy_avx_unaligned.
 */
static const char *const variant_suffixes[] = {
	"sse",	   "ssse", "avx",    "evex",	 "erms",     "fma",	 "ia32",  "aarch64",
	"arm",	   "neon", "vfp",    "simd",	 "asimd",    "sve",	 "mops",  "mte",
	"nomte",   "zva",  "a64fx",  "emag",	 "falkor",   "kunpeng",	 "oryon", "thunderx",
	"generic", "chk",  "finite", "internal", "nocancel", "unlocked",
};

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

struct sets *sets_create(void)
{
	struct sets *sets = mem_zeroed(1, sizeof(*sets));
	for (size_t i = 0; i < set_members_count; i++)
		add_members(sets, &set_members[i]);
	return sets;
}

void sets_destroy(struct sets *sets)
{
	if (!sets)
		return;
	interner_deinit(&sets->texts);
	array_free(&sets->masks);
	free(sets);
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

static unsigned look_up_prefixes(struct lookup lookup, const char *text)
{
	unsigned found = 0;
	for (size_t i = 0; text[i] && i < CANONICAL_NAME_MAX; i++)
		if (text[i] == '_' || text[i] == ':' || text[i] == '.' || text[i] == '-')
			found |= look_up(lookup, text, i + 1, true);
	return found;
}

static unsigned look_up_name(struct lookup lookup, const char *name)
{
	return look_up(lookup, name, strlen(name), false) | look_up_prefixes(lookup, name);
}

static unsigned look_up_variant(struct lookup lookup, const char *name)
{
	for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
		for (size_t i = 0; i < COUNT_OF(variant_suffixes); i++)
			if (str_starts_with(at + 1, variant_suffixes[i]))
				return look_up(lookup, name, (size_t)(at - name), false);
	return 0;
}

/*
 * A name that starts with two underscores is reserved for the system, so it is safe to strip
 * glibc's prefixes and suffixes from it.
 */
static unsigned look_up_aliases(struct lookup lookup, const char *name)
{
	unsigned found = 0;
	for (size_t i = 0; i < COUNT_OF(alias_prefixes); i++) {
		const char *bare = name + strspn(name, "_");
		if (str_starts_with(bare, alias_prefixes[i])) {
			name = bare + strlen(alias_prefixes[i]);
			found |= look_up_name(lookup, name);
		}
	}
	name += strspn(name, "_");
	return found | look_up_name(lookup, name) | look_up_variant(lookup, name);
}

/* Rust's names can hold parentheses, but only inside angle brackets. */
static bool has_parameters(const struct frame *frame)
{
	const char *parenthesis = strrchr(frame->full, ')');
	return parenthesis && !strchr(parenthesis, '>');
}

static unsigned sets_of_function(const struct sets *sets, const struct frame *frame, bool in_libc)
{
	struct canonical_name canonical;
	canonical_name_init(&canonical, frame->qualified);

	const char *name = canonical.text;
	bool is_cxx = has_parameters(frame);
	struct lookup lookup = { sets, 1U << MEMBER_FUNCTION | in_libc << MEMBER_LIBC_FUNCTION |
					       !is_cxx << MEMBER_RUST_FUNCTION };

	if (str_starts_with(name, "__"))
		return look_up_name(lookup, name) | look_up_aliases(lookup, name);
	/* The C library's read is not mangled, so read(Stream&) is the user's. */
	if (is_cxx && !in_libc && !name[strcspn(name, "_: ABCDEFGHIJKLMNOPQRSTUVWXYZ")])
		return 0;
	return look_up_name(lookup, name);
}

unsigned sets_of_frame(const struct sets *sets, const struct frame *frame)
{
	const struct frame_key *key = &frame->key;
	unsigned found = 0;

	/* The kernel has a memcpy and mutexes of its own. */
	if (key->flags & FRAME_KERNEL)
		return 1U << SET_KERNEL;
	if (key->flags & (FRAME_MARK | FRAME_JIT))
		return 0;
	if (key->binary)
		found = look_up_name((struct lookup){ sets, 1U << MEMBER_BINARY },
				     path_basename(key->binary));
	if (!key->raw)
		return found;
	if (str_starts_with(frame->qualified, "[linker]"))
		found |= 1U << SET_LIBC;
	if (str_ends_with(frame->qualified, "@plt"))
		found |= 1U << SET_PLT;
	return found | sets_of_function(sets, frame, found & 1U << SET_LIBC);
}
