/* A handle's recordings in memory, under one choice of the options that decide their stacks. */
#pragma once

#include "lib/question.h"

struct loading;

/* With the recordings and options of the question, which it retains. It is not open yet. */
struct loading *loading_create(struct question *question);
void loading_destroy(struct loading *loading);

const struct request *loading_request(const struct loading *loading);
/* Whether this request on the same recordings would see the same samples. */
bool loading_suits(const struct loading *loading, const struct request *request);

bool loading_is_open(const struct loading *loading);
bool loading_open(struct loading *loading, struct error *err);

/* Connects and reads the report. A reading that fails closes the files, for a fresh start. */
bool loading_read(struct loading *loading, struct question *question, struct report *report,
		  struct view view, struct error *err);
