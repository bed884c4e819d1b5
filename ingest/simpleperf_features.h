/* The features that only simpleperf writes. Each reader returns false at damage. */
#pragma once

#include "ingest/header.h"

bool simpleperf_read_files(struct header *header, struct cursor c);
bool simpleperf_read_files2(struct header *header, struct cursor c);
bool simpleperf_read_meta_info(struct header *header, struct cursor c);
