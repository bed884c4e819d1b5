#include "ingest/nested_records.h"

enum { UNPACK_STEP = 256 << 10 };

void unpacker_finish(struct unpacker *unpacker, struct warnings *warnings)
{
	if (!unpacker->damage && unpacker->delivered < unpacker->plain.size)
		unpacker->damage = "ends inside a record";
	if (unpacker->damage)
		warn(warnings, WARN_CORRUPT_COMPRESSION, .detail = unpacker->damage);
	ZSTD_freeDStream(unpacker->zstd);
	buffer_deinit(&unpacker->plain);
	*unpacker = (struct unpacker){ 0 };
}

void unpacker_feed(struct unpacker *unpacker, const struct record *compressed)
{
	struct cursor body = record_body(compressed);

	/* The newer type is padded, and the padding must not reach the decoder. */
	if (compressed->type == RECORD_COMPRESSED2)
		body = cursor_take(&body, cursor_u64(&body));
	if (body.failed)
		unpacker->damage = "has a slice that is longer than its record";
	if (!unpacker->zstd)
		unpacker->zstd = ZSTD_createDStream();
	if (!unpacker->zstd)
		mem_exhausted();
	unpacker->slice = (ZSTD_inBuffer){ body.data, body.size, 0 };
	unpacker->swap = compressed->swap;
	unpacker->drained = false;
}

static void unpack_more(struct unpacker *unpacker)
{
	struct buffer *plain = &unpacker->plain;

	if (unpacker->delivered) {
		plain->size -= unpacker->delivered;
		memmove(plain->data, plain->data + unpacker->delivered, plain->size);
		unpacker->delivered = 0;
	}

	ZSTD_outBuffer out = { buffer_reserve(plain, UNPACK_STEP), UNPACK_STEP, 0 };
	if (ZSTD_isError(ZSTD_decompressStream(unpacker->zstd, &out, &unpacker->slice)))
		unpacker->damage = "is corrupt";
	plain->size += out.pos;
	unpacker->drained = unpacker->slice.pos == unpacker->slice.size && out.pos < out.size;
}

static bool take_whole_record(struct unpacker *unpacker, struct record *record)
{
	size_t left = unpacker->plain.size - unpacker->delivered;
	if (left < RECORD_HEADER_SIZE)
		return false;

	*record = record_at((uint8_t *)unpacker->plain.data + unpacker->delivered, unpacker->swap);
	if (!record_is_plausible(record)) {
		unpacker->damage = "holds something that is not a record";
		return false;
	}
	if (record->size > left)
		return false;
	unpacker->delivered += record->size;
	return true;
}

bool unpacker_next(struct unpacker *unpacker, struct record *record)
{
	while (!take_whole_record(unpacker, record)) {
		if (unpacker->drained || unpacker->damage)
			return false;
		unpack_more(unpacker);
	}
	return true;
}

void split_pieces_add(struct buffer *pieces, const struct record *piece)
{
	struct cursor body = record_body(piece);

	/* What is dropped here makes split_pieces_join fail. */
	if (pieces->size + body.size <= RECORD_SIZE_LIMIT)
		buffer_append(pieces, body.data, body.size);
}

bool split_pieces_join(const struct buffer *pieces, bool swap, struct record *whole)
{
	if (pieces->size < RECORD_HEADER_SIZE)
		return false;
	*whole = record_at((const uint8_t *)pieces->data, swap);
	return record_is_plausible(whole) && whole->size <= pieces->size;
}
