/*
 * A runtime maps its jitdump as it opens it, so that profilers see the path. That moment is in both
 * files, and links their clocks even when the recording was made without -k mono.
 */
#include "symbolize/jit_clock.h"

#include "base/numbers.h"

#define MILLISECOND UINT64_C(1000000)
/* How far the mapping may be from the header's time stamp, and from the first record's. */
#define HEADER_ERROR (20 * MILLISECOND)
#define FIRST_RECORD_ERROR (250 * MILLISECOND)
/* A header that is older than this at the first record is on another clock. */
#define MAX_HEADER_AGE (3600000 * MILLISECOND)

/* NTP slews CLOCK_MONOTONIC by at most one part in this many. */
enum { DRIFT_DIVISOR = 2000 };

static struct time_range around(uint64_t time, uint64_t error)
{
	return (struct time_range){ .from = saturating_sub(time, error),
				    .to = saturating_add(time, error) };
}

static uint64_t to_tsc(const struct recording_facts *facts, uint64_t time)
{
	return (uint64_t)(((__uint128_t)(time - facts->tsc_zero) << (facts->tsc_shift & 63)) /
			  facts->tsc_mult);
}

struct time_range jit_clock_convert(const struct header *header, struct jitdump_clock clock,
				    uint64_t mapped_at, uint64_t time)
{
	const struct recording_facts *facts = &header->facts;

	if (clock.uses_tsc ? facts->tsc_mult != 0 : facts->uses_monotonic_clock)
		return around(clock.uses_tsc ? to_tsc(facts, time) : time, 0);
	/* perf describes a process that was already running with records of no real time. */
	if (clock.uses_tsc || !header->orders_by_time || mapped_at <= 1 || time < mapped_at)
		return around(0, UINT64_MAX);

	uint64_t elapsed = time - mapped_at;
	bool has_header_time =
		clock.opened_at && clock.first_record_at - clock.opened_at < MAX_HEADER_AGE;
	return around(
		saturating_add(has_header_time ? clock.opened_at : clock.first_record_at, elapsed),
		(has_header_time ? HEADER_ERROR : FIRST_RECORD_ERROR) + elapsed / DRIFT_DIVISOR);
}
