#include "reports/export/gzip_pieces.h"

#include <endian.h>
#include <libdeflate.h>
#include <zlib.h>

#include "base/lock.h"
#include "base/turns.h"
#include "base/workers.h"

struct gzip_member {
	pthread_mutex_t lock; /* for the next three */
	piece_maker *make;
	void *context;
	size_t pieces;

	struct turns turns; /* for the rest */
	FILE *out;
	uint32_t checksum;
	uint32_t size; /* modulo 2^32, as gzip has it */
};

static bool take_piece(struct gzip_member *member, struct buffer *piece, size_t *number)
{
	LOCK_UNTIL_RETURN(&member->lock);

	piece->size = 0;
	member->make(member->context, piece);
	*number = member->pieces;
	member->pieces += piece->size != 0;
	return piece->size != 0;
}

/* The flush ends the piece on a whole byte, so that another may follow. */
static void compress_piece(z_stream *stream, const struct buffer *piece, struct buffer *packed)
{
	deflateReset(stream);
	stream->next_in = (Bytef *)piece->data;
	stream->avail_in = (uInt)piece->size;
	packed->size = 0;
	do {
		stream->next_out = (Bytef *)buffer_reserve(packed, GZIP_PIECE_SIZE);
		stream->avail_out = GZIP_PIECE_SIZE;
		deflate(stream, Z_SYNC_FLUSH);
		packed->size += GZIP_PIECE_SIZE - stream->avail_out;
	} while (!stream->avail_out);
}

static bool write_pieces(void *context, unsigned worker, struct error *err)
{
	struct gzip_member *member = context;
	AUTO_BUFFER struct buffer piece = { 0 };
	AUTO_BUFFER struct buffer packed = { 0 };
	z_stream stream = { 0 };

	(void)worker;
	(void)err;
	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		mem_exhausted();
	for (size_t number; take_piece(member, &piece, &number);) {
		uint32_t checksum = libdeflate_crc32(0, piece.data, piece.size);

		compress_piece(&stream, &piece, &packed);
		turn_begin(&member->turns, number);
		fwrite(packed.data, 1, packed.size, member->out);
		member->checksum =
			(uint32_t)crc32_combine(member->checksum, checksum, (z_off_t)piece.size);
		member->size += (uint32_t)piece.size;
		turn_end(&member->turns);
	}
	deflateEnd(&stream);
	return true;
}

void gzip_pieces_write(FILE *out, piece_maker *make, void *context, unsigned workers)
{
	/* As in RFC 1952: deflate, no name or time, the fastest level, Unix. */
	static const uint8_t header[] = { 0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 4, 3 };
	static const uint8_t empty_last_block[] = { 3, 0 };
	struct gzip_member member = { .make = make, .context = context, .out = out };
	struct error never;

	fwrite(header, 1, sizeof(header), out);
	workers_run(workers, write_pieces, &member, &never);

	uint32_t trailer[] = { htole32(member.checksum), htole32(member.size) };
	fwrite(empty_last_block, 1, sizeof(empty_last_block), out);
	fwrite(trailer, 1, sizeof(trailer), out);
}
