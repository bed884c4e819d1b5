/* The format is that of tools/perf/Documentation/jitdump-specification.txt in the Linux sources. */
#pragma once

enum { JITDUMP_MAGIC = 0x4A695444, JITDUMP_HEADER_SIZE = 40, JITDUMP_RECORD_HEADER_SIZE = 16 };
enum { JITDUMP_LOAD = 0, JITDUMP_MOVE = 1, JITDUMP_LINES = 2, JITDUMP_UNWIND_DATA = 4 };
