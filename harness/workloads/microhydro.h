/* The pieces of the MicroHydro workload that have files of their own. */
#pragma once

#include "harness/workloads/workload.h"
#include "reference/microhydro/microhydro.h"

void microhydro_fill(cell_slice *slice);
void microhydro_check_truth(const check_log *log, bool full);
