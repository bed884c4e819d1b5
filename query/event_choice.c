#include "query/event_choice.h"

#include "base/str.h"
#include "ingest/event_identity.h"

void event_choice_deinit(struct event_choice *choice)
{
	array_free(&choice->slot_plus_one);
	array_free(&choice->slots);
	array_free(&choice->field_by_event);
}

/* "cycles" will do for "cycles:u" and "cycles/period=9/", and "sched_switch" without its group. */
static bool is_short_for(const char *typed, const char *name)
{
	const char *colon = strchr(name, ':');

	return (str_starts_with(name, typed) && strchr(":/", name[strlen(typed)])) ||
	       (colon && str_equal(colon + 1, typed) && strlen(typed) > strlen("ppp"));
}

const struct profile_event *event_named(const struct profile *profile, const char *name)
{
	array_for_each (event, &profile->events)
		if (str_equal(event->name, name) || str_equal(event->family, name))
			return event;
	array_for_each (event, &profile->events)
		if (is_short_for(name, event->name) || is_short_for(name, event->family))
			return event;
	array_for_each (event, &profile->events)
		if (event_name_selects(name, event->family))
			return event;
	return NULL;
}

static const struct profile_event *waits_of(const struct profile *profile)
{
	array_for_each (event, &profile->events)
		if (event->is_wait)
			return event;
	return NULL;
}

const struct profile_event *event_default(const struct profile *profile)
{
	array_for_each (event, &profile->events)
		if (event->measures_running && event->samples && !event->is_second_choice)
			return event;
	array_for_each (event, &profile->events)
		if (event->measures_running && event->samples)
			return event;
	array_for_each (event, &profile->events)
		if (event->samples)
			return event;
	return &profile->events.items[0];
}

static void put_in_last_slot(struct event_choice *choice, const struct profile *profile,
			     const struct profile_event *event)
{
	struct event_slot *slot = array_last(&choice->slots);

	choice->slot_plus_one.items[event - profile->events.items] = (uint32_t)choice->slots.count;
	slot->has_waits |= event->is_wait;
	slot->has_running |= !event->is_wait;
}

/* `typed` is the name that the event was asked for by, if it was. */
static void add_slot(struct event_choice *choice, const struct profile *profile,
		     const struct profile_event *event, const char *typed, enum off_cpu_mode mode)
{
	const struct profile_event *waits = waits_of(profile);
	/* Waits from switch records alone would bury the functions under [no stack]. */
	bool is_mixed = mode == OFF_CPU_MIXED || (mode == OFF_CPU_UNSAID && waits &&
						  !str_equal(waits->name, BARE_WAITS_NAME));

	if (waits && (mode == OFF_CPU_OFF || (event->starts_wait && mode != OFF_CPU_ON)))
		event = waits;

	bool one_core_type =
		typed && str_equal(typed, event->name) && !str_equal(typed, event->family);
	array_push(&choice->slots, (struct event_slot){ one_core_type ? event->name : event->family,
							event->unit, event->call_graph });
	put_in_last_slot(choice, profile, event);
	array_for_each (copy, &profile->events)
		if (!one_core_type && str_equal(copy->family, event->family) &&
		    !str_equal(copy->name, event->name))
			put_in_last_slot(choice, profile, copy);
	if (waits && is_mixed && event->measures_running && str_equal(event->unit, waits->unit) &&
	    !choice->slot_plus_one.items[waits - profile->events.items])
		put_in_last_slot(choice, profile, waits);
}

static bool no_such_event(const struct profile *profile, const char *name, struct error *err)
{
	AUTO_BUFFER struct buffer known = { 0 };

	array_for_each (event, &profile->events)
		if (!event->is_derived)
			buffer_printf(&known, "%s%s", known.size ? ", " : "", event->name);
	return error_set(err, ERROR_USAGE, "it has no event '%s', only %s", name,
			 buffer_text(&known));
}

/* Commas also stand between the slashes of "cpu/event=0x3c,umask=0/". */
static size_t length_of_first_name(const char *names)
{
	bool in_terms = false;
	size_t length = 0;

	for (; names[length] && (in_terms || names[length] != ','); length++)
		in_terms ^= names[length] == '/';
	return length;
}

static bool add_named(struct event_choice *choice, const struct profile *profile, const char *names,
		      enum off_cpu_mode mode, struct error *err)
{
	for (size_t length;; names += length + 1) {
		length = length_of_first_name(names);

		AUTO_FREE char *name = mem_strndup(names, length);
		const struct profile_event *event = event_named(profile, name);
		if (!event)
			return no_such_event(profile, name, err);
		if (!choice->slot_plus_one.items[event - profile->events.items])
			add_slot(choice, profile, event, name, mode);
		if (!names[length])
			return true;
	}
}

