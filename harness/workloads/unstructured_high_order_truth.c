/* High order against polynomials, smooth flows, and its own limit as the time step shrinks. */
#include "harness/workloads/unstructured_high_order.h"

#include "harness/verify/solution.h"
#include "harness/verify/truth.h"

#include <float.h>

/* A sum of powers of linear forms, which holds every monomial. It is of order 1 in the unit box. */
static double polynomial(int degree, const double x[3]) {
  double first = 0.3 + 0.7 * x[0] - 0.4 * x[1] + 0.5 * x[2],
         second = 0.2 * x[0] + 0.9 * x[1] - 0.6 * x[2] - 0.1;
  return pow(first, degree) - 0.8 * pow(second, degree);
}

static double polynomial_mean(const mesh *cells, int64_t id, int degree, const simplex_rule *rule) {
  double mean = 0, place[3];
  for (int point = 0; point < rule->points; point++) {
    rule_point(rule, point, cells, cells->cell_nodes + id * cells->corners, cells->corners, (double[3]){0},
               place);
    mean += rule->shares[point] * polynomial(degree, place);
  }
  return mean;
}

/* The largest error at a cell's face points, or a negative number if it has no polynomial. */
static double reproduction_error(const mesh *cells, int32_t id, stencil_shape wide) {
  const simplex_rule on_faces = face_rule(cells->dimensions, wide.degree),
                     within = cell_rule(cells->dimensions);
  double weights[4 * MOST_FACE_POINTS * MOST_MEMBERS], changes[MOST_MEMBERS],
      largest = 0, own = polynomial_mean(cells, id, wide.degree, &within);
  float misfits[4 * MOST_MEMBERS];
  stencil found;
  stencil_find(cells, id, wide, &found);
  if (!stencil_weigh(cells, id, &found, wide, wide.degree, &on_faces, weights, misfits)) return -1;
  for (int member = 0; member < found.count; member++)
    changes[member] = polynomial_mean(cells, found.ids[member], wide.degree, &within) - own;
  for (int face = 0; face < cells->faces; face++) {
    double points[MOST_FACE_POINTS][3];
    stencil_face_points(cells, id, face, &on_faces, points);
    for (int point = 0; point < wide.points; point++) {
      double value = own;
      for (int axis = 0; axis < 3; axis++) points[point][axis] += cells->centres[id][axis];
      for (int member = 0; member < found.count; member++)
        value += weights[(face * wide.points + point) * wide.members + member] * changes[member];
      largest = fmax(largest, fabs(value - polynomial(wide.degree, points[point])));
    }
  }
  return largest;
}

/* The boxes are stretched, and the stencils near the sides are lopsided. */
static void check_polynomials(const check_log *log, int dimensions, int reconstruction) {
  const stencil_shape wide = stencil_shape_of(dimensions, reconstruction);
  mesh_recipe recipe = {.shape = dimensions == 2 ? CELL_TRIANGLE : CELL_TETRAHEDRON};
  mesh cells = {0};
  failure why;
  bool made =
      grid_create(dimensions, dimensions == 2 ? (const int64_t[]){40, 7, 1} : (const int64_t[]){7, 5, 4},
                  (const double[3]){0}, (const double[]){1, 1, 1}, &recipe.boxes, &why) &&
      mesh_generate(&recipe, &cells, &why);
  double largest = 0;
  int fitted = 0;
  for (int32_t id = 0; made && id < cells.cell_count; id++) {
    double error = reproduction_error(&cells, id, wide);
    fitted += error >= 0;
    largest = fmax(largest, error);
  }
  check_outcome check = {.value = 2L * fitted > cells.cell_count ? largest / DBL_EPSILON : NAN,
                         .bound = 1000};
  TEXT_FORMAT(check.name, "%s gives back a %s on %s", RECONSTRUCTION_NAMES[reconstruction],
              wide.degree == 2 ? "quadratic" : "cubic", dimensions == 2 ? "triangles" : "tetrahedra");
  TEXT_FORMAT(check.detail, "to %.0f roundings (limit %g), in %d of %d cells", largest / DBL_EPSILON,
              check.bound, fitted, (int)cells.cell_count);
  mesh_release(&cells);
  log->note(log->context, &check);
}

/* On one mesh, the difference between runs falls with the time step at the integrator's order. */
static void check_time_order(const check_log *log) {
  static const char text[] = "[grid]\ncells=6x6\nshape=triangles\n[time]\nend=0.25\ncfl=%g\n"
                             "[scheme]\nreconstruction=nxo4\n[boundary]\ndefault=periodic\n"
                             "[state gas]\ndensity=1\npressure=1\n[wave]\namplitude=1e-5\nwavelengths=1 1\n";
  solution *solved[3];
  failure why;
  double apart[2] = {0};
  for (int i = 0; i < 3; i++) solved[i] = solution_of_text(&NO_OVERRIDES, &why, text, 1.2 / (1 << i));
  for (int i = 0; i < 2 && solved[0] && solved[1] && solved[2]; i++)
    for (int64_t cell = 0; cell < solved[i]->job.cells; cell++)
      apart[i] += fabs(block_value(&solved[i]->state, 0, cell) - block_value(&solved[i + 1]->state, 0, cell));
  check_outcome check = {"order in time, rk4", .value = log2(apart[0] / apart[1]), .bound = 3.7,
                         .is_least = true};
  TEXT_FORMAT(check.detail, "%.2f (least %g), as the cfl falls from 1.2 to 0.3", check.value, check.bound);
  for (int i = 0; i < 3; i++) solution_release(solved[i]);
  log->note(log->context, &check);
}

static void check_case(const check_log *log, const char *name, int reconstruction, int boxes, double end,
                       double least) {
  flow_case flow;
  failure why;
  overrides fine = NO_OVERRIDES;
  case_load(name, &flow, &why);
  while (fine.cell_counts < flow.dimensions) fine.cells[fine.cell_counts++] = boxes;
  fine.end = end;
  fine.reconstruction = reconstruction + 1;
  check_order(log, &flow, fine, least);
}

void high_order_check_truth(const check_log *log, bool full) {
  for (int dimensions = 2; dimensions <= 3; dimensions++) {
    check_polynomials(log, dimensions, RECONSTRUCTION_NXO3);
    check_polynomials(log, dimensions, RECONSTRUCTION_NXO4);
  }
  check_time_order(log);
  check_case(log, "vortex-tri", RECONSTRUCTION_NXO3, 64, 0.125, 2.7);
  if (!full) return;
  check_case(log, "vortex-tri", RECONSTRUCTION_NXO4, 64, 1, 3.7);
  check_case(log, "sound-wave-prism", RECONSTRUCTION_NXO3, 32, 0.05, 2.7);
  check_case(log, "sound-wave-prism", RECONSTRUCTION_NXO4, 32, 0.05, 3.7);
}
