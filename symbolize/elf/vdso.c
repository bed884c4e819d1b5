#include "symbolize/elf/vdso.h"

#include <link.h>
#include <sys/auxv.h>

struct elf_file *vdso_open_own(void)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number.
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	struct error ignored;

	if (!header)
		return NULL;
	/* The whole file is mapped, and its section headers come last. */
	size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	return elf_file_from_memory(VDSO_PATH, header, size, &ignored);
}
