/* The call tree, top-down or bottom-up. */
#pragma once

#include "reports/report.h"

report_creator tree_create;
