/* Records inside other records: zstd slices, and simpleperf's SPLIT pieces. */
#pragma once

#include <zstd.h>

#include "base/buffer.h"
#include "base/warnings.h"
#include "ingest/record.h"

/*
 * All compressed records of one file are slices of a single zstd stream that is never finished,
 * and a slice can end in the middle of an inner record. A zeroed unpacker is ready.
 */
struct unpacker {
	ZSTD_DStream *zstd;
	ZSTD_inBuffer slice;
	bool drained;
	bool swap;
	const char *damage;
	struct buffer plain;
	size_t delivered;
};

/* Warns if the stream was corrupt or ended inside a record, and leaves the unpacker zeroed. */
void unpacker_finish(struct unpacker *unpacker, struct warnings *warnings);

/* The record must stay in place until unpacker_next has returned false. */
void unpacker_feed(struct unpacker *unpacker, const struct record *compressed);
/* The record's bytes hold until the next call. False when the slice is used up. */
bool unpacker_next(struct unpacker *unpacker, struct record *record);

/* Gathers the body of a SPLIT record. */
void split_pieces_add(struct buffer *pieces, const struct record *piece);
/* The record that the pieces make, which last_epoch in them. False if they make none. */
bool split_pieces_join(const struct buffer *pieces, bool swap, struct record *whole);
