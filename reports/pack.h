/* A snapshot of all that is selected, as a report. It writes to its view as it reads. */
#pragma once

#include "reports/report.h"

/* Without times, only the totals of each stack in each thread are kept. */
struct report *pack_create(bool keeps_times);
