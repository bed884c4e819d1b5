/* The text of /proc/kallsyms as a table of functions. It gives no sizes, only starts. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"
#include "symbolize/elf/symtab.h"

/* Addresses that locate the kernel proper; 0 for those that are not listed. */
struct kallsyms_landmarks {
	uint64_t anchor;
	uint64_t text_start;  /* _stext */
	uint64_t text_end;    /* _etext */
	uint64_t data_end;    /* _edata */
	uint64_t last_loaded; /* the last symbol of code or writable data, which perf loads */
	uint64_t highest;
};

/* A zeroed one is empty. */
struct kallsyms {
	struct symtab *symbols;
	struct kallsyms_landmarks landmarks;
};

/*
 * Lines that make no sense are skipped; text without the address of any function is an error, which
 * leaves the table empty. `anchor` names a symbol whose address is wanted, or is NULL. Errors leave
 * out the path.
 */
bool kallsyms_read(struct kallsyms *table, int fd, const char *anchor, struct error *err);
bool kallsyms_parse(struct kallsyms *table, const char *text, size_t size, const char *anchor,
		    struct error *err);
void kallsyms_deinit(struct kallsyms *table);

/*
 * As kernel_function_at, by the table's own addresses. *owner is NULL for the kernel proper, and
 * is left alone when there is no name.
 */
const char *kallsyms_find(const struct kallsyms *table, uint64_t address, const char *module,
			  const char **owner);

enum kallsyms_part { KALLSYMS_KERNEL, KALLSYMS_MODULES };

/* These append lines from which kallsyms_parse gets the same names, `shift` higher. */
void kallsyms_write(const struct kallsyms *table, enum kallsyms_part part, uint64_t shift,
		    struct buffer *text);
void kallsyms_write_symtab(const struct symtab *tab, uint64_t shift, struct buffer *text);
/* Goes before all other lines. */
void kallsyms_write_anchor(const char *name, uint64_t address, struct buffer *text);
