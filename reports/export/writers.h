/* Each may add to the report's warnings. Write errors stay in the FILE. */
#pragma once

#include "reports/export/tracks.h"

/* Beyond so many samples that stand for waits, they are thinned. */
enum { FIREFOX_WAIT_SAMPLES_MAX = 10 * 1000 * 1000 };

void pprof_write(struct stack_report *source, FILE *out);
void speedscope_write(struct stack_report *source, const track_list *tracks, FILE *out);
/* Each is that of the first recording that has it, or NULL. */
struct machine_facts {
	const char *arch;
	const char *device;
	const char *command_line;
};

void firefox_write(struct stack_report *source, const struct machine_facts *machine,
		   const track_list *tracks, FILE *out);
