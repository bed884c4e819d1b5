#include "symbolize/code/decoder.h"

#include <stdlib.h>

#include "symbolize/code/x86_length.h"

struct decoder {
	const struct capstone_library *capstone;
	enum arch arch;
	bool is_thumb;
	csh handle;
	cs_insn *decoded;
};

struct decoder *decoder_create(enum arch arch, enum decoder_syntax syntax, struct error *err)
{
	static const struct {
		cs_arch arch;
		cs_mode mode;
	} machines[] = {
		[ARCH_X86_64] = { .arch = CS_ARCH_X86, .mode = CS_MODE_64 },
		[ARCH_I386] = { .arch = CS_ARCH_X86, .mode = CS_MODE_32 },
		[ARCH_ARM64] = { .arch = CS_ARCH_ARM64, .mode = CS_MODE_LITTLE_ENDIAN },
		[ARCH_ARM] = { .arch = CS_ARCH_ARM, .mode = CS_MODE_ARM },
	};
	const struct capstone_library *capstone = capstone_library_get(err);
	csh handle;

	if (!capstone)
		return NULL;
	if (arch == ARCH_UNKNOWN ||
	    capstone->open(machines[arch].arch, machines[arch].mode, &handle) != CS_ERR_OK) {
		error_format(err, ERROR_UNSUPPORTED, "there is no disassembler for its machine");
		return NULL;
	}
	capstone->option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	if (machines[arch].arch == CS_ARCH_X86 && syntax == SYNTAX_ATT)
		capstone->option(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);

	struct decoder *decoder = mem_alloc(sizeof(*decoder));
	*decoder = (struct decoder){ .capstone = capstone,
				     .arch = arch,
				     .handle = handle,
				     .decoded = capstone->malloc(handle) };
	if (!decoder->decoded)
		mem_exhausted();
	return decoder;
}

void decoder_destroy(struct decoder *decoder)
{
	if (!decoder)
		return;
	decoder->capstone->free(decoder->decoded, 1);
	decoder->capstone->close(&decoder->handle);
	free(decoder);
}

void decoder_set_thumb(struct decoder *decoder, bool is_thumb)
{
	if (decoder->arch != ARCH_ARM || decoder->is_thumb == is_thumb)
		return;
	decoder->is_thumb = is_thumb;
	decoder->capstone->option(decoder->handle, CS_OPT_MODE,
				  is_thumb ? CS_MODE_THUMB : CS_MODE_ARM);
}

/* Capstone 4 takes a byte too many for some EVEX instructions, and then their operands are wrong.
 */
static bool has_wrong_length(const struct decoder *decoder, struct cursor code)
{
	if (decoder->arch != ARCH_X86_64 && decoder->arch != ARCH_I386)
		return false;

	size_t length = x86_plain_length(code, decoder->arch == ARCH_X86_64);
	return length && length != decoder->decoded->size;
}

bool decoder_next(struct decoder *decoder, struct cursor *code, uint64_t address,
		  struct instruction *instruction)
{
	size_t left = cursor_left(code);

	if (!left)
		return false;

	const uint8_t *bytes = code->data + code->pos;
	*instruction = (struct instruction){ .address = address, .bytes = bytes };
	if (decoder->capstone->disasm_iter(decoder->handle, &bytes, &left, &address,
					   decoder->decoded) &&
	    !has_wrong_length(decoder, *code)) {
		instruction->decoded = decoder->decoded;
		instruction->size = decoder->decoded->size;
		instruction_find_flow(instruction, decoder->arch);
	} else {
		instruction_measure(instruction, decoder->arch, decoder->is_thumb, *code);
	}
	cursor_skip(code, instruction->size);
	return true;
}

size_t decoder_written_registers(const struct decoder *decoder,
				 const struct instruction *instruction, cs_regs written)
{
	cs_regs read;
	uint8_t read_count = 0;
	uint8_t count = 0;

	decoder->capstone->regs_access(decoder->handle, instruction->decoded, read, &read_count,
				       written, &count);
	return count;
}
