#pragma once

#include "reports/report.h"

report_creator cache_create;
