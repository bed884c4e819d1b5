/* The names of events: where recordings keep them, and what to call those that have none. */
#pragma once

#include "ingest/events.h"

const char *event_builtin_name(const struct event *event, struct arena *arena);

/* Each reads one place that names events. False when it is damaged. */
bool event_names_from_descriptions(struct events *events, struct cursor feature);
bool event_names_from_record(struct events *events, const struct record *type_or_update);
/* simpleperf's lines of "name,type,config". */
void event_names_from_type_info(struct events *events, const char *lines);

/* "cpu_atom/cycles/u" and "cpu_core/cycles/u" are both "cycles:u". Others keep their name. */
const char *event_name_across_cores(const char *name, struct arena *arena);
