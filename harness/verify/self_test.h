/* Checks the checker: plants faults, and requires each to be caught at its true address. */
#pragma once

#include "harness/run/experiment.h"
#include "harness/verify/check.h"

void self_test_run(laboratory *lab, const check_log *log);
