/*
 * The resolver's first-level cache: from a runtime address to a frame in one load.
 *
 * The table of an image is filled a function at a time. Code that runs together lies together, so
 * the words in use share few cache lines, where a hash of single addresses would scatter them.
 * Processes that map one image share its table, each through a window of its own.
 */
#pragma once

#include "base/prefetch.h"
#include "symbolize/code_tables.h"
#include "symbolize/extent.h"
#include "symbolize/regions.h"

enum {
	PAGE_BITS = 12,
	/* A word has a frame id above these bits, and in them how many bytes the frame covers. */
	COVERED_BITS = GRANULE_BITS + 1,
	WINDOW_SLOTS = 1 << 12,
};
_Static_assert(FRAMES_LIMIT <= 1 << (32 - COVERED_BITS), "a frame id must fit in a word");

/*
 * A bit of a space id, for a process whose runtime may name code that a file does not. It gets
 * tables apart from other processes', so that it can leave nameless code out of them.
 */
#define SPACE_HAS_GENERATED_CODE ((uint32_t)1 << 31)

/* Whole pages of one address space, and the words for them. A zeroed one holds no address. */
struct code_window {
	uint64_t start;
	uint32_t size;
	uint32_t space_id;
	code_word *words;
};

/* Each worker has its own. Start zeroed but for the tables. */
struct code_index {
	struct code_tables *tables;
	/* Where the last stack ended, in user space and in the kernel. The next may start there. */
	struct code_window recent[2];
	struct code_window last_made;
	struct code_window windows[WINDOW_SLOTS]; /* by space and page */
};

static inline bool code_window_holds(const struct code_window *window, uint64_t runtime_addr)
{
	return runtime_addr - window->start < window->size;
}

/* For an address that the window holds. False if its word has not been filled. */
static inline bool code_window_find(const struct code_window *window, uint64_t runtime_addr,
				    uint32_t *frame)
{
	uint64_t offset = runtime_addr - window->start;
	uint32_t word =
		atomic_load_explicit(&window->words[offset >> GRANULE_BITS], memory_order_acquire);

	*frame = word >> COVERED_BITS;
	return offset % GRANULE_SIZE < word % (1 << COVERED_BITS);
}

/* Gives the frame to the part of an address's extent that is in its page. */
void code_window_fill(const struct code_window *window, uint64_t runtime_addr, struct extent extent,
		      uint32_t frame);

/*
 * The window that holds an address of the region, until the next call. NULL if the region has only
 * a part of that page, or there is no table.
 */
const struct code_window *code_index_open(struct code_index *index, uint32_t space_id,
					  const struct region *region, uint64_t runtime_addr);

static inline struct code_window *code_index_slot(struct code_index *index, uint32_t space_id,
						  uint64_t runtime_addr)
{
	uint64_t page = runtime_addr >> PAGE_BITS;

	/* Neighbouring pages get neighbouring slots; the upper bits keep libraries apart. */
	return &index->windows[(page + (page >> 12) * 2731 + space_id * 1237) % WINDOW_SLOTS];
}

/* Starts to fetch the word of an address that is about to be sought. */
static inline void code_index_prefetch(struct code_index *index, uint32_t space_id,
				       uint64_t runtime_addr)
{
	const struct code_window *window = &index->recent[(int64_t)runtime_addr < 0];

	if (!code_window_holds(window, runtime_addr))
		window = code_index_slot(index, space_id, runtime_addr);
	if (code_window_holds(window, runtime_addr))
		prefetch(&window->words[(runtime_addr - window->start) >> GRANULE_BITS]);
}

/* Likewise, if it is in the window where the last stack ended. This takes no branch. */
static inline void code_index_prefetch_near(const struct code_index *index, uint64_t runtime_addr)
{
	const struct code_window *window = &index->recent[false];

	/* NOLINTNEXTLINE(performance-no-int-to-ptr): a prefetch may point anywhere. */
	prefetch((const void *)((uintptr_t)window->words +
				((uint32_t)(runtime_addr - window->start) >> GRANULE_BITS) *
					sizeof(code_word)));
}

/* The part of a chain that lies in one address space. */
struct chain_part {
	const uint64_t *addresses;
	size_t count;
	uint32_t space_id;
	bool in_kernel;
	bool may_have_marker; /* see chain_borrow */
	/* These turn a caller's address into one inside its call instruction. */
	uint64_t mask;
	uint64_t step_back;
};

static inline uint64_t chain_part_address(const struct chain_part *part, size_t at)
{
	return at ? (part->addresses[at] & part->mask) - part->step_back : part->addresses[0];
}

/*
 * The hot loop. Stores frames from position `at` on until an address is not known, and returns its
 * position. Most callers are in the window of their callee, which stays in registers.
 */
__attribute__((always_inline)) static inline size_t
code_index_find(struct code_index *index, const struct chain_part part, size_t at, uint32_t *frames)
{
	struct code_window *recent = &index->recent[part.in_kernel];
	struct code_window window = { .start = recent->start,
				      .size = recent->space_id == part.space_id ? recent->size : 0,
				      .words = recent->words };

	for (uint64_t address = chain_part_address(&part, at);;
	     address = (part.addresses[at] & part.mask) - part.step_back) {
		if (__builtin_expect(!code_window_holds(&window, address), false)) {
			window = *code_index_slot(index, part.space_id, address);
			if (window.space_id != part.space_id ||
			    !code_window_holds(&window, address))
				return at;
			*recent = window;
		}
		if (!code_window_find(&window, address, &frames[at]) || ++at == part.count)
			return at;
	}
}
