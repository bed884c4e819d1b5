#pragma once

#include "reports/report.h"

report_creator binaries_create;
