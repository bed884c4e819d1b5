/* One entry of a resolved stack. Frames are interned, so stacks are arrays of frame ids. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Snapshots store these bits. */
enum frame_flag {
	FRAME_KERNEL = 1 << 0,
	FRAME_JIT = 1 << 1,
	FRAME_INLINED = 1 << 2,
	FRAME_MARK = 1 << 3,  /* no code at all, such as [truncated] */
	FRAME_LABEL = 1 << 4, /* the name of a thread or process, kept as it is */
	FRAME_JAVA = 1 << 5,  /* interpreted or JIT-compiled by ART */
	FRAME_ART = 1 << 6,   /* ART's interpreter and its stubs */
	FRAME_JNI_TRAMPOLINE = 1 << 7,
	FRAME_STANDARD_LIBRARY = 1 << 10, /* inlined, from one of its source files */
};

#define FRAME_TRUNCATED_NAME "[truncated]"

/* The identity of a frame. */
struct frame_key {
	const char *raw; /* the symbol as stored; NULL when unresolved */
	/* A recorded path, the same for all frames of a build; NULL with no mapping. */
	const char *binary;
	const char *build_id; /* in hex; NULL when unknown */
	const char *file;     /* NULL unless lines were asked for and found */
	uint32_t line;
	uint32_t flags;
	/* The function's other raw names, sorted and separated by newlines; NULL if it has none. */
	const char *aliases;
	/* The path that this frame ran from, if it is not `binary`. */
	const char *other_path;
	/* For code without a name, if --unresolved asks for them and they are known; else 0. */
	uint64_t nameless_start; /* of its function */
	uint64_t nameless_address;
};

/* The address in the name of a nameless frame; 0 if it has none. */
static inline uint64_t frame_nameless_place(const struct frame_key *key)
{
	return key->nameless_address ? key->nameless_address : key->nameless_start;
}

static inline const char *frame_recorded_path(const struct frame_key *key)
{
	return key->other_path ? key->other_path : key->binary;
}

/* One of frame_key.aliases. */
struct frame_alias {
	const char *raw;
	const char *full;
	const char *qualified;
};

struct frame {
	struct frame_key key;
	/* Never NULL: an unresolved frame has "[libfoo.so]" or "[unknown]" for all three. */
	const char *full;      /* demangled, with parameters */
	const char *qualified; /* without them */
	const char *shown;     /* as --names and --rename ask */
	const struct frame_alias *aliases;
	size_t alias_count;
	/* Dense ids, equal for frames with the same... */
	uint32_t name_id;     /* shown name */
	uint32_t function_id; /* shown name and binary */
	uint32_t binary_id;   /* binary */
};
