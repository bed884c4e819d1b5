/* Writes one gzip member of any size, from pieces that workers compress at once. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/buffer.h"

/* About how large a piece should be. */
enum { GZIP_PIECE_SIZE = 256 << 10 };

/* Fills an empty buffer with the next piece, or leaves it empty at the end. One call at a time. */
typedef void piece_maker(void *context, struct buffer *piece);

/* The bytes do not depend on the number of workers. Write errors stay in the FILE. */
void gzip_pieces_write(FILE *out, piece_maker *make, void *context, unsigned workers);
