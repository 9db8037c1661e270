/* The reference against exact solutions, other people's results, and the laws that it must keep. Ports share
 * its physics, so their agreement with it says nothing of these. */
#pragma once

#include "harness/input/setup.h"
#include "harness/verify/check.h"

void check_accuracy(const check_log *log);
void check_invariants(const check_log *log);
void check_options(const check_log *log); /* viscosity, the scalar and tracers */
void check_random_tubes(const check_log *log, int tubes);

/* The observed order from half the cells of `fine` to all of them. */
void check_order(const check_log *log, const flow_case *flow, overrides fine, double least);

/* The same with no bound but zero, if the case is smooth and small enough. */
void check_order_of(const check_log *log, const flow_case *flow, const overrides *changes);
