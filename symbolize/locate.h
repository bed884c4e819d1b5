/* From a runtime address in a known map to a function: the rules for each kind of binary. */
#pragma once

#include "ingest/address_space.h"
#include "symbolize/location.h"

/* Equal values of runtime_addr - bias have equal locations, in whichever process. */
uint64_t locate_bias(struct image *image, const struct mapping *mapping);

struct location locate(struct image *image, const struct mapping *mapping, uint64_t runtime_addr);

/* The address as the image's symbols, DWARF and CFI have it. False when that is unknown. */
bool locate_vaddr(struct image *image, const struct mapping *mapping, uint64_t runtime_addr,
		  uint64_t *elf_vaddr);

/* The location as a frame. `storage` may be used for the name. */
struct frame_key location_frame(const struct location *location, struct buffer *storage);
