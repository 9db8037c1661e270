#include "domain/mesh_internal.h"
#include "domain/mesh_order.h"

#include <stdlib.h>

static double weight_of(const double *weights, int weight_count, int part) {
  return weight_count > 0 ? weights[part % weight_count] : 1;
}

bool mesh_partition(const mesh *cells, int parts, const double *weights, int weight_count, int32_t *owners,
                    const char **method, failure *why) {
  int64_t count = cells->cell_count, done = 0;
  if (parts > count)
    return FAIL(why, FAILURE_INPUT, "%lld cells cannot be cut into %d parts", (long long)count, parts);
  int32_t *order;
  bool cut = ALLOCATE(order, count, why) && curve_order(cells->dimensions, cells->centres, count, order, why);
  double total = 0, before = 0;
  for (int part = 0; part < parts; part++) total += weight_of(weights, weight_count, part);
  for (int part = 0; cut && part < parts; part++) {
    before += weight_of(weights, weight_count, part);
    int64_t end = least_index(most_index((int64_t)((double)count * (before / total) + 0.5), done + 1),
                              count - (parts - 1 - part));
    while (done < end) owners[order[done++]] = part;
  }
  *method = "curve";
  free(order);
  return cut;
}
