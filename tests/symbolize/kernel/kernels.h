/* Loading a recorded kernel in a test, with "symfs" in the scratch folder as the symfs. */
#pragma once

#include "symbolize/kernel/kallsyms_search.h"
#include "symbolize/kernel/kernel.h"
#include "symbolize/kernel/module.h"
#include "symbolize/kernel/running.h"
#include "tests/symbolize/elf/binaries.h"

#define KERNEL_START UINT64_C(0xffffffff81000000)
#define BOOT_SHIFT UINT64_C(0x200000)

struct test_kernel {
	struct finder *finder;
	struct kernel *kernel;
	struct warnings warnings;
};

/* A kernel of another machine, with ID_A for an id, whose _text lay at the address. */
struct recorded_kernel kernel_at(uint64_t text_address);

#define AUTO_KERNEL __attribute__((cleanup(test_kernel_deinit)))
struct test_kernel test_kernel_load(struct kernel_options options, struct recorded_kernel recorded);
void test_kernel_deinit(struct test_kernel *loaded);

/* "" where there is none. */
const char *kernel_name(const struct test_kernel *loaded, uint64_t address, const char *module);
void assert_warning(const struct test_kernel *loaded, const char *kind, const char *part);
/* What kernel_write_kallsyms writes must give the same names from `first` to `last`. */
void assert_written_copy_agrees(const struct test_kernel *loaded, struct recorded_kernel recorded,
				uint64_t first, uint64_t last);
