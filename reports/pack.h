/* A snapshot of all that is selected, as a report. It writes to its view as it reads. */
#pragma once

#include "reports/report.h"

report_creator pack_create;
