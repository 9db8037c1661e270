/* The oracle: assembly cell by cell, and conjugate gradients with one plain loop for each stage. */
#include "domain/box.h"
#include "reference/poisson/element.h"
#include "reference/poisson/poisson.h"
#include "reference/port_table.h"
#include "reference/primitives/plain_sum.h"
#include "support/host.h"

#include <stdlib.h>
#include <string.h>

enum { PRODUCT = POISSON_FIELDS, DIAGONAL, LOAD, VECTORS };

typedef struct {
  const eulermark_problem *problem;
  const poisson_problem *part;
  const eulermark_harness *harness;
  short_text processor;
  int64_t *starts; /* of each row's entries */
  int *columns;
  real *weights, *vectors[VECTORS], *messages;
  real norm, threshold; /* both are squares */
  bool was_written, has_failed;
} solver;

static bool has_row(const poisson_problem *part, int node) {
  return node < part->rows && part->is_free[node];
}

/* The first place from `first` that holds the node or is empty. */
static int64_t find_column(const int *columns, int64_t first, int node) {
  while (columns[first] != node && columns[first] >= 0) first++;
  return first;
}

/* A row's columns come in the order in which its cells first name them. Rows start with room to spare. */
static bool find_sparsity(solver *s) {
  const poisson_problem *part = s->part;
  int64_t *starts = s->starts, entries = 0;
  for (int place = 0; place < poisson_corner_count(part); place++)
    if (has_row(part, part->corners[place])) starts[part->corners[place] + 1] += part->dimensions;
  for (int64_t row = 0; row < part->rows; row++) starts[row + 1] += starts[row];
  size_t bytes = (starts[part->rows] + 1) * sizeof(int);
  if (!(s->columns = malloc(bytes))) return false;
  memset(s->columns, 0xff, bytes);

  for (int place = 0; place < poisson_corner_count(part); place++)
    for (int n = 0; n < part->dimensions && has_row(part, part->corners[place]); n++) {
      int other = part->corners[corner_after(place, n, part->dimensions)];
      s->columns[find_column(s->columns, starts[part->corners[place]], other)] = other;
    }
  for (int64_t row = 0, from = 0; row < part->rows; row++) {
    for (; from < starts[row + 1]; from++)
      if (s->columns[from] >= 0) s->columns[entries++] = s->columns[from];
    starts[row + 1] = entries;
  }
  return (s->weights = malloc((entries + 1) * sizeof(real)));
}

static void assemble(solver *s) {
  const poisson_problem *part = s->part;
  real *diagonal = s->vectors[DIAGONAL], *load = s->vectors[LOAD];
  for (int64_t entry = 0; entry < s->starts[part->rows]; entry++) s->weights[entry] = NO_WEIGHT;
  for (int64_t row = 0; row < part->rows; row++) diagonal[row] = load[row] = 0;
  for (int place = 0; place < poisson_corner_count(part); place++) {
    int row = part->corners[place];
    if (!has_row(part, row)) continue;
    corner_share share = share_of_corner(place, part->dimensions, part->corners, part->positions);
    for (int n = 0; n < part->dimensions; n++)
      s->weights[find_column(s->columns, s->starts[row],
                             part->corners[corner_after(place, n, part->dimensions)])] += share.couplings[n];
    load[row] += share.determinant;
  }
  for (int row = 0; row < part->rows; row++) {
    if (!has_row(part, row)) continue;
    for (int64_t entry = s->starts[row]; entry < s->starts[row + 1]; entry++)
      diagonal[row] += s->weights[entry];
    real inverse = 1 / diagonal[row];
    for (int64_t entry = s->starts[row]; entry < s->starts[row + 1]; entry++) s->weights[entry] *= inverse;
    load[row] = row_load(((const real *)part->sources)[row], load[row], inverse, part->dimensions);
    diagonal[row] *= (real)part->norm_scale;
  }
}

static void exchange(solver *s, real *vector) {
  const eulermark_halo *halo = &s->problem->halo;
  real *received = s->messages + halo->send_count;
  for (int64_t i = 0; i < halo->send_count; i++) s->messages[i] = vector[halo->send[i]];
  s->has_failed = s->has_failed ||
                  s->harness->begin_exchange_of(s->harness->context, 1, s->messages, received) ||
                  s->harness->end_exchange(s->harness->context);
  for (int64_t i = 0; i < halo->receive_count; i++) vector[halo->receive[i]] = received[i];
}

