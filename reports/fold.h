/* Folded stacks, for flame graph tools: a sorted line for each distinct stack. */
#pragma once

#include "reports/report.h"

enum fold_root { ROOT_THREAD, ROOT_PROCESS, ROOT_TID, ROOT_NONE };

/* A thread under ROOT_TID. The caller frees it. */
char *root_name_with_tid(const char *thread, int32_t pid, int32_t tid);

struct fold_question {
	enum fold_root root;
	bool annotates;	    /* frames get _[k], _[j] or _[i] */
	double min_percent; /* lighter calls count with their caller */
};

struct report *fold_create(const struct fold_question *question);
