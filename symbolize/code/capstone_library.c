#include "symbolize/code/capstone_library.h"

#include <dlfcn.h>

#include "base/once.h"

#define TEXT_OF(number) #number
#define LIBRARY_NAME(major) "libcapstone.so." TEXT_OF(major)

#ifdef STATIC_BINARY

static bool load(struct capstone_library *library)
{
	*library = (struct capstone_library){ .open = cs_open,
					      .close = cs_close,
					      .option = cs_option,
					      .malloc = cs_malloc,
					      .free = cs_free,
					      .disasm_iter = cs_disasm_iter,
					      .regs_access = cs_regs_access };
	return true;
}

#else

/* Linking it would make every start pay for relocating its tables, which doubles the start's cost.
 */
static bool load(struct capstone_library *library)
{
	void *handle = dlopen(LIBRARY_NAME(CS_API_MAJOR), RTLD_NOW);

	if (!handle)
		return false;
	*library = (struct capstone_library){ .open = dlsym(handle, "cs_open"),
					      .close = dlsym(handle, "cs_close"),
					      .option = dlsym(handle, "cs_option"),
					      .malloc = dlsym(handle, "cs_malloc"),
					      .free = dlsym(handle, "cs_free"),
					      .disasm_iter = dlsym(handle, "cs_disasm_iter"),
					      .regs_access = dlsym(handle, "cs_regs_access") };
	return library->open && library->close && library->option && library->malloc &&
	       library->free && library->disasm_iter && library->regs_access;
}

#endif

/* Capstone sorts a global table during its first x86 instruction, without a lock. */
static void warm_up(const struct capstone_library *library)
{
	const uint8_t *nop = (const uint8_t[]){ 0x90 };
	csh handle;

	if (library->open(CS_ARCH_X86, CS_MODE_64, &handle) != CS_ERR_OK)
		return;
	library->option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	cs_insn *decoded = library->malloc(handle);
	if (!decoded)
		mem_exhausted();
	library->disasm_iter(handle, &nop, &(size_t){ 1 }, &(uint64_t){ 0 }, decoded);
	library->free(decoded, 1);
	library->close(&handle);
}

const struct capstone_library *capstone_library_get(struct error *err)
{
	static struct capstone_library library;
	static struct once once;
	static bool is_loaded;

	if (once_begin(&once)) {
		is_loaded = load(&library);
		if (is_loaded)
			warm_up(&library);
		once_end(&once);
	}
	if (is_loaded)
		return &library;
	error_format(err, ERROR_UNSUPPORTED, "the disassembler, %s, cannot be loaded",
		     LIBRARY_NAME(CS_API_MAJOR));
	return NULL;
}
