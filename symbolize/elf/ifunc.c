/*
 * A resolver returns the address of a variant, so its instructions must form that address. They are
 * searched for the few forms that compilers use. A match counts only if a function starts exactly
 * there, which rules out bytes that merely look like such an instruction.
 */
#include "symbolize/elf/ifunc.h"

#include "base/numbers.h"
#include "base/str.h"
#include "symbolize/elf/symbol_reader.h"
#include "symbolize/unwind/cfi_scan.h"

/* glibc has under 200 IFUNCs, whose resolvers are under 600 bytes long. */
enum { RESOLVER_SIZE_MAX = 4096, VARIANTS_MAX = 1 << 18 };

typedef ARRAY(uint64_t) address_list;

static void find_x86_64_addresses(struct cursor code, uint64_t start, bool is_position_dependent,
				  address_list *found)
{
	enum { LEA = 0x8d, MOV_IMMEDIATE = 0xb8 };

	for (size_t at = 0; at + 5 <= code.size; at++) {
		const uint8_t *bytes = code.data + at;

		/* lea OFFSET(%rip), REGISTER */
		if (at + 7 <= code.size && (bytes[0] & 0xfb) == 0x48 && bytes[1] == LEA &&
		    (bytes[2] & 0xc7) == 0x05) {
			cursor_seek(&code, at + 3);
			array_push(found, start + at + 7 + (uint64_t)(int32_t)cursor_u32(&code));
		} else if (is_position_dependent && (bytes[0] & 0xf8) == MOV_IMMEDIATE) {
			cursor_seek(&code, at + 1);
			array_push(found, cursor_u32(&code));
		}
	}
}

/* The signed 21-bit operand of adr and adrp. */
static uint64_t adr_operand(uint32_t instruction)
{
	uint64_t bits = (instruction >> 5 & 0x7ffff) << 2 | (instruction >> 29 & 3);
	return (bits ^ 1 << 20) - (1 << 20);
}

static void find_arm64_addresses(struct cursor code, uint64_t start, address_list *found)
{
	uint64_t pages[32] = { 0 }; /* what adrp last put into each register */

	while (cursor_left(&code) >= 4) {
		uint64_t address = start + code.pos;
		uint32_t instruction = cursor_u32(&code);
		uint64_t page = pages[instruction >> 5 & 31];

		if ((instruction & 0x9f000000) == 0x10000000) /* adr */
			array_push(found, address + adr_operand(instruction));
		else if ((instruction & 0x9f000000) == 0x90000000) /* adrp */
			pages[instruction & 31] =
				(address & ~0xfffULL) + (adr_operand(instruction) << 12);
		else if ((instruction & 0xffc00000) == 0x91000000) /* add */
			array_push(found, page + (instruction >> 10 & 0xfff));
	}
}

static void find_addresses(const struct elf_file *file, const struct elf_section *text,
			   const struct symbol *resolver, address_list *found)
{
	uint64_t offset = resolver->start - text->elf_vaddr;

	found->count = 0;
	if (offset >= text->size)
		return;

	size_t size = MIN(MIN(text->size - offset, (uint64_t)resolver->size),
			  (uint64_t)RESOLVER_SIZE_MAX);
	struct cursor code = cursor_little_endian(text->bytes + offset, size);
	if (elf_file_arch(file) == ARCH_X86_64)
		find_x86_64_addresses(code, resolver->start,
				      elf_file_header(file)->e_type == ET_EXEC, found);
	else if (elf_file_arch(file) == ARCH_ARM64)
		find_arm64_addresses(code, resolver->start, found);
}

/* Without symbols, only the unwind table says where functions start and end. */
static void list_functions(const struct elf_file *file, struct cfi_listing *functions)
{
	const struct elf_section *section = elf_file_section(file, ".eh_frame");

	if (section && section->bytes)
		cfi_listing_init(
			functions,
			&(struct cfi_section){ .header = elf_file_header(file),
					       .bytes = cursor_over(section->bytes, section->size,
								    elf_file_is_swapped(file)),
					       .elf_vaddr = section->elf_vaddr,
					       .is_eh_frame = true });
}

static int compare_with_start(const void *address, const void *fde)
{
	return COMPARE(*(const uint64_t *)address, ((const struct cfi_fde *)fde)->start);
}

/* glibc also exports sin as sinf64 and sinf32x, which would win for being longer. */
static bool is_for_float_type(const char *name)
{
	static const char *const types[] = { "f32", "f64", "f128", "f32x", "f64x" };

	for (size_t i = 0;
	     strnlen(name, MAX_REWRITTEN_NAME) < MAX_REWRITTEN_NAME && i < COUNT_OF(types); i++)
		if (str_ends_with(name, types[i]))
			return true;
	return false;
}

static void name_variant(struct symtab *tab, const struct cfi_listing *functions, uint64_t start,
			 const char *name)
{
	const struct cfi_fde *fde =
		functions->fdes.count ?
			bsearch(&start, functions->fdes.items, functions->fdes.count, sizeof(*fde),
				compare_with_start) :
			NULL;

	/* With so low a rank, it becomes an alias if the variant has a symbol of its own. */
	if (fde && fde->end - start <= UINT32_MAX)
		symtab_add(tab, (struct symbol){ .start = start,
						 .name = name,
						 .size = (uint32_t)(fde->end - start),
						 .rank = !is_for_float_type(name) });
	else
		symtab_add_alias(tab, start, name);
}

/* clang calls the IFUNC of a function with target_clones "f.ifunc". */
static const char *public_name(struct symtab *tab, const char *name)
{
	size_t length = strnlen(name, MAX_REWRITTEN_NAME);

	if (length == MAX_REWRITTEN_NAME || !str_ends_with(name, ".ifunc"))
		return name;
	return symtab_keep_name(tab, name, length - strlen(".ifunc"));
}

void ifunc_name_variants(struct symtab *tab, const struct elf_file *file,
			 const struct symtab *ifuncs, bool is_stripped)
{
	const struct elf_section *text = elf_file_section(file, ".text");
	size_t count;
	const struct symbol *resolvers = symtab_symbols(ifuncs, &count);
	struct cfi_listing functions = { 0 };
	address_list variants = { 0 };
	size_t named = 0;

	if (!count || !text || !text->bytes)
		return;
	if (is_stripped)
		list_functions(file, &functions);
	for (const struct symbol *resolver = resolvers; resolver < resolvers + count; resolver++) {
		const char *const only_name[] = { resolver->name, NULL };
		const char *const *names = symtab_all_names(ifuncs, resolver);

		find_addresses(file, text, resolver, &variants);
		for (names = names ? names : only_name; *names && named < VARIANTS_MAX; names++) {
			const char *name = public_name(tab, *names);

			array_for_each (variant, &variants)
				name_variant(tab, &functions, *variant, name);
			named += variants.count + 1;
		}
	}
	array_free(&variants);
	cfi_listing_deinit(&functions);
}
