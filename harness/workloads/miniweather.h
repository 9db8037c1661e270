#pragma once

#include "harness/workloads/workload.h"

/* miniWeather's reference against the original program's results, and its own test. */
void check_weather(const check_log *log, bool full);
