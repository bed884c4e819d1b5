/* --expect NAME=PATH-OR-BUILD-ID: a claim about which object ran. */
#pragma once

#include "reports/binaries/binary_list.h"

struct expectation {
	char *name;
	const char *wanted; /* as given; borrowed */
	struct build_id id; /* if that is an id rather than a path */
	/* Set by expectation_check. */
	bool holds;
	char *finding;
};

bool expectation_init(struct expectation *expectation, const char *text, struct error *err);
void expectation_deinit(struct expectation *expectation);

/* It holds if a binary of that name ran, and every such binary is the expected one. */
void expectation_check(struct expectation *expectation, const struct binary_list *list);
