/* Divides a series into stretches that are level or creep, and finds the steps between them. */
#pragma once

#include "reports/trend/series.h"

struct trend_change {
	enum change_kind {
		CHANGE_STEP,
		CHANGE_CREEP, /* over many points, none of which is to blame */
		CHANGE_SPIKE, /* one run, unlike the points on both sides of it */
	} kind;
	size_t first, last; /* points; a step's are those before and after it */
	double before, after;
	bool rests_on_one_run; /* a step at an end of the series, which may yet prove a spike */
};

struct trend_stretch {
	size_t first, last; /* points */
	double start, end;  /* equal where it is level */
};

struct trend_course {
	ARRAY(struct trend_stretch) stretches;
	ARRAY(struct trend_change) changes; /* oldest first */
	double noise;			    /* as in struct series */
};

/* `alpha` is the chance of any false change. The time is linear in the number of points. */
struct trend_course course_find(const reading_list *points, size_t count, double alpha);
void course_deinit(struct trend_course *course);
