#include "base/hash.h"
#include "symbolize/code/decoder.h"
#include "tests/support/scratch.h"

enum { AT = 0x1000 };

struct known_instruction {
	const char *bytes;
	size_t size;
	enum flow flow;
	bool is_conditional;
	uint64_t target;
};

#define BYTES(text) .bytes = (text), .size = sizeof(text) - 1

static void check(enum arch arch, bool is_thumb, const struct known_instruction *cases,
		  size_t count)
{
	struct error err;
	struct decoder *decoder = decoder_create(arch, SYNTAX_INTEL, &err);

	assert_non_null(decoder);
	decoder_set_thumb(decoder, is_thumb);
	for (size_t i = 0; i < count; i++) {
		uint8_t padded[32] = { 0 };
		struct cursor code = cursor_over(padded, sizeof(padded), false);
		struct instruction found;

		memcpy(padded, cases[i].bytes, cases[i].size);
		assert_true(decoder_next(decoder, &code, AT, &found));
		if (found.size != cases[i].size || found.flow != cases[i].flow ||
		    found.is_conditional != cases[i].is_conditional ||
		    found.has_target != (cases[i].target != 0) || found.target != cases[i].target)
			fail_msg("case %zu: size %d, flow %d", i, found.size, found.flow);
	}
	decoder_destroy(decoder);
}

static void x86_flow(void **state)
{
	static const struct known_instruction cases[] = {
		{ BYTES("\x55") },
		{ BYTES("\xe8\x10\0\0\0"), .flow = FLOW_CALL, .target = AT + 0x15 },
		{ BYTES("\xff\xd0"), .flow = FLOW_CALL },
		{ BYTES("\x75\xf0"), .flow = FLOW_JUMP, .is_conditional = true, .target = AT - 14 },
		{ BYTES("\xe2\xf0"), .flow = FLOW_JUMP, .is_conditional = true, .target = AT - 14 },
		{ BYTES("\xeb\x02"), .flow = FLOW_JUMP, .target = AT + 4 },
		{ BYTES("\x3e\xff\xe0"), .flow = FLOW_JUMP },
		{ BYTES("\xf3\xc3"), .flow = FLOW_RETURN },
		{ BYTES("\x0f\x0b"), .flow = FLOW_TRAP },
	};

	(void)state;
	check(ARCH_X86_64, false, cases, COUNT_OF(cases));
	check(ARCH_I386, false, cases, COUNT_OF(cases));
}

static void new_x86_instructions_keep_their_length(void **state)
{
	static const struct known_instruction cases[] = {
		{ BYTES("\xc5\xfb\x93\xc0") },			   /* kmovd */
		{ BYTES("\x62\xf3\x7d\x20\x3f\x47\x01\x00") },	   /* vpcmpeqb */
		{ BYTES("\x62\xb2\x76\x20\x26\xc1") },		   /* vptestnmb */
		{ BYTES("\x62\xf2\xf5\x48\xb4\x84\x24\1\2\3\4") }, /* vpmadd52luq */
		{ BYTES("\x0f\x01\xee") },			   /* rdpkru */
		{ BYTES("\x06"), .flow = FLOW_UNKNOWN },
	};

	(void)state;
	check(ARCH_X86_64, false, cases, COUNT_OF(cases));
}

static void arm64_flow(void **state)
{
	static const struct known_instruction cases[] = {
		{ BYTES("\xfd\x7b\xbf\xa9") },
		{ BYTES("\x04\0\0\x94"), .flow = FLOW_CALL, .target = AT + 16 },
		{ BYTES("\x00\x00\x3f\xd6"), .flow = FLOW_CALL },
		{ BYTES("\x41\0\0\x54"), .flow = FLOW_JUMP, .is_conditional = true,
		  .target = AT + 8 },
		{ BYTES("\x40\0\x08\x36"), .flow = FLOW_JUMP, .is_conditional = true,
		  .target = AT + 8 },
		{ BYTES("\x20\x02\x1f\xd6"), .flow = FLOW_JUMP },
		{ BYTES("\xc0\x03\x5f\xd6"), .flow = FLOW_RETURN },
		{ BYTES("\xff\x0b\x5f\xd6"), .flow = FLOW_RETURN }, /* retaa */
		{ BYTES("\x20\x00\xe0\xb8") },			    /* ldaddal */
		{ BYTES("\0\0\x20\xd4"), .flow = FLOW_TRAP },
	};

	(void)state;
	check(ARCH_ARM64, false, cases, COUNT_OF(cases));
}

static void arm_and_thumb_flow(void **state)
{
	static const struct known_instruction arm[] = {
		{ BYTES("\x10\x40\x2d\xe9") },
		{ BYTES("\x02\0\0\xeb"), .flow = FLOW_CALL, .target = AT + 16 },
		{ BYTES("\x1e\xff\x2f\x01"), .flow = FLOW_RETURN, .is_conditional = true },
		{ BYTES("\x10\x80\xbd\xe8"), .flow = FLOW_RETURN },
		{ BYTES("\x00\xf1\x8f\xe0"), .flow = FLOW_JUMP },
	};
	static const struct known_instruction thumb[] = {
		{ BYTES("\x10\xb5") },
		{ BYTES("\x00\xf0\x06\xf8"), .flow = FLOW_CALL, .target = AT + 16 },
		{ BYTES("\xfc\xd1"), .flow = FLOW_JUMP, .is_conditional = true, .target = AT - 4 },
		{ BYTES("\x08\xb1"), .flow = FLOW_JUMP, .is_conditional = true, .target = AT + 6 },
		{ BYTES("\x10\xbd"), .flow = FLOW_RETURN },
		{ BYTES("\x5d\xf8\x04\xfb"), .flow = FLOW_RETURN },
	};

	(void)state;
	check(ARCH_ARM, false, arm, COUNT_OF(arm));
	check(ARCH_ARM, true, thumb, COUNT_OF(thumb));
}

static void any_bytes_are_used_up_exactly(void **state)
{
	uint8_t noise[4001];
	struct error err;

	(void)state;
	for (size_t i = 0; i < sizeof(noise); i++)
		noise[i] = (uint8_t)hash_u64(i);
	for (enum arch arch = ARCH_X86_64; arch <= ARCH_ARM; arch++) {
		struct decoder *decoder = decoder_create(arch, SYNTAX_ATT, &err);
		struct cursor code = cursor_over(noise, sizeof(noise), false);
		struct instruction found;
		size_t size = 0;

		while (decoder_next(decoder, &code, size, &found)) {
			assert_true(found.size);
			size += found.size;
			decoder_set_thumb(decoder, size > sizeof(noise) / 2);
		}
		assert_int_equal(size, sizeof(noise));
		decoder_destroy(decoder);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(x86_flow),
		cmocka_unit_test(new_x86_instructions_keep_their_length),
		cmocka_unit_test(arm64_flow),
		cmocka_unit_test(arm_and_thumb_flow),
		cmocka_unit_test(any_bytes_are_used_up_exactly),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
