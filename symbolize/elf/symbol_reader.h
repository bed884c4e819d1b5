/* The entries of one .symtab or .dynsym, whatever the file's class and byte order. */
#pragma once

#include "symbolize/elf/elf_file.h"

/* A name that has to be copied to be changed is left alone if it is longer than this. */
enum { MAX_REWRITTEN_NAME = 4096 };

struct elf_symbol {
	const char *name; /* in the file, and not yet read */
	uint64_t value;
	uint64_t size;
	uint32_t section; /* SHN_UNDEF unless it is defined in a section */
	uint8_t type;	  /* STT_* */
	uint8_t binding;  /* STB_* */
};

struct symbol_reader {
	size_t count;
	const char *names; /* may be pointed at a copy */
	size_t names_size;
	Elf *elf;
	Elf_Data *entries;
	Elf_Data *large_indexes;
	bool has_thumb_bit;
};

/* `table` is one of the file's sections. On failure nothing is held. */
bool symbol_reader_init(struct symbol_reader *reader, const struct elf_file *file,
			const struct elf_section *table, struct error *err);
void symbol_reader_deinit(struct symbol_reader *reader);

/* False for an entry that is not there or has no name. A function's Thumb bit is cleared. */
bool symbol_reader_get(const struct symbol_reader *reader, size_t index, struct elf_symbol *symbol);
