/* Checks a run of any size: the reference recomputes small windows from all the cells that can reach them. */
#pragma once

#include "harness/verify/window.h"

/* The reference's cell-steps for one window, or infinity if the run's length is not known or too long. */
double cones_cost(const setup *job);

/* The port took all its steps in its latest advance. Windows are picked from `seed`, and so only after the
 * run. */
bool cones_check(instance *port, const criteria *rule, uint64_t seed, comparison *seen, failure *why);
