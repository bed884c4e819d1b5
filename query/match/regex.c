#include "query/match/regex.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/numbers.h"
#include "base/text/utf8.h"

/* A runaway expression reaches the limit on every function, so the limit is kept low. */
enum { STEPS_BASE = 20000, STEPS_PER_BYTE = 200, HEAP_MAX_KIB = 64 << 10 };

struct regex {
	pcre2_code *code;
	atomic_bool gave_up;
};

struct regex *regex_compile(const char *source, struct error *err)
{
	int cause;
	PCRE2_SIZE offset;
	pcre2_code *code =
		pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
			      PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C, &cause, &offset, NULL);
	if (!code) {
		PCRE2_UCHAR message[256];
		pcre2_get_error_message(cause, message, sizeof(message));
		error_format(err, ERROR_USAGE, "%s, at byte %zu of the regex", (char *)message,
			     (size_t)offset);
		return NULL;
	}

	struct regex *regex = mem_alloc(sizeof(*regex));
	regex->code = code;
	atomic_init(&regex->gave_up, false);
	return regex;
}

void regex_destroy(struct regex *regex)
{
	if (regex)
		pcre2_code_free(regex->code);
	free(regex);
}

static int search(const pcre2_code *code, const char *text)
{
	size_t length = strlen(text);
	pcre2_match_context *limits = pcre2_match_context_create(NULL);
	pcre2_match_data *match = pcre2_match_data_create(1, NULL);
	if (!limits || !match)
		mem_exhausted();

	pcre2_set_match_limit(
		limits, (uint32_t)MIN(STEPS_BASE + STEPS_PER_BYTE * (uint64_t)length, UINT32_MAX));
	pcre2_set_heap_limit(limits, HEAP_MAX_KIB);
	int result = pcre2_match(code, (PCRE2_SPTR)text, length, 0, 0, match, limits);
	pcre2_match_data_free(match);
	pcre2_match_context_free(limits);
	return result;
}

bool regex_finds(struct regex *regex, const char *text)
{
	int result = search(regex->code, text);

	/* Under PCRE2_MATCH_INVALID_UTF, "^a.*$" would miss a name that was cut inside a letter. */
	if (result <= PCRE2_ERROR_UTF8_ERR1 && result >= PCRE2_ERROR_UTF8_ERR21) {
		AUTO_BUFFER struct buffer valid = { 0 };
		utf8_append_printable(&valid, text);
		result = search(regex->code, buffer_text(&valid));
	}
	if (result < 0 && result != PCRE2_ERROR_NOMATCH)
		atomic_store(&regex->gave_up, true);
	return result >= 0;
}

bool regex_gave_up(const struct regex *regex)
{
	return atomic_load(&regex->gave_up);
}
