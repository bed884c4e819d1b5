/* Who calls a function, from its innermost match toward the root. */
#pragma once

#include "reports/report.h"

report_creator callers_create;
