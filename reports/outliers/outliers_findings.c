#include "reports/outliers/outliers_findings.h"

#include <string.h>

#include "reports/outliers/labels.h"

static int compare_weights(const void *left, const void *right)
{
	return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void find_hottest(const struct fleet *fleet, const struct shape *pool,
			 struct class_stats *stats)
{

	array_for_each (share, &pool->shares) {
		const char *name = interner_string(
			&fleet->names, fleet_node(fleet, fleet_node(fleet, share->node).parent).id);

		if (fleet_node(fleet, share->node).id != SELF_NAME ||
		    share->fraction < stats->hottest_fraction)
			continue;
		if (!stats->hottest || share->fraction > stats->hottest_fraction ||
		    strcmp(name, stats->hottest) < 0) {
			stats->hottest = name;
			stats->hottest_fraction = share->fraction;
		}
	}
}

struct class_stats outliers_class_stats(const struct outliers *self,
					const struct member_class *class)
{
	size_t count = class->members.count;
	AUTO_FREE uint64_t *weights = mem_zeroed(count, sizeof(*weights));
	struct class_stats stats = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct cost cost = self->fleet.members.items[class->members.items[i]].cost;

		cost_add(&stats.total, cost);
		weights[i] = cost.weight;
	}
	qsort(weights, count, sizeof(*weights), compare_weights);
	stats.least = weights[0];
	stats.median =
		weights[(count - 1) / 2] + (weights[count / 2] - weights[(count - 1) / 2]) / 2;
	stats.most = weights[count - 1];
	find_hottest(&self->fleet, &class->pool, &stats);
	return stats;
}

const struct parting *outlier_main_parting(const struct outlier *outlier)
{
	return outlier->difference == DIFFERS_BY_LESS_COST ? &outlier->less : &outlier->more;
}

const char *outlier_reason(const struct outlier *outlier)
{
	static const char *const reasons[] = { [DIFFERS_IN_STACKS] = "stacks",
					       [DIFFERS_BY_MORE_COST] = "more-cost",
					       [DIFFERS_BY_LESS_COST] = "less-cost",
					       [DIFFERS_BY_NO_SAMPLES] = "no-samples" };
	return reasons[outlier->difference];
}

void outliers_append_members(const struct outliers *self, const struct member_class *class,
			     struct buffer *text)
{
	string_list labels = { 0 };

	array_for_each (index, &class->members)
		array_push(&labels, self->fleet.members.items[*index].label);
	labels_append_ranges(&labels, text);
	array_free(&labels);
}
