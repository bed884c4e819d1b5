#include "base/mapping.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t page_size; /* 0 until mapping is allowed */
static atomic_bool has_lost_pages;

void mapping_allow(void)
{
	page_size = (size_t)sysconf(_SC_PAGESIZE);
}

bool mapping_is_allowed(void)
{
	return page_size != 0;
}

bool mapping_replace_lost_page(void *address)
{
	char *page = (char *)address - (uintptr_t)address % page_size;

	has_lost_pages = true;
	return mmap(page, page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
	       MAP_FAILED;
}

bool mapping_has_lost_pages(void)
{
	return has_lost_pages;
}

void mapping_forget_lost_pages(void)
{
	has_lost_pages = false;
}
