#include "symbolize/names/suffix.h"

#include "base/memory.h"

enum { UNIT_HASH_DIGITS = 32, RUST_HASH_DIGITS = 16 };

/* The kinds of copy that GCC, LLVM and BOLT make of a function. */
static const struct clone_kind {
	const char *suffix;
	bool is_numbered; /* a number is required, since "main.part" may be a Go function */
} clone_kinds[] = {
	{ ".cold", false },	  { ".warm", false },	  { ".localalias", false },
	{ ".cfi", false },	  { ".cfi_jt", false },	  { ".part", true },
	{ ".isra", true },	  { ".constprop", true }, { ".lto_priv", true },
	{ ".clone", true },	  { "._omp_fn", true },	  { ".llvm", true },
	{ ".specialized", true }, { ".__uniq", true },	  { ".__part", true },
};

/* Replaces the name with `rest`, unless that is empty. */
static bool shorten(struct slice *name, struct slice rest)
{
	if (!slice_length(rest))
		return false;
	*name = rest;
	return true;
}

static bool is_dotted_word(char c)
{
	return is_identifier(c) || c == '.';
}

bool suffix_take_module(struct slice *name)
{
	struct slice rest = *name;
	/* ART's " [DEDUPED]" warns that the name may be another method's, so it is no module. */
	return slice_take_suffix(&rest, "]") && slice_take_trailing(&rest, is_identifier) &&
	       !is_upper(*rest.end) && slice_take_suffix(&rest, " [") && shorten(name, rest);
}

bool suffix_take_plt(struct slice *name)
{
	struct slice rest = *name;
	return slice_take_suffix(&rest, "@plt") && shorten(name, rest);
}

bool suffix_take_version(struct slice *name)
{
	struct slice rest = *name;
	if (!slice_take_trailing(&rest, is_dotted_word) || !is_upper(*rest.end))
		return false;
	return (slice_take_suffix(&rest, "@@") || slice_take_suffix(&rest, "@")) &&
	       shorten(name, rest);
}

static bool take_printed_clone(struct slice *name, const char *opening, const char *closing)
{
	struct slice rest = *name;
	return slice_take_suffix(&rest, closing) && slice_take_trailing(&rest, is_dotted_word) &&
	       *rest.end == '.' && slice_take_suffix(&rest, opening) && shorten(name, rest);
}

static bool take_plain_clone(struct slice *name)
{
	struct slice rest = *name;
	bool has_number = slice_take_trailing(&rest, is_digit) && slice_take_suffix(&rest, ".");

	if (!has_number)
		rest = *name;
	for (size_t i = 0; i < COUNT_OF(clone_kinds); i++)
		if ((has_number || !clone_kinds[i].is_numbered) &&
		    slice_take_suffix(&rest, clone_kinds[i].suffix))
			return shorten(name, rest);
	return false;
}

bool suffix_take_clones(struct slice *name)
{
	const char *end = name->end;
	while (take_printed_clone(name, " [clone ", "]") || take_printed_clone(name, " (", ")"))
		continue;

	/* With another dot in it, the name is Java's or Go's, and "cold" is a method. */
	struct slice stem = *name;
	while (take_plain_clone(&stem))
		continue;
	if (stem.end != name->end && !slice_has(stem, "."))
		*name = stem;
	return name->end != end;
}

static bool take_hash(struct slice *name, const char *mark, size_t digits)
{
	struct slice rest = *name;
	return slice_take_trailing(&rest, is_hex_digit) == digits &&
	       slice_take_suffix(&rest, mark) && shorten(name, rest);
}

bool suffix_take_unit_hash(struct slice *name)
{
	return take_hash(name, "$", UNIT_HASH_DIGITS);
}

bool suffix_take_rust_hash(struct slice *name)
{
	return take_hash(name, "::h", RUST_HASH_DIGITS);
}
