/* Cuts a setup's points into parts. */
#pragma once

#include "harness/input/setup.h"

/* `split` is zeros, or the parts along each axis of a grid. The weights repeat. */
bool cut_create(const setup *job, int parts, const int split[3], const double *weights, int weight_count,
                partition *cut, failure *why);
