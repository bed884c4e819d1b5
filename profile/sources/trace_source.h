/* The output of simpleperf's `report-sample --protobuf` as a source. */
#pragma once

#include "profile/sources/source.h"

extern const struct source_kind trace_source_kind;
