#include "profile/event_families.h"

#include "base/interner.h"
#include "base/str.h"
#include "ingest/event_identity.h"

static const char *fact_of(const struct profile *profile, const char *key)
{
	array_for_each (fact, &profile->facts)
		if (str_equal(fact->key, key))
			return fact->value;
	return NULL;
}

/* What is known of the events that have one family. */
struct family_members {
	const char *whole_name; /* of the first that counts on all cores */
	bool has_other_whole;
	bool has_core_type;
};

/*
 * Events of one family are added up. That is right for the copies on a hybrid CPU, and for events
 * of different recordings. But two spellings in one recording have each counted everything.
 */
static void separate_repeats(struct profile *profile)
{
	struct interner families = { 0 };
	AUTO_FREE struct family_members *all = mem_zeroed(profile->events.count, sizeof(*all));

	array_for_each (event, &profile->events) {
		uint32_t id = interner_add_string(&families, event->family);

		if (event_is_of_core_type(event->name))
			all[id].has_core_type = true;
		else if (all[id].whole_name)
			all[id].has_other_whole |= !str_equal(event->name, all[id].whole_name);
		else
			all[id].whole_name = event->name;
	}
	array_for_each (event, &profile->events) {
		struct family_members members = all[interner_find_string(&families, event->family)];

		if (members.has_other_whole || (members.whole_name && members.has_core_type &&
						profile->merged_recordings <= 1))
			event->family = event->name;
	}
	interner_deinit(&families);
}

void profile_identify_events(struct profile *profile)
{
	enum cpu_vendor vendor =
		cpu_vendor_of(fact_of(profile, "arch"), fact_of(profile, "cpu_model"));

	array_for_each (event, &profile->events) {
		event->family = event_generic_name(event->name, vendor, &profile->arena);
		if (str_equal(event->unit, "events"))
			event->unit = event_unit_of_name(event->family);
	}
	separate_repeats(profile);
}
