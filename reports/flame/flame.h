/* A flame graph, as one page or a still picture. */
#pragma once

#include "reports/report.h"

report_creator flame_create;
