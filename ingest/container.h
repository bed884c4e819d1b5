/* The outer layout of a perf.data: its file header, attr table and feature table. */
#pragma once

#include "ingest/header.h"
#include "ingest/input.h"

/* Whether the bytes start a perf.data, even of a kind that container_read then refuses. */
bool container_recognizes(const uint8_t *head, size_t size);

/*
 * Fills the header with what stands outside the stream of records. Damage to the features costs
 * only those, with a warning. A stream in file mode is first made seekable.
 */
bool container_read(struct input *input, struct header *header, struct error *err);
