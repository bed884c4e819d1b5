/*
 * Follows compiled code as if it had no CFI, and holds the rules against the CFI that it has. With
 * files as arguments, it prints the counts for all their instructions, and each wrong address.
 */
#include <inttypes.h>
#include <unistd.h>

#include "base/numbers.h"
#include "symbolize/unwind/cfi.h"
#include "symbolize/unwind/effect_cache.h"
#include "symbolize/unwind/lookahead.h"
#include "tests/support/scratch.h"

enum { TESTED_BYTES = 96 << 10 };

enum verdict { SAME, NO_RULE, OTHER_BASE, WRONG, VERDICT_COUNT };

struct survey {
	struct cfi *cfi;
	struct lookahead *lookahead;
	unsigned fp;
	bool is_verbose;
	size_t counts[2][VERDICT_COUNT]; /* of calls, and of interrupted instructions */
};

/* Just after it is saved or restored, a value is both in its register and in its slot. */
static bool are_other_slots(const struct value_location *a, const struct value_location *b)
{
	return a && b && a->kind == LOCATION_SLOT && b->kind == LOCATION_SLOT &&
	       a->offset != b->offset;
}

/* A frame that is found from two registers cannot be compared without their values. */
static enum verdict judge(const struct unwind_rule *got, const struct unwind_rule *want,
			  unsigned fp)
{
	if (got->cfa.kind != want->cfa.kind || got->cfa.base != want->cfa.base)
		return OTHER_BASE;
	return got->cfa.offset != want->cfa.offset ||
			       are_other_slots(&got->return_addr, &want->return_addr) ||
			       are_other_slots(rule_location_of(got, fp),
					       rule_location_of(want, fp)) ?
		       WRONG :
		       SAME;
}

static void compare_at(struct survey *survey, uint64_t elf_vaddr, bool was_interrupted)
{
	struct unwind_rule want, got;

	if (!cfi_find_rule(survey->cfi, elf_vaddr, &want) || want.kind != RULE_CALL)
		return;

	enum verdict verdict =
		lookahead_find_rule(survey->lookahead, elf_vaddr, was_interrupted, &got) ?
			judge(&got, &want, survey->fp) :
			NO_RULE;
	survey->counts[was_interrupted][verdict]++;
	if (verdict == WRONG && survey->is_verbose)
		printf("%" PRIx64 " %s: frame of %d, not %d\n", elf_vaddr,
		       was_interrupted ? "interrupted" : "call", got.cfa.offset, want.cfa.offset);
}

/* Padding never runs, and the CFI around it says nothing true of it. */
static struct survey survey_file(const char *path, uint64_t limit, bool is_verbose)
{
	struct error err;
	struct elf_file *file = elf_file_open(path, &err);
	struct code code;

	assert_non_null(file);
	code_init(&code, file);

	const struct elf_section *text = elf_file_section(file, ".text");
	struct effect_cache cache = { .code = &code };
	struct survey survey = { .cfi = cfi_from_eh_frame(file, &code),
				 .lookahead = lookahead_create(&code),
				 .fp = code.abi->fp,
				 .is_verbose = is_verbose };
	uint64_t size = MIN(text->size, limit);
	uint64_t start = text->elf_vaddr + ((text->size - size) / 2 & ~UINT64_C(15)), end;

	for (uint64_t at = start, first; at < start + size && effect_cache_prepare(&cache);
	     at = MAX(at + 1, end)) {
		end = at;
		if (!cfi_find_function(survey.cfi, at, &first, &end))
			continue;
		for (uint64_t next = first; next < end;) {
			size_t index = effect_cache_find(&cache, next);
			struct effect effect = cache.effects.items[index];

			if (!effect.size)
				break;
			if (!effect.is_padding)
				compare_at(&survey, next, true);
			next += effect.size;
			if (effect.transfer == TRANSFER_CALL)
				compare_at(&survey, next - 1, false);
		}
	}
	lookahead_destroy(survey.lookahead);
	effect_cache_deinit(&cache);
	cfi_destroy(survey.cfi);
	code_deinit(&code);
	elf_file_close(file);
	return survey;
}

static void followed_rules_agree_with_cfi(void **state)
{
	if (access(*state, R_OK) != 0)
		skip();

	struct survey survey = survey_file(*state, TESTED_BYTES, false);
	for (size_t i = 0; i < COUNT_OF(survey.counts); i++) {
		const size_t *counts = survey.counts[i];

		assert_true(counts[SAME] > 2 * counts[NO_RULE]);
		assert_true(counts[SAME] > 200 * counts[WRONG]);
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_prestate(followed_rules_agree_with_cfi,
					  (char[]){ "/usr/lib/x86_64-linux-gnu/libc.so.6" }),
		cmocka_unit_test_prestate(followed_rules_agree_with_cfi,
					  (char[]){ "/usr/aarch64-linux-gnu/lib/libc.so.6" }),
	};

	for (int i = 1; i < argc; i++) {
		struct survey survey = survey_file(argv[i], UINT64_MAX, true);

		for (size_t kind = 0; kind < COUNT_OF(survey.counts); kind++)
			printf("%s, %s: %zu same, %zu without a rule, %zu from another base, %zu "
			       "wrong\n",
			       argv[i], kind ? "instructions" : "calls", survey.counts[kind][SAME],
			       survey.counts[kind][NO_RULE], survey.counts[kind][OTHER_BASE],
			       survey.counts[kind][WRONG]);
	}
	return argc > 1 ? 0 : cmocka_run_group_tests(tests, NULL, NULL);
}
