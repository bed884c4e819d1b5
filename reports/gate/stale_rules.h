/* Rules whose patterns no longer find what they were written to guard. */
#pragma once

#include "reports/gate/gate_rules.h"
#include "reports/gate/presence.h"

/* Why the rule cannot pass as it is written, or NULL. Adds warnings of that, and of lesser faults.
 */
const char *stale_rule_find(const struct presence *presence, const struct gate_rules *rules,
			    const struct gate_rule *rule, struct arena *texts);
