#include "symbolize/code/listing.h"

#include "symbolize/code/arm_modes.h"

enum { INSTRUCTION_SIZE_MAX = 15, WORD_SIZE = 4 };

struct listing_pass {
	struct lister *lister;
	const struct function_code *code;
	const struct map *sampled;
	struct arena *arena;
	struct decoder *decoder;
	const uint8_t *bytes;
	size_t size;
	size_t readable; /* the last instruction of code without bounds may run past `size` */
	uint8_t *modes;
};

void lister_deinit(struct lister *lister)
{
	for (size_t i = 0; i < COUNT_OF(lister->decoders); i++)
		decoder_destroy(lister->decoders[i]);
	target_names_deinit(&lister->names);
}

static struct listed_instruction list_bytes(const struct listing_pass *pass, size_t offset,
					    size_t size, const char *label)
{
	AUTO_BUFFER struct buffer text = { 0 };

	buffer_puts(&text, label);
	for (size_t i = 0; i < size; i++)
		buffer_printf(&text, " %02x", pass->bytes[offset + i]);
	return (struct listed_instruction){ .address = pass->code->start + offset,
					    .text = arena_strdup(pass->arena, buffer_text(&text)),
					    .flow = FLOW_TRAP,
					    .size = (uint8_t)size };
}

static struct listed_instruction list_data(const struct listing_pass *pass, size_t offset)
{
	size_t size = 1;

	while (size < WORD_SIZE && offset + size < pass->size &&
	       pass->modes[offset + size] == MODE_DATA)
		size++;
	return list_bytes(pass, offset, size, "(data)");
}

/* 32-bit ARM keeps constants among its code. Without symbols, only the loads tell where. */
static void mark_literal(struct listing_pass *pass, const struct instruction *instruction,
			 bool is_thumb)
{
	const cs_arm *arm = &instruction->decoded->detail->arm;
	unsigned id = instruction->decoded->id;

	if ((id != ARM_INS_LDR && id != ARM_INS_VLDR) || arm->op_count != 2)
		return;

	const cs_arm_op *source = &arm->operands[1];
	if (source->type != ARM_OP_MEM || source->mem.base != ARM_REG_PC ||
	    source->mem.index != ARM_REG_INVALID || source->mem.disp < 0)
		return;

	uint64_t pc = (instruction->address + (is_thumb ? 4 : 8)) & ~UINT64_C(3);
	uint64_t offset = pc + (uint64_t)source->mem.disp - pass->code->start;
	bool is_double = arm->operands[0].reg >= ARM_REG_D0 && arm->operands[0].reg <= ARM_REG_D31;
	if (offset < pass->size)
		memset(pass->modes + offset, MODE_DATA,
		       MIN(pass->size - offset, is_double ? 2U * WORD_SIZE : WORD_SIZE));
}

/* How many of its bytes come before the next address that was sampled. */
static size_t size_before_sample(const struct listing_pass *pass,
				 const struct instruction *instruction)
{
	size_t size = 1;

	while (size < instruction->size && !map_get(pass->sampled, instruction->address + size))
		size++;
	return size;
}

static struct listed_instruction list_one(struct listing_pass *pass, size_t offset)
{
	struct cursor rest = cursor_over(pass->bytes + offset, pass->readable - offset, false);
	bool is_thumb = pass->modes[offset] == MODE_THUMB;
	struct instruction instruction;
	struct listed_instruction listed;

	if (pass->modes[offset] == MODE_DATA)
		return list_data(pass, offset);
	decoder_set_thumb(pass->decoder, is_thumb);
	decoder_next(pass->decoder, &rest, pass->code->start + offset, &instruction);

	bool is_x86 = pass->code->arch == ARCH_X86_64 || pass->code->arch == ARCH_I386;
	size_t size = is_x86 ? size_before_sample(pass, &instruction) : instruction.size;
	if (size < instruction.size || !instruction.decoded) {
		listed = list_bytes(pass, offset, size, "(unknown)");
		listed.is_undecoded = true;
		listed.flow = size < instruction.size ? FLOW_UNKNOWN : instruction.flow;
		return listed;
	}
	if (pass->code->arch == ARCH_ARM)
		mark_literal(pass, &instruction, is_thumb);

	const cs_insn *decoded = instruction.decoded;
	AUTO_FREE char *name = target_name(&pass->lister->names, pass->code, &instruction);
	return (struct listed_instruction){
		.address = instruction.address,
		.target = instruction.target,
		.text = arena_printf(pass->arena, "%s%s%s%s%s%s", decoded->mnemonic,
				     *decoded->op_str ? " " : "", decoded->op_str, name ? " <" : "",
				     name ? name : "", name ? ">" : ""),
		.target_name = name ? arena_strdup(pass->arena, name) : NULL,
		.flow = instruction.flow,
		.size = instruction.size,
		.is_conditional = instruction.is_conditional,
		.has_target = instruction.has_target,
	};
}

bool lister_list(struct lister *lister, const struct function_code *code, const struct map *sampled,
		 struct arena *arena, listing *instructions, struct error *err)
{
	struct decoder **decoder = &lister->decoders[code->arch];

	if (!*decoder)
		*decoder = decoder_create(code->arch, SYNTAX_ATT, err);
	if (!*decoder)
		return false;

	size_t size = MIN(code->end - code->start, cursor_left(&code->bytes));
	size_t readable = code->has_bounds ?
				  size :
				  MIN(size + INSTRUCTION_SIZE_MAX, cursor_left(&code->bytes));
	AUTO_FREE uint8_t *modes = arm_modes_find(code, readable);
	struct listing_pass pass = { .lister = lister,
				     .code = code,
				     .sampled = sampled,
				     .arena = arena,
				     .decoder = *decoder,
				     .bytes = code->bytes.data + code->bytes.pos,
				     .size = size,
				     .readable = readable,
				     .modes = modes };
	size_t first = instructions->count;

	for (size_t offset = 0; offset < size; offset += array_last(instructions)->size)
		array_push(instructions, list_one(&pass, offset));
	loops_mark(instructions->items + first, instructions->count - first);
	return true;
}
