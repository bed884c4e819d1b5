/*
 * The records between the samples: those that change processes, and those that describe or count.
 */
#pragma once

#include "ingest/header.h"
#include "ingest/processes.h"

enum sideband_result { SIDEBAND_CHANGE, SIDEBAND_NOTHING, SIDEBAND_MALFORMED };

/* For MMAP, MMAP2, COMM, FORK, EXIT and KSYMBOL. */
enum sideband_result sideband_decode_change(struct header *header, const struct record *record,
					    struct process_change *change);

/* For records whose time does not matter. False when the rest of the recording cannot be read. */
bool sideband_note(struct header *header, const struct record *record, struct error *err);
