/*
 * __cxa_demangle has no limits of its own, and a short crafted symbol keeps it busy for years. So
 * the build redirects its calls of malloc, realloc, free and abort to the functions below. It then
 * works in one block of memory and holds no lock, and longjmp stops it when the block is full.
 *
 * That bounds its time as long as its work shows in the name. Only parameter packs can cost time
 * and print nothing, in two ways, and each has a check below.
 */
#include "symbolize/names/llvm_demangler.h"

#ifdef HAVE_LLVM_DEMANGLER

#include <setjmp.h>
#include <stddef.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "symbolize/names/names.h"

enum {
	MEMORY_MAX = 8 * NAME_DEMANGLED_MAX,
	SILENT_STEPS_MAX = 1 << 10, /* for each part of the name that is printed */
	LOCAL_NAMES_MAX = 256,
	PRINT_DEPTH_MAX = 2 * NAME_MANGLED_MAX,
	HEADER_SIZE = sizeof(max_align_t), /* before each allocation, for its size */
};

/* These are the names that symbolize/local.mk gives. */
char *llvm_cxa_demangle(const char *mangled, char *buffer, size_t *size, int *status);
void *llvm_malloc(size_t size);
void *llvm_realloc(void *old, size_t size);
void llvm_free(void *old);
_Noreturn void llvm_abort(void);
_Noreturn void llvm_abort_message(const char *format, ...);

struct llvm_call {
	char *memory;
	size_t used;
	jmp_buf stop;
};

/* Set only while the demangler runs on this thread. */
static _Thread_local struct llvm_call *running;

void llvm_abort(void)
{
	longjmp(running->stop, 1);
}

void llvm_abort_message(const char *format, ...)
{
	(void)format;
	llvm_abort();
}

void *llvm_malloc(size_t size)
{
	if (size > MEMORY_MAX || running->used + HEADER_SIZE + size > MEMORY_MAX)
		llvm_abort();

	char *header = running->memory + running->used;
	memcpy(header, &size, sizeof(size));
	running->used += HEADER_SIZE + roundup(size, (size_t)HEADER_SIZE);
	return header + HEADER_SIZE;
}

void *llvm_realloc(void *old, size_t size)
{
	void *moved = llvm_malloc(size);
	size_t old_size;

	if (!old)
		return moved;
	memcpy(&old_size, (char *)old - HEADER_SIZE, sizeof(old_size));
	return memcpy(moved, old, MIN(size, old_size));
}

void llvm_free(void *old)
{
	(void)old;
}

/* The result lies in the call's memory. NULL on failure. */
static const char *run_until_stopped(const char *mangled, struct llvm_call *call)
{
	if (setjmp(call->stop))
		return NULL;
	running = call;
	call->used = 0;
	return llvm_cxa_demangle(mangled, NULL, NULL, NULL);
}

/*
 * Recursion takes stack in proportion to the symbol's length, with two exceptions. A local name
 * ("Z") takes several times as much. And the type of a conversion operator ("cv") may refer ahead
 * to template arguments, where each such reference can lead through the whole symbol once more.
 */
static bool may_overflow_stack(const char *mangled)
{
	size_t local_names = 0;
	size_t rounds = 1;

	for (const char *at = mangled; (at = strchr(at, 'Z')); at++)
		local_names++;
	for (const char *at = strstr(mangled, "cv"); at && (at = strchr(at + 1, 'T'));)
		rounds += at[1 + strspn(at + 1, "0123456789")] == '_';
	return local_names > LOCAL_NAMES_MAX || rounds * strlen(mangled) > PRINT_DEPTH_MAX;
}

/*
 * The expansion of an empty pack ("JE") is printed and then taken back. So the symbol is first
 * tried with a type ("Di") in the place of each, which takes the same work and keeps what it
 * prints. Inside an identifier the change does no harm, since the length stays.
 */
static bool empty_packs_are_cheap(const char *mangled, struct llvm_call *call)
{
	if (!strstr(mangled, "JE"))
		return true;

	AUTO_FREE char *filled = mem_strdup(mangled);
	for (char *pack = filled; (pack = strstr(pack, "JE"));) {
		pack[0] = 'D';
		pack[1] = 'i';
	}
	return run_until_stopped(filled, call) != NULL;
}

/*
 * A reference to a pack prints nothing while a longer pack is being expanded. Packs that hold only
 * such references can nest, so that their widths multiply.
 */
static bool nested_packs_are_cheap(const char *mangled)
{
	static const char reference_letters[] = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	size_t steps = 1;

	for (const char *pack = mangled; steps <= SILENT_STEPS_MAX && (pack = strchr(pack, 'J'));) {
		size_t length = strspn(++pack, "TSJX") ? strspn(pack, reference_letters) : 0;
		size_t width = 0;

		for (size_t i = 0, open = 1; i < length && open; i++) {
			if (pack[i] == 'J' || pack[i] == 'X' || pack[i] == 'E') {
				open += pack[i] == 'E' ? -1UL : 1;
			} else {
				i += strcspn(pack + i, "_");
				width++;
			}
		}
		steps *= MAX(width, 1);
	}
	return steps <= SILENT_STEPS_MAX;
}

bool llvm_demangler_is_present(void)
{
	return true;
}

bool llvm_demangle(const char *mangled, struct buffer *name)
{
	if (may_overflow_stack(mangled) || !nested_packs_are_cheap(mangled))
		return false;

	AUTO_FREE char *memory = mem_alloc(MEMORY_MAX);
	struct llvm_call call = { .memory = memory };
	const char *result =
		empty_packs_are_cheap(mangled, &call) ? run_until_stopped(mangled, &call) : NULL;
	running = NULL;

	if (!result || strlen(result) > NAME_DEMANGLED_MAX)
		return false;
	buffer_puts(name, result);
	return true;
}

#else

bool llvm_demangler_is_present(void)
{
	return false;
}

bool llvm_demangle(const char *mangled, struct buffer *name)
{
	(void)mangled;
	(void)name;
	return false;
}

#endif
