/*
 * Which event a name stands for. Recorders and their versions spell one event in many ways:
 * cycles:P, cpu/cycles/P, cpu_core/cycles:ppp/, cpu-cycles, or by the CPU's own code, r003c.
 */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* Whose raw event codes a recording uses. */
enum cpu_vendor { VENDOR_UNKNOWN, VENDOR_INTEL, VENDOR_AMD, VENDOR_ARM };

/* From `uname -m` and the CPU's model name. Either may be NULL. */
enum cpu_vendor cpu_vendor_of(const char *machine, const char *model);

/*
 * The name without the CPU's PMU, and with a generic name for a raw code: "cpu_atom/cycles/u" and
 * Intel's "r3c:u" give "cycles:u". Any other name is returned as it is.
 */
const char *event_generic_name(const char *name, enum cpu_vendor vendor, struct arena *arena);
/* Whether the name is of the event's copy for one type of core, on a hybrid CPU. */
bool event_is_of_core_type(const char *name);

/* "ns", "cycles", "instructions" or "events". Raw codes need event_generic_name first. */
const char *event_unit_of_name(const char *name);

/* Whether both count the same thing in the same modes. Precision and sampling rate may differ. */
bool event_names_agree(const char *a, const char *b);
/* The same, in any modes. */
bool event_counters_agree(const char *a, const char *b);
/* As event_names_agree, but a name that was typed without modifiers stands for any modes. */
bool event_name_selects(const char *typed, const char *name);
