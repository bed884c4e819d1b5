#include "symbolize/unwind/effect_cache.h"

enum { MAX_EFFECTS = 1 << 17 }; /* past this the cache starts afresh */

bool effect_cache_prepare(struct effect_cache *cache)
{
	const struct abi *abi = cache->code->abi;
	struct error err;

	if (!abi || (abi->arch != ARCH_X86_64 && abi->arch != ARCH_ARM64))
		return false;
	if (cache->effects.count > MAX_EFFECTS) {
		cache->effects.count = 0;
		map_deinit(&cache->index_by_address);
	}
	if (!cache->decoder)
		cache->decoder = decoder_create(abi->arch, SYNTAX_INTEL, &err);
	return cache->decoder;
}

void effect_cache_deinit(struct effect_cache *cache)
{
	decoder_destroy(cache->decoder);
	map_deinit(&cache->index_by_address);
	array_free(&cache->effects);
}

static enum transfer transfer_of(const struct instruction *instruction)
{
	switch (instruction->flow) {
	case FLOW_NEXT:
		return TRANSFER_NONE;
	case FLOW_CALL:
		/* A call to the next instruction only reads the program counter, and has no return.
		 */
		return instruction->target == instruction->address + instruction->size ?
			       TRANSFER_UNKNOWN :
			       TRANSFER_CALL;
	case FLOW_RETURN:
		return TRANSFER_RETURN;
	case FLOW_JUMP:
		if (!instruction->has_target)
			return TRANSFER_COMPUTED;
		return instruction->is_conditional ? TRANSFER_BRANCH : TRANSFER_JUMP;
	default:
		return TRANSFER_UNKNOWN;
	}
}

static struct effect decode(const struct effect_cache *cache, uint64_t elf_vaddr)
{
	struct cursor c = code_instructions_at(cache->code, elf_vaddr);
	struct cursor before = code_instructions_at(cache->code, elf_vaddr - sizeof(uint32_t));
	struct instruction instruction;

	if (c.failed || !decoder_next(cache->decoder, &c, elf_vaddr, &instruction) ||
	    instruction.flow == FLOW_UNKNOWN)
		return (struct effect){ .transfer = TRANSFER_UNKNOWN };

	struct effect effect = { .target = instruction.target,
				 .size = instruction.size,
				 .transfer = transfer_of(&instruction),
				 .is_return_instruction = instruction.flow == FLOW_RETURN };
	if (cache->code->abi->arch == ARCH_ARM64)
		effect_of_arm64(&effect, cache->decoder, &instruction, cursor_u32(&before));
	else
		effect_of_x86_64(&effect, cache->decoder, &instruction);
	return effect;
}

size_t effect_cache_find(struct effect_cache *cache, uint64_t elf_vaddr)
{
	uint64_t *index_plus_one = map_at(&cache->index_by_address, elf_vaddr);

	if (!*index_plus_one) {
		array_push(&cache->effects, decode(cache, elf_vaddr));
		*index_plus_one = cache->effects.count;
	}
	return *index_plus_one - 1;
}
