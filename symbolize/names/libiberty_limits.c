#include "symbolize/names/libiberty_limits.h"

#include <stdint.h>

#include "base/str.h"
#include "symbolize/names/slice.h"

enum {
	SAVED_SCOPES_MAX = 1 << 14, /* each takes up to 64 bytes of stack */
	BACKTRACKS_MAX = 12,	    /* each can double the time to parse */
	PACK_SEARCH_STEPS_MAX = 1 << 30,
};

/* Returns the end of "T_", "T0_", "T1_" and so on; NULL if `at` is no template parameter. */
static const char *skip_template_parameter(const char *at)
{
	if (*at++ != 'T')
		return NULL;
	while (is_digit(*at))
		at++;
	return *at == '_' ? at + 1 : NULL;
}

/*
 * To expand a parameter pack, libiberty searches the expansion's pattern for the pack. That is
 * quick only if the pattern is the parameter itself.
 */
static bool starts_pack_search(const char *at)
{
	bool expands = (at[0] == 'D' && at[1] == 'p') ||
		       (at[0] == 's' && (at[1] == 'p' || at[1] == 'Z' || at[1] == 'P'));
	if (!expands)
		return false;
	const char *pattern = at + 2 + strspn(at + 2, "ROKP");
	const char *after = skip_template_parameter(pattern);
	return !str_starts_with(pattern, "fp") && (!after || *after == 'I');
}

/* Reads "S_", "S0_", "S1_" and so on, in base 36, as 0, 1, 2. */
static bool read_substitution(const char *at, uint64_t *id)
{
	if (*at++ != 'S')
		return false;

	const char *digits = at;
	*id = 0;
	for (; (is_digit(*at) || is_upper(*at)) && *id < UINT32_MAX; at++)
		*id = *id * 36 + (uint64_t)(is_digit(*at) ? *at - '0' : *at - 'A' + 10);
	*id += at > digits;
	return *at == '_';
}

/*
 * An upper bound of the symbol's size with every substitution written out. Substitutions are
 * numbered in the order in which they end, so each is no larger than all that precedes the first
 * use of it or of a later one.
 */
static uint64_t expanded_size(const char *mangled)
{
	/* The size at least doubles with each entry, so it saturates before they run out. */
	struct {
		uint64_t id;
		uint64_t size;
	} first_uses[64];
	size_t count = 0;
	uint64_t size = 0;

	for (const char *at = mangled; *at && size < UINT32_MAX; at++) {
		uint64_t id;
		size++;
		if (!read_substitution(at, &id))
			continue;
		size_t i = 0;
		while (i < count && first_uses[i].id < id)
			i++;
		if (i == count)
			first_uses[count++] = (typeof(first_uses[0])){ id, size };
		size += first_uses[i].size;
	}
	return size;
}

bool libiberty_is_safe_on(const char *mangled)
{
	uint64_t templates = 0;
	uint64_t references = 0;
	uint64_t parameters = 0;
	uint64_t backtracks = 0;
	bool in_conversion = false;
	bool searches_packs = false;

	for (const char *at = mangled; *at; at++) {
		const char *after_parameter = skip_template_parameter(at);
		templates += *at == 'I';
		references += (*at == 'R' || *at == 'O') && (at[1] == 'T' || at[1] == 'S');
		parameters += after_parameter != NULL;
		/* In a conversion operator, the arguments after a parameter are read twice. */
		in_conversion |= at[0] == 'c' && at[1] == 'v';
		backtracks += in_conversion && after_parameter && *after_parameter == 'I';
		searches_packs |= starts_pack_search(at);
	}
	if (templates * references > SAVED_SCOPES_MAX || backtracks > BACKTRACKS_MAX)
		return false;
	return !searches_packs ||
	       expanded_size(mangled) * (parameters + 1) <= PACK_SEARCH_STEPS_MAX;
}
