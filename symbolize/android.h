/*
 * Java on Android as simpleperf shows it: ART's frames removed, JIT code under its method's name.
 */
#pragma once

#include "symbolize/location.h"

/* Marks trampolines, and moves a JIT-compiled method to its dex file. */
void android_refine(struct location *location);
/* The second of those alone. Gives the method's symbol, or NULL if no dex file has it. */
const struct symbol *android_move_to_dex(struct location *location);
/* Appends the name from before ProGuard, if the location has one. */
void android_restore_name(const struct location *location, struct buffer *name);
/* Whether the mapping says that R8 made the method up. */
bool android_is_synthesized(const struct location *location);

/* Edits a leaf-first stack in place, and returns its new depth. `addresses` may be NULL. */
size_t android_edit_stack(const struct frame_table *table, bool shows_art_frames, uint32_t *frames,
			  uint64_t *addresses, size_t depth);

struct java_methods;
void java_methods_destroy(struct java_methods *methods);
