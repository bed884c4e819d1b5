/* The processes that descend from others, as /proc has them now. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/array.h"

typedef ARRAY(pid_t) pid_list;

/*
 * Appends the living descendants of those listed, parents first. This process and what descends
 * from it are reached only when listed, and processes that it may not signal are left out.
 */
void process_tree_add_descendants(pid_list *pids);

/* The direct children alone. The caller frees the list. */
pid_list process_tree_children(pid_t parent);

bool process_exists(pid_t pid);
bool pid_list_has(const pid_list *pids, pid_t pid);
