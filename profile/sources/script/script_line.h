/*
 * The lines that `perf script` prints. Its -F option leaves out any of these fields:
 *
 *	COMM PID/TID [CPU] MISC TIME: PERIOD EVENT: TRACE ADDRESS SYMBOL+OFFSET (BINARY)
 *
 * With a call graph, the last three stand on a line of their own for each frame, after a tab.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A part of a line. */
struct script_text {
	const char *start;
	size_t length;
};

/* The fields that a sample's first line has. */
enum script_field {
	SCRIPT_TID = 1 << 0,
	SCRIPT_TIME = 1 << 1,
	SCRIPT_PERIOD = 1 << 2,
	SCRIPT_EVENT = 1 << 3,
	SCRIPT_FRAME = 1 << 4,
};

struct script_header {
	unsigned fields;
	struct script_text comm; /* either may be empty */
	struct script_text event;
	int32_t pid; /* these three are -1 when absent */
	int32_t tid;
	int32_t cpu;
	uint64_t time; /* in nanoseconds */
	uint64_t period;
	const char *frame;  /* from the address on */
	const char *record; /* what follows PERF_RECORD_ in a line that is no sample; else NULL */
};

/* Any line gives a result, with no fields if it is all taken for the thread's name. */
struct script_header script_parse_header(const char *line);

/* What follows the address, or NULL if the line does not start with one. */
const char *script_skip_address(const char *line, uint64_t *address);

struct script_frame {
	struct script_text symbol; /* without its offset. Either is empty if absent or unknown. */
	struct script_text binary;
	bool names_binary; /* be it as [unknown] */
	bool is_inlined;
};

struct script_frame script_parse_frame(const char *after_address);

/* The line that -F +srcline puts under a frame. */
struct script_source_line {
	struct script_text file; /* empty if unknown */
	uint32_t line;
	bool is_inlined;
};

bool script_parse_source_line(const char *line, struct script_source_line *source);

/* Whether the line has a form that only `perf script` writes. */
bool script_line_is_typical(const char *line);
/* "group:name", as opposed to an event with modifiers. */
bool script_event_is_tracepoint(struct script_text event);
