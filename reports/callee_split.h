/* Prints what MobileGL's callee_split.py prints, quirks included, so that old numbers compare. */
#pragma once

#include "reports/report.h"

report_creator callee_split_create;
