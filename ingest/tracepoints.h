/* The fields of tracepoints, from the formats that a recorder copies out of tracefs. */
#pragma once

#include "ingest/raw_sample.h"

/* Gives each tracepoint among the events its integer fields. False when the data is damaged. */
bool tracepoints_read_formats(struct events *events, struct cursor tracing_data);

/* From the raw data of a sample. Signed values are extended; 0 if the data is too short. */
uint64_t event_field_read(const struct event_field *field, const struct raw_sample *sample);