/* By the matrix over its diagonal. */
static void multiply(solver *s, real *vector) {
  exchange(s, vector);
  for (int64_t row = 0; row < s->part->rows; row++) {
    real sum = 0;
    for (int64_t entry = s->starts[row]; entry < s->starts[row + 1]; entry++)
      sum = add_entry(sum, s->weights[entry], vector[row], vector[s->columns[entry]]);
    s->vectors[PRODUCT][row] = sum;
  }
}

static real dot(solver *s, const real *a, const real *b) {
  plain_sum sum = {0};
  real total = 0;
  for (int64_t row = 0; row < s->part->rows; row++)
    plain_sum_add(&sum, weighted_product(s->vectors[DIAGONAL][row], a[row], b[row]));
  s->has_failed = s->has_failed || !plain_sum_total(&sum, s->harness, &total);
  return total;
}

/* A state that is written after the first iteration is another solver's, to go on from. */
static void take_up_state(solver *s, bool is_first) {
  real *residual = s->vectors[POISSON_RESIDUAL], tolerance = (real)s->part->tolerance;
  if (is_first) {
    multiply(s, s->vectors[POISSON_SOLUTION]);
    for (int64_t row = 0; row < s->part->rows; row++)
      s->vectors[POISSON_DIRECTION][row] = residual[row] = s->vectors[LOAD][row] - s->vectors[PRODUCT][row];
  }
  s->norm = dot(s, residual, residual);
  if (is_first) s->threshold = tolerance * tolerance * s->norm;
  s->was_written = false;
}

static bool iterate(solver *s) {
  real *solution = s->vectors[POISSON_SOLUTION], *residual = s->vectors[POISSON_RESIDUAL],
       *direction = s->vectors[POISSON_DIRECTION], *product = s->vectors[PRODUCT];
  multiply(s, direction);
  real curvature = dot(s, direction, product);
  if (!(curvature > 0)) return false;
  real length = s->norm / curvature;
  for (int64_t row = 0; row < s->part->rows; row++) residual[row] = FMA(-length, product[row], residual[row]);
  real norm = dot(s, residual, residual), carried = norm / s->norm;
  for (int64_t row = 0; row < s->part->rows; row++) {
    solution[row] = FMA(length, direction[row], solution[row]);
    direction[row] = FMA(carried, direction[row], residual[row]);
  }
  s->norm = norm;
  return true;
}

USES_FMA static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  int64_t wanted = least_index(steps->count, s->part->most_iterations - (int64_t)steps->time[0]);
  s->has_failed = s->has_failed || !agree_on_unit_steps(s->problem, s->harness);
  if (s->was_written) take_up_state(s, steps->time[0] == 0);
  for (steps->count = 0; steps->count < wanted && !(s->norm <= s->threshold) && iterate(s);)
    note_unit_step(steps);
  steps->finished = s->norm <= s->threshold;
  return s->has_failed ? "the other parts could not be reached" : NULL;
}

static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  for (int64_t i = 0; i < count; i++)
    s->vectors[field][s->part->places[first + i]] = ((const real *)values)[i];
  s->was_written = true;
  return NULL;
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  const solver *s = handle;
  for (int64_t i = 0; i < count; i++) ((real *)values)[i] = s->vectors[field][s->part->places[first + i]];
  return NULL;
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const poisson_problem *part = problem->details;
  size_t bytes =
      (VECTORS * part->nodes + problem->halo.send_count + problem->halo.receive_count) * sizeof(real);
  solver *s = *handle = malloc(sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem,
                part,
                harness,
                host_processor_name(),
                calloc(part->rows + 1, sizeof(int64_t)),
                .vectors = {malloc(bytes)}};
  if (!s->starts || !s->vectors[0] || !find_sparsity(s)) return "out of memory";
  memset(s->vectors[0], 0xff, bytes); /* NaN, so that a value used before it is set cannot pass */
  for (int i = 1; i < VECTORS; i++) s->vectors[i] = s->vectors[i - 1] + part->nodes;
  s->messages = s->vectors[VECTORS - 1] + part->nodes;
  assemble(s);
  return NULL;
}

static void destroy(void *handle) {
  solver *s = handle;
  free(s->starts);
  free(s->columns);
  free(s->weights);
  free(s->vectors[0]);
  free(s);
}

DEFINE_PORT(poisson_reference, "reference", supports_any_problem, processor.text);