static bool mode_shows(enum off_cpu_mode mode, const struct profile_event *event)
{
	switch (mode) {
	case OFF_CPU_UNSAID:
		return !event->is_derived;
	case OFF_CPU_ON:
		return !event->is_wait && !event->starts_wait;
	case OFF_CPU_OFF:
		return event->is_wait;
	default:
		return !event->starts_wait;
	}
}

static void add_all(struct event_choice *choice, const struct profile *profile,
		    enum off_cpu_mode mode, enum event_coverage coverage)
{
	const struct profile_event *first = event_default(profile);

	array_push(&choice->slots,
		   (struct event_slot){ first->family, first->unit, first->call_graph });
	array_for_each (event, &profile->events)
		if (mode_shows(mode, event) ||
		    (coverage == COVERS_ALL_EVENTS && mode == OFF_CPU_UNSAID))
			put_in_last_slot(choice, profile, event);
}

static size_t index_of_field(const struct profile_event *event, const char *name)
{
	size_t index = 0;

	while (index < event->field_count && !str_equal(event->fields[index], name))
		index++;
	return index;
}

static bool no_such_field(const struct profile *profile, const struct profile_event *lacking,
			  const char *name, struct error *err)
{
	AUTO_BUFFER struct buffer known = { 0 };

	array_for_each (event, &profile->events) {
		for (size_t i = 0; i < event->field_count; i++) {
			if (!i)
				buffer_printf(&known, "; %s has", event->name);
			buffer_printf(&known, "%s %s", i ? "," : "", event->fields[i]);
		}
	}
	return error_set(err, ERROR_USAGE, "%s has no field '%s' to weigh by%s",
			 lacking ? lacking->name : "it", name,
			 known.size ? buffer_text(&known) : "; only tracepoints have fields");
}

/* Without a name, the event is the first with that field, and with samples if there is one. */
static bool weigh_by_field(struct event_choice *choice, const struct profile *profile,
			   const char *name, struct error *err)
{
	const struct profile_event *first = NULL;

	array_for_each (event, &profile->events)
		if (index_of_field(event, name) < event->field_count &&
		    (!first || (event->samples && !first->samples)))
			first = event;
	if (!choice->slots.count && !first)
		return no_such_field(profile, NULL, name, err);
	if (!choice->slots.count)
		add_slot(choice, profile, first, NULL, OFF_CPU_ON);

	array_for_each (event, &profile->events) {
		size_t index = index_of_field(event, name);

		if (choice->slot_plus_one.items[event - profile->events.items] &&
		    index == event->field_count)
			return no_such_field(profile, event, name, err);
		array_push(&choice->field_by_event, (uint32_t)index);
	}
	array_for_each (slot, &choice->slots)
		slot->unit = name;
	return true;
}

static void add_waits_and_running(struct event_choice *choice, const struct profile *profile)
{
	const struct profile_event *running = event_default(profile);

	add_slot(choice, profile, waits_of(profile), NULL, OFF_CPU_OFF);
	if (running->measures_running)
		add_slot(choice, profile, running, NULL, OFF_CPU_ON);
}

bool event_choice_make(struct event_choice *choice, const struct profile *profile,
		       const struct event_request *request, enum event_coverage coverage,
		       struct error *err)
{
	enum off_cpu_mode mode = request->off_cpu;
	bool keeps_apart = coverage >= COVERS_RECORDED_EVENTS;

	*choice = (struct event_choice){ 0 };
	array_extend(&choice->slot_plus_one, profile->events.count);
	if ((mode == OFF_CPU_OFF || coverage == COVERS_WAITS) && !waits_of(profile))
		return error_set(err, ERROR_USAGE,
				 "it has no off-CPU time; record with `perfsift record --off-cpu`, "
				 "or with simpleperf --trace-offcpu");
	if (coverage == COVERS_WAITS) {
		add_waits_and_running(choice, profile);
		return true;
	}
	if (request->weight_field ||
	    (keeps_apart && mode == OFF_CPU_UNSAID && request->names.count))
		mode = OFF_CPU_ON;
	array_for_each (names, &request->names)
		if (!add_named(choice, profile, *names, mode, err))
			return false;
	if (request->weight_field && !weigh_by_field(choice, profile, request->weight_field, err))
		return false;
	if (!choice->slots.count && keeps_apart)
		add_all(choice, profile, mode, coverage);
	else if (!choice->slots.count)
		add_slot(choice, profile, event_default(profile), NULL, mode);
	if (choice->slots.count > 1 && coverage == COVERS_ONE_EVENT)
		return error_set(
			err, ERROR_USAGE,
			"unlike events cannot be added up: give one --event, or use `top`");
	return true;
}
