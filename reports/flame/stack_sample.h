/*
 * A random choice of a view's stacks, in proportion to weight. The share of samples that hold any
 * of several names cannot be had from a pruned tree, but can be estimated from these.
 */
#pragma once

#include "reports/flame/tree.h"
#include "reports/format/json.h"

/*
 * An array for each chosen stack: the weight that it stands for, then its distinct names. None if
 * there is no room for enough. Returns the bytes used.
 */
size_t flame_write_stack_sample(const struct flame_view *view, double mean_names, size_t room,
				struct json *json);
