/* Orders and cuts of a mesh that keep neighbours together. */
#pragma once

#include "domain/mesh.h"

/* Fills `order` with the numbers of `count` points, as a Hilbert curve visits them. */
bool curve_order(int dimensions, const double (*points)[3], int64_t count, int32_t *order, failure *why);

/* Gives each cell a part, by METIS where its plugin loads and parts are not tiny, and else along the curve;
 * `method` says which. Part p's share of the cells follows weights[p % weight_count]. No part is left empty.
 */
bool mesh_partition(const mesh *cells, int parts, const double *weights, int weight_count, int32_t *owners,
                    const char **method, failure *why);
