/* A row's work depends on the mesh, so this counts the flops of each piece of arithmetic by running it, and
 * multiplies by the mean number of cells and entries in a row. Bytes are one pass over each array, without
 * the padding of slices; what a gather reads again comes from the cache. */
#include "kernels/cost_dialect.h"

#include "kernels/workloads/poisson/poisson_port.h"
#include "reference/poisson/element.h"

#include <string.h>

kernel_cost INSTANCE(poisson_cost)(const poisson_problem *part, const char *kernel) {
  const int dimensions = part->dimensions;
  const double integer = sizeof(int), value = REAL_BYTES,
               entries = (double)part->entries / (double)part->rows,
               cells = (double)poisson_corner_count(part) / (double)part->rows;
  const double row = entries * (integer + value), fused = FLOPS_OF(FMA(1, 1, 1)),
               product = entries * FLOPS_OF(add_entry(1, 1, 1, 1)),
               dot = FLOPS_OF(weighted_product(1, 1, 1)) + 1;
  const double cell =
                   FLOPS_OF(share_of_corner(0, dimensions, sample_zeros(), sample_reals())) + dimensions + 1,
               scaling = FLOPS_OF(row_load(1, 1, 1, dimensions)) + 2 * entries + 2;
  const struct {
    const char *name;
    kernel_cost cost;
  } costs[] = {
      {"count_cells", {0, (2 + 3 / cells) * integer}},
      {"list_cells", {0, (3 + 1 / cells) * integer}},
      {"find_neighbours", {0, (2 * cells + entries + 4) * integer}},
      {"slice_widths", {0, 2 * integer}},
      {"fill_columns", {0, (entries + 2) * integer + row}},
      {"assemble_rows",
       {cells * cell + scaling, (2 * cells + 2) * integer + row + (entries + dimensions + 3) * value}},
      {"fix_rows", {0, integer + 2 * value}},
      {"first_residual", {product + 1 + dot, row + 5 * value}},
      {"multiply", {product + dot, row + 3 * value}},
      {"update_residual", {fused + dot, 4 * value}},
      {"update_direction", {2 * fused, 5 * value}}};
  for (int i = 0; i < COUNT_OF(costs); i++)
    if (strcmp(kernel, costs[i].name) == 0) return costs[i].cost;
  return (kernel_cost){0};
}
