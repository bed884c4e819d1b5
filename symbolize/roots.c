#include "symbolize/roots.h"

#include "base/str.h"

static const struct {
	unsigned roles;
	const char *names; /* each with a space before and after it */
} named_roles[] = {
	{ ROLE_ROOT | ROLE_MAIN, " main " },
	/* glibc, and its loader */
	{ ROLE_ROOT, " __libc_start_call_main generic_start_main __libc_csu_init start_thread"
		     " __start_context __startcontext _dl_start _dl_start_user _dl_start_final " },
	{ ROLE_ROOT | ROLE_BOOTSTRAP,
	  " _start __libc_start_main __libc_start_main_impl __libc_start_main_alias_1"
	  " __libc_start_main_alias_2 " },
	{ ROLE_ROOT | ROLE_CLONE, " clone __clone __GI___clone thread_start __bionic_clone " },
	{ ROLE_ROOT | ROLE_CLONE | ROLE_BOOTSTRAP, " clone3 __clone3 __GI___clone3 " },
	/* musl */
	{ ROLE_ROOT, " _start_c libc_start_main_stage2 libc_start_init __libc_start_init start_c11"
		     " _dlstart _dlstart_c __dls2 __dls3 " },
	/* bionic, with its linker's names as stored and as simpleperf shows them */
	{ ROLE_ROOT, " __libc_init _start_main __start_thread _ZL15__pthread_startPv"
		     " __pthread_start(void*) __dl__start [linker]_start __dl___linker_init"
		     " [linker]__linker_init " },
	/* Go: goroutines, and the scheduler, which begins afresh on the system stack */
	{ ROLE_ROOT, " runtime.goexit runtime.main runtime.rt0_go runtime.mstart runtime.mstart0"
		     " runtime.mcall runtime.morestack " },
	{ ROLE_STACK_SWITCH, " runtime.systemstack runtime.asmcgocall runtime.nanotime1"
			     " runtime.walltime runtime.vgetrandom1 time.now " },
	/* Boost.Context, QEMU, PHP, Ruby, wasmtime and libuContext */
	{ ROLE_ROOT, " make_fcontext coroutine_trampoline zend_fiber_trampoline fiber_entry"
		     " wasmtime_fiber_start libucontext_trampoline " },
	/* Linux: new threads, and each CPU's idle thread */
	{ ROLE_ROOT, " ret_from_fork ret_from_fork_asm ret_from_kernel_thread kernel_thread_helper"
		     " child_rip kthread kernel_init start_kernel rest_init start_secondary"
		     " secondary_start_kernel cpu_startup_entry cpu_idle " },
	{ ROLE_EXEC_OR_EXIT,
	  " do_exit do_group_exit begin_new_exec flush_old_exec load_elf_binary"
	  " bprm_execve search_binary_handler do_execveat_common"
	  " __do_execve_file execve __execve __GI_execve __GI___execve _exit _Exit __GI__exit " },
};

unsigned roles_of_name(const char *name)
{
	enum { LONGEST = 40 };
	/* A symbol version, Go's ABI and the suffix of a compiler's clone are no part of the name.
	 */
	static const char *const suffixes[] = { "@", ".abi0", ".isra.", ".constprop.", ".cold" };
	char word[LONGEST + 3] = " ";
	size_t length = strnlen(name, LONGEST + 1);

	if (length > LONGEST || strchr(name, ' '))
		return 0;
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		const char *suffix = strstr(name, suffixes[i]);
		if (suffix && (size_t)(suffix - name) < length)
			length = (size_t)(suffix - name);
	}
	memcpy(word + 1, name, length);
	word[length + 1] = ' ';
	for (size_t i = 0; i < COUNT_OF(named_roles); i++)
		if (strstr(named_roles[i].names, word))
			return named_roles[i].roles;
	return 0;
}

static bool is_c_library(const char *path)
{
	static const char *const prefixes[] = { "libc.so",     "libc-",	    "libpthread.so",
						"libpthread-", "libc.musl", "ld-musl-" };
	const char *name = path_basename(path);

	return str_starts_with_any(name, prefixes, COUNT_OF(prefixes)) &&
	       !str_starts_with(name, "libc-client");
}

void frame_roles_deinit(struct frame_roles *roles)
{
	array_free(&roles->by_frame);
}

