#include "query/window.h"

#include <math.h>

#include "base/str.h"
#include "query/matcher.h"

bool duration_parse(const char *text, struct duration *duration, struct error *err)
{
	static const struct {
		const char *name;
		uint64_t nanoseconds;
	} units[] = { { "ns", 1 },
		      { "us", 1000 },
		      { "\u00b5s", 1000 },
		      { "ms", 1000000 },
		      { "s", 1000000000 },
		      { "m", 60000000000 },
		      { "min", 60000000000 },
		      { "h", 3600000000000 } };
	size_t digits = strspn(text, "0123456789.");
	const char *unit = text + digits + strspn(text + digits, " ");
	AUTO_FREE char *number = mem_strndup(text, digits);
	char *end;
	long double value = strtold(number, &end);

	*duration = (struct duration){ .is_given = true };
	if (digits && !*end) {
		duration->is_percent = str_equal(unit, "%");
		duration->percent = (double)value;
		if ((duration->is_percent && value <= 100) || (!*unit && value == 0))
			return true;
		for (size_t i = 0; i < COUNT_OF(units); i++) {
			long double nanoseconds = roundl(value * (long double)units[i].nanoseconds);
			if (str_equal(unit, units[i].name) &&
			    nanoseconds < (long double)INT64_MAX) {
				duration->nanoseconds = (uint64_t)nanoseconds;
				return true;
			}
		}
	}
	return error_set(err, ERROR_USAGE, "'%s' is not a time such as 1.5s, 200ms or 10%%", text);
}

bool window_is_requested(const struct window_request *request)
{
	return request->from.is_given || request->to.is_given || request->tail.is_given ||
	       request->until_last || request->after_first;
}

static void describe_duration(struct buffer *text, const char *word, struct duration duration)
{
	if (duration.is_percent)
		buffer_printf(text, ", %s %.12g%%", word, duration.percent);
	else if (duration.is_given)
		buffer_printf(text, ", %s %.12g s", word, (double)duration.nanoseconds / 1e9);
}

char *window_describe(const struct window_request *request, const struct profile *profile)
{
	const char *packed = profile_find_fact(profile, FACT_WINDOW);
	AUTO_BUFFER struct buffer text = { 0 };

	describe_duration(&text, "from", request->from);
	describe_duration(&text, "to", request->to);
	describe_duration(&text, "the last", request->tail);
	if (request->after_first)
		buffer_printf(&text, ", after the first %s",
			      pattern_describe(request->after_first));
	if (request->until_last)
		buffer_printf(&text, ", until the last %s", pattern_describe(request->until_last));
	if (!text.size)
		return packed ? mem_strdup(packed) : NULL;

	const char *own = buffer_text(&text) + strlen(", ");
	/* The same tail or anchor cuts nothing more the second time. */
	if (!packed || (str_equal(packed, own) && !request->from.is_given &&
			!request->to.is_percent && !request->tail.is_percent))
		return mem_strdup(own);
	return mem_printf("%s; of that, %s", packed, own);
}

uint64_t window_reach_back(const struct window_request *request)
{
	if (!request->tail.is_given || request->tail.is_percent || request->to.is_given ||
	    request->until_last || request->after_first)
		return UINT64_MAX;
	return request->tail.nanoseconds;
}

static uint64_t length_in(struct time_range times, struct duration duration)
{
	if (!duration.is_percent)
		return duration.nanoseconds;
	return (uint64_t)((long double)time_range_length(times) * duration.percent / 100);
}

static bool find_anchor(struct anchors *anchors, struct anchor anchor, uint64_t *time,
			struct error *err)
{
	if (!anchors_find(anchors, &anchor, err))
		return false;
	*time = anchor.time;
	if (anchor.is_found)
		return true;

	AUTO_FREE char *suggestion = matcher_suggest(anchor.pattern, anchor.frames, false);
	return error_set(err, ERROR_NO_MATCH, "the anchor %s is in no sample%s",
			 pattern_describe(anchor.pattern), suggestion);
}

bool window_resolve(const struct window_request *request, struct frame_table *frames,
		    struct anchors *anchors, struct time_range *window, struct error *err)
{
	struct time_range times = anchors->profile->times;

	if (!anchors->profile->has_times)
		return error_set(err, ERROR_USAGE,
				 "it has no time stamps, so no window can be cut from it");

	*window = times;
	if (request->until_last &&
	    !find_anchor(anchors, (struct anchor){ request->until_last, frames, true }, &window->to,
			 err))
		return false;
	if (request->after_first &&
	    !find_anchor(anchors, (struct anchor){ request->after_first, frames, false },
			 &window->from, err))
		return false;
	if (request->from.is_given)
		window->from = MAX(window->from,
				   saturating_add(times.from, length_in(times, request->from)));
	if (request->to.is_given)
		window->to =
			MIN(window->to, saturating_add(times.from, length_in(times, request->to)));
	if (request->tail.is_given) {
		uint64_t start = saturating_sub(window->to, length_in(times, request->tail));
		bool has_other_start = request->from.is_given || request->after_first;
		window->from = has_other_start || time_range_is_empty(times) ?
				       MAX(window->from, start) :
				       start;
	}
	return true;
}
