#include "reports/trend/phrases.h"

#include <math.h>

#include "base/str.h"
#include "reports/comparison/present.h"

char *phrase_title(const struct trend *trend)
{
	size_t count = trend->points.count;

	return mem_printf("Trend over %s point%s, from %s to %s", units_count(count).text,
			  plural(count), trend_label(trend, 0), trend_label(trend, count - 1));
}

char *phrase_scope(const struct trend *trend)
{
	const struct side *all = &trend->comparison.sides[SIDE_HEAD];
	struct buffer line = { 0 };

	present_describe_scope(&trend->comparison, &line);
	buffer_printf(&line, "; %s run%s", units_count(all->runs.count).text,
		      plural(all->runs.count));
	if (all->per > 0)
		buffer_printf(&line, "; costs per unit of work (%g a run)", all->per);
	if (all->is_per_range)
		buffer_puts(&line, "; costs per range");
	return buffer_release(&line);
}

char *phrase_place(const struct trend *trend, const struct trend_change *change)
{
	if (change->kind == CHANGE_CREEP)
		return mem_printf("from %s to %s", trend_label(trend, change->first),
				  trend_label(trend, change->last));
	if (change->last > change->first + 1)
		return mem_printf("after %s, by %s", trend_label(trend, change->first),
				  trend_label(trend, change->last));
	return mem_printf("at %s", trend_label(trend, change->last));
}

char *phrase_reserve(const struct trend_change *change, const struct change_cause *cause)
{
	if (cause->doubt)
		return mem_printf("the cause may be that %s", cause->doubt);
	if (change->rests_on_one_run)
		return mem_strdup("it rests on one run, which may have been disturbed");
	if (change->kind == CHANGE_STEP && change->after == 0)
		return mem_strdup("the rule has matched nothing since; was a function renamed?");
	return NULL;
}

const char *change_kind_name(enum change_kind kind)
{
	static const char *const names[] = {
		[CHANGE_STEP] = "step", [CHANGE_CREEP] = "creep", [CHANGE_SPIKE] = "spike"
	};

	return names[kind];
}

const char *phrase_no_change(const struct rule_history *history)
{
	if (history->fault)
		return history->fault;
	if (!history_has_cost(history))
		return "matches nothing";
	return isnan(history->course.noise) ? "too few runs to tell" : "no change beyond noise";
}
