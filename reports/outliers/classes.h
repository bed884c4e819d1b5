/* Groups members that do not differ. */
#pragma once

#include "reports/outliers/divergence.h"

struct member_class {
	ARRAY(size_t) members; /* indexes in the fleet, rising */
	struct shape pool;
};

typedef ARRAY(struct member_class) class_list;

/* The largest first; among equals, one with samples, and then the one with the earliest member. */
class_list classes_find(const struct fleet *fleet, const struct criteria *criteria);
void classes_deinit(class_list *classes);
