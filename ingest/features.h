/* Features: the sections after a file's data, or records at the start of a pipe. */
#pragma once

#include "ingest/header.h"

enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_IDS = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_KERNEL_RELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_CPU_COUNT = 7,
	FEATURE_CPU_MODEL = 8,
	FEATURE_COMMAND_LINE = 11,
	FEATURE_EVENT_DESCRIPTIONS = 12,
	FEATURE_SAMPLE_TIMES = 21,
	FEATURE_DIRECTORY = 24,

	FEATURE_FIRST_OF_SIMPLEPERF = 128,
	FEATURE_FILES = 128,
	FEATURE_META_INFO = 129,
	FEATURE_FILES2 = 132,
	FEATURE_INITIAL_MAPS = 134,
	FEATURE_LAST_OF_SIMPLEPERF = 134,
};

/*
 * Whether features_read has any use for it. The others, known or not, only describe the machine or
 * the run: the format lets a reader skip them, and most perf releases add one.
 */
bool features_wants(uint64_t feature);
/* Damage costs only the rest of that feature, with a warning. */
void features_read(struct header *header, uint64_t feature, struct cursor bytes);
void features_warn_of_damage(struct header *header);

/* One entry of FEATURE_BUILD_IDS, which a pipe sends as a record. False when it is damaged. */
bool features_read_build_id(struct header *header, struct cursor *entries);
