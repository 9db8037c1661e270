/* The Poisson reference against exact solutions. */
#include "harness/verify/solution.h"
#include "harness/workloads/poisson.h"

static solution *solve_box(int dimensions, int side, const char *rest) {
  const int64_t cells[3] = {side, side, side};
  failure why;
  return solution_of_text(&NO_OVERRIDES, &why, "[case]\nworkload=poisson\n[grid]\ncells=%s\nshape=%s\n%s",
                          text_of_extents(cells, dimensions).text,
                          dimensions == 2 ? "triangles" : "tetrahedra", rest);
}

/* Weighted by volume. A plain mean would overweight the boundary's nodes, which have no error, and by more on
 * the coarser mesh. */
static double l2_error(const solution *solved) {
  if (!solved) return NAN;
  const mesh *cells = solved->job.elements;
  double sum = 0;
  for (int64_t place = 0; place < cells->cell_count * cells->corners; place++) {
    int32_t node = cells->cell_nodes[place];
    double error = block_value(&solved->state, 0, node) - poisson_manufactured_at(cells, node);
    sum += cells->volumes[place / cells->corners] * error * error;
  }
  return sqrt(sum / cells->corners);
}

static void check_order(const check_log *log, int dimensions, int coarse) {
  check_outcome check = {.bound = 1.9, .is_least = true};
  for (int i = 0; i < 2; i++) {
    solution *solved = solve_box(dimensions, coarse << i, "[poisson]\nmanufactured=yes\n");
    check.cells[i] = coarse << i;
    check.errors[i] = l2_error(solved);
    solution_release(solved);
  }
  check.value = log2(check.errors[0] / check.errors[1]);
  TEXT_FORMAT(check.name, "poisson: order in %dD", dimensions);
  TEXT_FORMAT(check.detail, "%.2f from %d to %d boxes a side (least 1.9), on a manufactured solution",
              check.value, coarse, 2 * coarse);
  log->note(log->context, &check);
}

/* Linear elements hold a linear solution exactly, on any mesh; the other sides have zero flux. */
static void check_linear(const check_log *log, int dimensions) {
  solution *solved = solve_box(dimensions, 9, "[boundary]\nxlow=fixed 2\nxhigh=fixed 5\n");
  check_outcome check = {.value = solved ? 0 : NAN, .bound = 1e-8};
  for (int64_t node = 0; solved && node < solved->job.elements->node_count; node++)
    check.value = fmax(check.value, fabs(block_value(&solved->state, 0, node) -
                                         (2 + 3 * solved->job.elements->nodes[node][0])));
  solution_release(solved);
  TEXT_FORMAT(check.name, "poisson: a linear solution in %dD", dimensions);
  TEXT_FORMAT(check.detail, "the largest error is %.1e (limit 1e-8)", check.value);
  log->note(log->context, &check);
}

void poisson_check_truth(const check_log *log, bool full) {
  check_order(log, 2, full ? 128 : 32);
  check_order(log, 3, full ? 24 : 12);
  for (int dimensions = 2; dimensions <= 3; dimensions++) check_linear(log, dimensions);
}
