#include "ingest/event_identity.h"

#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/str.h"

/* The letters that perf takes after an event's name. */
#define MODIFIERS "ukhIGHpPSDWebRX"

/* A name taken apart: PMU/TERM,TERM/MODIFIERS, EVENT/TERM/MODIFIERS or EVENT:MODIFIERS. */
struct event_spelling {
	bool has_pmu;
	struct buffer counter; /* the event and the terms that decide what is counted */
	struct buffer modifiers;
};

#define AUTO_SPELLING __attribute__((cleanup(spelling_deinit)))

static void spelling_deinit(struct event_spelling *spelling)
{
	buffer_deinit(&spelling->counter);
	buffer_deinit(&spelling->modifiers);
}

bool event_is_of_core_type(const char *name)
{
	static const char *const pmus[] = { "cpu_core/", "cpu_atom/", "cpu_lowpower/", "armv7_",
					    "armv8_",	 "armv9_",    "apple_" };

	return str_starts_with_any(name, pmus, COUNT_OF(pmus)) && strchr(name, '/');
}

/* The PMU that perf picks by itself for the event, so that naming it adds nothing. */
static bool starts_with_default_pmu(const char *name)
{
	static const char *const pmus[] = { "cpu/", "cpum_cf/", "default_core/", "software/" };

	return event_is_of_core_type(name) || str_starts_with_any(name, pmus, COUNT_OF(pmus));
}

static void add_term(struct event_spelling *spelling, char *term)
{
	static const char *const ignored[] = { "period=",    "freq=", "call-graph=", "stack-size=",
					       "max-stack=", "time=", "name=" };
	char *colon = strrchr(term, ':');

	if (colon && colon[1] && !colon[1 + strspn(colon + 1, MODIFIERS)]) {
		buffer_puts(&spelling->modifiers, colon + 1);
		*colon = '\0';
	}
	if (*term && !str_starts_with_any(term, ignored, COUNT_OF(ignored)))
		buffer_printf(&spelling->counter, "%s%s", spelling->counter.size ? "," : "", term);
}

static struct event_spelling parse_name(const char *name)
{
	struct event_spelling spelling = { 0 };
	AUTO_FREE char *copy = mem_strdup(name);
	char *open = strchr(copy, '/');
	char *close = strrchr(copy, '/');
	char *terms = copy;

	if (open != close) {
		buffer_puts(&spelling.modifiers, close + 1 + (close[1] == ':'));
		*close = '\0';
		spelling.has_pmu = starts_with_default_pmu(name);
		terms = spelling.has_pmu ? open + 1 : copy;
	}
	while (terms)
		add_term(&spelling, strsep(&terms, ",/"));
	buffer_text(&spelling.counter);
	buffer_text(&spelling.modifiers);
	return spelling;
}

static const char *without_alias(const char *counter)
{
	static const char *const aliases[][2] = {
		{ "cpu-cycles", "cycles" },
		{ "branches", "branch-instructions" },
		{ "idle-cycles-frontend", "stalled-cycles-frontend" },
		{ "idle-cycles-backend", "stalled-cycles-backend" },
		{ "faults", "page-faults" },
		{ "cs", "context-switches" },
		{ "migrations", "cpu-migrations" },
		/* The vendors' names: Intel's, AMD's and Arm's. */
		{ "cpu_clk_unhalted.thread", "cycles" },
		{ "cpu_clk_unhalted.thread_p", "cycles" },
		{ "cpu_clk_unhalted.core", "cycles" },
		{ "cpu_clk_unhalted.core_p", "cycles" },
		{ "inst_retired.any", "instructions" },
		{ "inst_retired.any_p", "instructions" },
		{ "ls_not_halted_cyc", "cycles" },
		{ "ex_ret_instr", "instructions" },
		{ "cpu_cycles", "cycles" },
		{ "inst_retired", "instructions" },
	};

	for (size_t i = 0; i < COUNT_OF(aliases); i++)
		if (strcasecmp(counter, aliases[i][0]) == 0)
			return aliases[i][1];
	return counter;
}

enum cpu_vendor cpu_vendor_of(const char *machine, const char *model)
{
	if (machine && (str_starts_with(machine, "aarch64") || str_starts_with(machine, "arm")))
		return VENDOR_ARM;
	if (model && strstr(model, "Intel"))
		return VENDOR_INTEL;
	return model && strstr(model, "AMD") ? VENDOR_AMD : VENDOR_UNKNOWN;
}

