/* Finds the root of a stack by the names of its frames. Each frame's name is looked at once. */
#pragma once

#include "symbolize/frame_table.h"
#include "symbolize/truncation.h"

enum frame_role {
	ROLE_DECIDED = 1 << 0,
	ROLE_ROOT = 1 << 1, /* a process, thread, kernel thread, goroutine or fiber starts in it */
	ROLE_MAIN =
		1 << 2, /* a root that is the program's, and proves nothing about the recorder */
	ROLE_CLONE = 1 << 3, /* a root only as a caller: the parent thread runs it too */
	ROLE_BOOTSTRAP =
		1 << 4, /* a root that may call only more of the C library's start-up code */
	ROLE_STACK_SWITCH = 1 << 5, /* its callers are on another stack */
	ROLE_EXEC_OR_EXIT = 1 << 6,
	ROLE_NAMELESS = 1 << 7,
	ROLE_UNMAPPED = 1 << 8,
	ROLE_INLINED = 1 << 9,
	ROLE_IN_LIBC = 1 << 10,
	ROLE_IN_KERNEL = 1 << 11,
	ROLE_IN_JIT = 1 << 12,
};

/* One thread's cache. Start zeroed but for the table. */
struct frame_roles {
	const struct frame_table *table;
	ARRAY(uint16_t) by_frame;
};

void frame_roles_deinit(struct frame_roles *roles);
unsigned frame_roles_decide(struct frame_roles *roles, uint32_t frame);

static inline unsigned frame_roles_of(struct frame_roles *roles, uint32_t frame)
{
	unsigned known = frame < roles->by_frame.count ? roles->by_frame.items[frame] : 0;
	return known ? known : frame_roles_decide(roles, frame);
}

/* The roles that a function has by its name alone. */
unsigned roles_of_name(const char *name);

/*
 * A start routine without a frame pointer leaves anything in that register, so the kernel may add
 * a few stray frames after the root. The root is sought among this many outer frames.
 */
enum { ROOT_CANDIDATES = 4 };

/* Positions in a leaf-first stack, from the outermost in. Unmapped and inlined frames are left out.
 */
struct root_candidates {
	size_t at[ROOT_CANDIDATES];
	unsigned roles[ROOT_CANDIDATES];
	size_t count;
};

/* The frames of one address space, leaf first. */
struct frame_span {
	const uint32_t *frames;
	size_t depth;
};

/*
 * Whether a candidate is a root by name. If so it is the last one, and its callees are not listed.
 */
bool roots_find_named(struct frame_roles *roles, struct frame_span span,
		      struct root_candidates *candidates);

/*
 * For a nameless frame whose code cannot be read. When the C library calls into another binary at
 * the outer end of a stack, it is nearly always starting main or a thread.
 */
bool roots_seems_libc_start(struct frame_roles *roles, struct frame_span span, size_t at);

/* Judges a stack without user frames. A kernel thread has no address space of its own. */
enum truncation roots_judge_kernel(struct frame_roles *roles, struct frame_span kernel,
				   bool may_be_kernel_thread);

/* Whether a whole sample, with this many kernel frames, lacks callers because of execve or exit. */
bool roots_in_exec_or_exit(struct frame_roles *roles, struct frame_span stack, size_t kernel_depth);

/*
 * Judges a stack of which only names are left. `cause` is why its recorder loses callers. A stack
 * none of whose outer frames has a name cannot be judged.
 */
enum truncation roots_judge_named(struct frame_roles *roles, struct frame_span stack,
				  enum truncation cause);
