/* Cuts a set of points into many small compact groups of equal size. */
#pragma once

#include "domain/mesh.h"

/* Group g is the stretch of `order` from count * g / groups. Each is ordered by the same halving, so any
 * stretch of one is compact too. */
bool bisection_order(const double (*points)[3], int64_t count, int64_t groups, int32_t *order, failure *why);
