#include "symbolize/unwind/exidx.h"

enum { ENTRY_SIZE = 8, CANNOT_UNWIND = 1, FINISH = 0xb0, MAX_STACK_ADJUSTMENT = 1 << 28 };

#define IS_COMPACT 0x80000000U

/* An unwind program. Its bytes are packed into words, most significant first. */
struct exidx_program {
	struct cursor words;
	uint32_t word;
	unsigned bytes_in_word;
	unsigned words_left;
};

/* A program moves a virtual stack pointer and pops registers; here it does so symbolically. */
struct simulation {
	unsigned base;	/* the virtual stack pointer is this register... */
	int64_t offset; /* ...plus this */
	uint32_t popped;
	int64_t popped_at[ARM_PC + 1];
};

static uint32_t relative_address(uint64_t here, uint32_t word)
{
	return (uint32_t)here + (uint32_t)((int32_t)(word << 1) >> 1);
}

static uint64_t function_of_entry(const struct code *code, size_t index)
{
	size_t at = index * ENTRY_SIZE;
	uint32_t word = load_u32(code->exidx.bytes + at, code->swap);

	return relative_address(code->exidx.elf_vaddr + at, word) & code->abi->code_mask;
}

static bool has_more(const struct exidx_program *program)
{
	return program->bytes_in_word || program->words_left;
}

static uint8_t next_byte(struct exidx_program *program)
{
	if (!program->bytes_in_word) {
		program->words.failed = program->words.failed || !program->words_left;
		program->words_left -= program->words_left > 0;
		program->word = cursor_u32(&program->words);
		program->bytes_in_word = 4;
	}
	return (uint8_t)(program->word >> 8 * --program->bytes_in_word);
}

static uint64_t next_varint(struct exidx_program *program)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 32; shift += 7) {
		uint8_t byte = next_byte(program);
		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	program->words.failed = true;
	return 0;
}

static bool open_program(const struct code *code, size_t index, struct exidx_program *program)
{
	size_t at = index * ENTRY_SIZE + 4;
	uint32_t word = load_u32(code->exidx.bytes + at, code->swap);
	struct cursor words = cursor_over(NULL, 0, false);

	if (word == CANNOT_UNWIND)
		return false;
	if (!(word & IS_COMPACT)) {
		words = code_data_at(code, relative_address(code->exidx.elf_vaddr + at, word));
		word = cursor_u32(&words);
	}
	if (!(word & IS_COMPACT)) {
		/* A personality routine's address. Those of C, C++ and Rust share what follows. */
		word = cursor_u32(&words);
		*program = (struct exidx_program){ words, word, 3, word >> 24 };
		return true;
	}
	unsigned personality = word >> 24 & 0x7f;
	*program = personality ? (struct exidx_program){ words, word, 2, word >> 16 & 0xff } :
				 (struct exidx_program){ words, word, 3, 0 };
	return personality <= 2;
}

static bool pop(struct simulation *s, uint32_t registers)
{
	for (unsigned number = 0; number <= ARM_PC; number++) {
		if (registers >> number & 1) {
			s->popped_at[number] = s->offset;
			s->offset += 4;
		}
	}
	s->popped |= registers;
	return registers;
}

static bool skip(struct simulation *s, int64_t bytes)
{
	s->offset += bytes;
	return true;
}

static bool move_to_register(struct simulation *s, unsigned number)
{
	s->base = number;
	s->offset = 0;
	return !s->popped && number != ARM_SP && number != ARM_PC;
}

/* False for "refuse to unwind", a reserved opcode, or an effect that a rule cannot express. */
static bool execute(struct simulation *s, uint8_t op, struct exidx_program *program)
{
	uint8_t operand;

	switch (op) {
	case 0x00 ... 0x3f:
		return skip(s, 4 * (op + 1));
	case 0x40 ... 0x7f:
		return skip(s, -4 * (op - 0x40 + 1));
	case 0x80 ... 0x8f:
		return pop(s, (uint32_t)(op & 0x0f) << 12 | (uint32_t)next_byte(program) << 4);
	case 0x90 ... 0x9f:
		return move_to_register(s, op & 0x0f);
	case 0xa0 ... 0xaf: /* r4 and up to seven more, and perhaps lr */
		return pop(s, ((2U << (op & 7)) - 1) << 4 | (op & 8 ? 1U << ARM_LR : 0));
	case 0xb1:
		operand = next_byte(program);
		return operand < 0x10 && pop(s, operand);
	case 0xb2:
		return skip(s, 0x204 + 4 * (int64_t)next_varint(program));
	/* The rest pop vector registers, in the first two forms with a word of padding. */
	case 0xb3:
		return skip(s, 8 * ((next_byte(program) & 0x0f) + 1) + 4);
	case 0xb8 ... 0xbf:
		return skip(s, 8 * ((op & 7) + 1) + 4);
	case 0xc0 ... 0xc5:
	case 0xd0 ... 0xd7:
		return skip(s, 8 * ((op & 7) + 1));
	case 0xc6:
	case 0xc8:
	case 0xc9:
		return skip(s, 8 * ((next_byte(program) & 0x0f) + 1));
	case 0xc7:
		return skip(s, 4 * __builtin_popcount(next_byte(program)));
	default:
		return false;
	}
}

static bool has_popped(const struct simulation *s, unsigned number)
{
	return s->popped >> number & 1;
}

static bool simulate(struct exidx_program *program, struct simulation *s)
{
	while (has_more(program)) {
		uint8_t op = next_byte(program);
		if (op == FINISH)
			break;
		/* After popping sp, the virtual one is no longer a register plus an offset. */
		if (has_popped(s, ARM_SP) || !execute(s, op, program) ||
		    llabs(s->offset) > MAX_STACK_ADJUSTMENT)
			return false;
	}
	return !program->words.failed;
}

static struct value_location location_of(const struct simulation *s, unsigned number)
{
	if (!has_popped(s, number))
		return location_in_register(number, 0);
	return location_in_slot((int32_t)(s->popped_at[number] - s->offset));
}

static void make_rule(const struct simulation *s, struct unwind_rule *rule)
{
	bool is_signal = has_popped(s, ARM_PC) && has_popped(s, ARM_SP);
	unsigned return_register = has_popped(s, ARM_PC) ? ARM_PC : ARM_LR;

	rule_init(rule, is_signal ? RULE_SIGNAL : RULE_CALL,
		  location_in_register(s->base, (int32_t)s->offset),
		  location_of(s, return_register));
	for (unsigned number = 0; number < ARM_PC; number++)
		if (has_popped(s, number) && number != return_register)
			rule_restore(rule, number, location_of(s, number));
}

void exidx_find(const struct code *code, uint64_t elf_vaddr, struct exidx_entry *entry)
{
	size_t count = code->exidx.size / ENTRY_SIZE, after = 0;
	struct simulation simulation = { .base = ARM_SP };
	struct exidx_program program;

	for (size_t high = count; after < high;) {
		size_t middle = after + (high - after) / 2;
		if (function_of_entry(code, middle) <= elf_vaddr)
			after = middle + 1;
		else
			high = middle;
	}
	*entry = (struct exidx_entry){
		.start = after ? function_of_entry(code, after - 1) : 0,
		.end = after < count ? function_of_entry(code, after) : UINT32_MAX,
	};
	if (after && open_program(code, after - 1, &program) && simulate(&program, &simulation))
		make_rule(&simulation, &entry->rule);
}
