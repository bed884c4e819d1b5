/* The GNU build id, which says whether a file on disk is the one that ran. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BUILD_ID_MAX = 20 };

/*
 * Recorders cut longer ids to 20 bytes and may pad shorter ones with zeros, so unused bytes are
 * always zero and comparison ignores the size.
 */
struct build_id {
	uint8_t bytes[BUILD_ID_MAX];
	uint8_t size; /* 0: unknown */
};

struct build_id_text {
	char hex[2 * BUILD_ID_MAX + 1];
};

/* An id of nothing but zeros is unknown. */
struct build_id build_id_from_bytes(const void *bytes, size_t size);
/* Accepts hex digits with an optional 0x. */
bool build_id_parse(const char *text, size_t length, struct build_id *id);
struct build_id_text build_id_format(const struct build_id *id);
bool build_id_equal(const struct build_id *a, const struct build_id *b);