unsigned frame_roles_decide(struct frame_roles *roles, uint32_t frame)
{
	const struct frame_key *key = &frame_table_get(roles->table, frame)->key;
	unsigned found = ROLE_DECIDED | (key->raw ? roles_of_name(key->raw) : ROLE_NAMELESS);

	if (!key->raw && !key->binary)
		found |= ROLE_UNMAPPED;
	if (key->binary && is_c_library(key->binary))
		found |= ROLE_IN_LIBC;
	/* musl's name for its thread routine is too common to go by elsewhere. */
	if (found & ROLE_IN_LIBC && key->raw && str_equal(key->raw, "start"))
		found |= ROLE_ROOT;
	found |= (key->flags & FRAME_KERNEL ? ROLE_IN_KERNEL : 0) |
		 (key->flags & FRAME_JIT ? ROLE_IN_JIT : 0) |
		 (key->flags & FRAME_INLINED ? ROLE_INLINED : 0);
	array_extend(&roles->by_frame, frame + 1);
	roles->by_frame.items[frame] = (uint16_t)found;
	return found;
}

bool roots_find_named(struct frame_roles *roles, struct frame_span span,
		      struct root_candidates *candidates)
{
	candidates->count = 0;
	for (size_t at = span.depth; at-- && candidates->count < ROOT_CANDIDATES;) {
		unsigned found = frame_roles_of(roles, span.frames[at]);

		if (found & (ROLE_UNMAPPED | ROLE_INLINED))
			continue;
		candidates->at[candidates->count] = at;
		candidates->roles[candidates->count++] = found;
		if (found & ROLE_ROOT && (at || !(found & ROLE_CLONE)))
			return true;
	}
	return false;
}

bool roots_seems_libc_start(struct frame_roles *roles, struct frame_span span, size_t at)
{
	const unsigned wanted = ROLE_IN_LIBC | ROLE_NAMELESS;

	return at && (frame_roles_of(roles, span.frames[at]) & wanted) == wanted &&
	       !(frame_roles_of(roles, span.frames[at - 1]) & (ROLE_IN_LIBC | ROLE_IN_KERNEL));
}

bool roots_in_exec_or_exit(struct frame_roles *roles, struct frame_span stack, size_t kernel_depth)
{
	/* Registers alone can give two user frames: the program counter and the link register. */
	if (!kernel_depth || stack.depth > kernel_depth + 2)
		return false;
	for (size_t i = 0; i < stack.depth; i++)
		if (frame_roles_of(roles, stack.frames[i]) & ROLE_EXEC_OR_EXIT)
			return true;
	return false;
}

enum truncation roots_judge_kernel(struct frame_roles *roles, struct frame_span kernel,
				   bool may_be_kernel_thread)
{
	struct root_candidates candidates;

	if (roots_find_named(roles, kernel, &candidates))
		return TRUNCATION_NONE;
	if (!may_be_kernel_thread || roots_in_exec_or_exit(roles, kernel, kernel.depth))
		return TRUNCATION_EXEC_OR_EXIT;
	/* Without names, the kernel's unwinder is trusted once it has found a caller. */
	return kernel.depth > 1 && frame_roles_of(roles, kernel.frames[kernel.depth - 1]) &
					   ROLE_NAMELESS ?
		       TRUNCATION_NONE :
		       TRUNCATION_IN_KERNEL;
}

enum truncation roots_judge_named(struct frame_roles *roles, struct frame_span stack,
				  enum truncation cause)
{
	struct frame_span kernel = { .frames = stack.frames };
	struct root_candidates candidates;

	while (kernel.depth < stack.depth &&
	       frame_roles_of(roles, stack.frames[kernel.depth]) & ROLE_IN_KERNEL)
		kernel.depth++;
	if (kernel.depth == stack.depth)
		return roots_judge_kernel(roles, kernel, true);

	struct frame_span user = { .frames = stack.frames + kernel.depth,
				   .depth = stack.depth - kernel.depth };
	if (roots_find_named(roles, user, &candidates))
		return TRUNCATION_NONE;
	for (size_t i = 0; i < candidates.count; i++)
		if (roots_seems_libc_start(roles, user, candidates.at[i]))
			return TRUNCATION_NONE;
	if (roots_in_exec_or_exit(roles, stack, kernel.depth))
		return TRUNCATION_EXEC_OR_EXIT;
	if (candidates.count && candidates.roles[0] & ROLE_IN_JIT &&
	    cause == TRUNCATION_NO_FRAME_POINTER)
		return TRUNCATION_IN_JIT;
	/* The start-up code of a stripped static program looks like any other. */
	for (size_t i = 0; i < candidates.count; i++)
		if ((candidates.roles[i] & (ROLE_NAMELESS | ROLE_IN_JIT)) != ROLE_NAMELESS)
			return cause;
	return candidates.count > 1 ? TRUNCATION_UNKNOWN : cause;
}