/* From "r3c", "event=0x3c,umask=0" and the like. False if the terms say anything more. */
static bool parse_raw_code(const char *terms, uint64_t *code)
{
	static const struct {
		const char *prefix;
		int base, shift;
	} forms[] = { { "r", 16, 0 },
		      { "config=", 0, 0 },
		      { "event=", 0, 0 },
		      { "umask=", 0, 8 },
		      { "type-4-config-", 16, 0 } };

	for (*code = 0; *terms; terms += *terms == ',') {
		size_t i = 0;
		char *end;

		while (i < COUNT_OF(forms) && !str_starts_with(terms, forms[i].prefix))
			i++;
		if (i == COUNT_OF(forms))
			return false;
		terms += strlen(forms[i].prefix);
		*code |= (uint64_t)strtoull(terms, &end, forms[i].base) << forms[i].shift;
		if (end == terms || (*end && *end != ','))
			return false;
		terms = end;
	}
	return true;
}

/* The codes that the kernel maps its generic events to, on every core of the vendor. */
static const char *name_of_raw_code(const char *terms, enum cpu_vendor vendor)
{
	static const struct {
		const char *name;
		uint64_t by_vendor[VENDOR_ARM + 1];
	} events[] = {
		{ "cycles", { [VENDOR_INTEL] = 0x3c, [VENDOR_AMD] = 0x76, [VENDOR_ARM] = 0x11 } },
		{ "instructions",
		  { [VENDOR_INTEL] = 0xc0, [VENDOR_AMD] = 0xc0, [VENDOR_ARM] = 0x08 } },
		{ "branch-instructions", { [VENDOR_INTEL] = 0xc4, [VENDOR_AMD] = 0xc2 } },
		{ "branch-misses",
		  { [VENDOR_INTEL] = 0xc5, [VENDOR_AMD] = 0xc3, [VENDOR_ARM] = 0x10 } },
		{ "cache-references", { [VENDOR_INTEL] = 0x4f2e, [VENDOR_ARM] = 0x04 } },
		{ "cache-misses", { [VENDOR_INTEL] = 0x412e, [VENDOR_ARM] = 0x03 } },
	};
	uint64_t code;

	if (!parse_raw_code(terms, &code) || !code)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(events); i++)
		if (events[i].by_vendor[vendor] == code)
			return events[i].name;
	return NULL;
}

const char *event_generic_name(const char *name, enum cpu_vendor vendor, struct arena *arena)
{
	AUTO_SPELLING struct event_spelling spelling = parse_name(name);
	const char *counter = spelling.counter.data;
	/* Apple's cores have codes of their own. */
	const char *known =
		str_starts_with(name, "apple_") ? NULL : name_of_raw_code(counter, vendor);
	/* Bare terms are no name that perf would take, but copies on a hybrid CPU need one name. */
	bool drops_pmu = spelling.has_pmu && *counter &&
			 (event_is_of_core_type(name) || !strchr(counter, '='));

	if (!known && !drops_pmu)
		return name;
	return arena_printf(arena, "%s%s%s", known ? known : counter,
			    spelling.modifiers.size ? ":" : "", spelling.modifiers.data);
}

const char *event_unit_of_name(const char *name)
{
	static const char *const units[][2] = { { "cpu-clock", "ns" },
						{ "task-clock", "ns" },
						{ "cycles", "cycles" },
						{ "instructions", "instructions" } };
	AUTO_SPELLING struct event_spelling spelling = parse_name(name);

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (strcasecmp(without_alias(spelling.counter.data), units[i][0]) == 0)
			return units[i][1];
	return "events";
}

/* A bit for each modifier that narrows what is counted. perf adds H, for the host, by itself. */
static unsigned modes_of(const char *modifiers)
{
	bool user = strchr(modifiers, 'u');
	bool kernel = strchr(modifiers, 'k');
	bool only_hypervisor = !user && !kernel && strchr(modifiers, 'h');
	bool only_guest = strchr(modifiers, 'G') && !strchr(modifiers, 'H');

	return (user && !kernel) | (kernel && !user) << 1 | only_hypervisor << 2 | only_guest << 3;
}

static bool names_match(const char *left, const char *right, bool left_may_omit_modes)
{
	AUTO_SPELLING struct event_spelling a = parse_name(left);
	AUTO_SPELLING struct event_spelling b = parse_name(right);

	return strcasecmp(without_alias(a.counter.data), without_alias(b.counter.data)) == 0 &&
	       ((left_may_omit_modes && !a.modifiers.size) ||
		modes_of(a.modifiers.data) == modes_of(b.modifiers.data));
}

bool event_names_agree(const char *a, const char *b)
{
	return names_match(a, b, false);
}

bool event_counters_agree(const char *left, const char *right)
{
	AUTO_SPELLING struct event_spelling a = parse_name(left);
	AUTO_SPELLING struct event_spelling b = parse_name(right);

	return strcasecmp(without_alias(a.counter.data), without_alias(b.counter.data)) == 0;
}

bool event_name_selects(const char *typed, const char *name)
{
	return names_match(typed, name, true);
}
