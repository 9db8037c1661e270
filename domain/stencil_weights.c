/* Weighted least squares for the polynomial that has a cell's mean, and comes nearest to its members' means.
 */
#include "domain/stencil.h"

#include "domain/mesh_internal.h"

#include <math.h>

#include <string.h>

/* A point's weights may add up to this, in 2D and 3D. Beyond it the members lie too much to one side, or in
 * one plane. */
static const double LARGEST_GAINS[] = {4, 10};

/* Rows are padded, so that their loops have a fixed length that a compiler vectorises. */
enum { TERMS = 20, ROWS = 20 };

/* The monomials up to degree 3, each as the axes of its factors; 3 stands for none. */
typedef struct {
  int count;
  int factors[TERMS][3];
} basis;

static basis basis_of(int dimensions, int degree) {
  basis terms = {0};
  for (int a = 0; a < dimensions; a++) {
    memcpy(terms.factors[terms.count++], (int[]){a, 3, 3}, sizeof *terms.factors);
    for (int b = a; b < dimensions; b++) {
      memcpy(terms.factors[terms.count++], (int[]){a, b, 3}, sizeof *terms.factors);
      for (int c = b; c < dimensions && degree == 3; c++)
        memcpy(terms.factors[terms.count++], (int[]){a, b, c}, sizeof *terms.factors);
    }
  }
  return terms;
}

/* Cholesky's factor, in the lower triangle, with the inverse of its diagonal. False if it is near singular.
 */
static bool factorise(double matrix[][TERMS], int size) {
  for (int i = 0; i < size; i++)
    for (int j = 0; j <= i; j++) {
      double rest = matrix[i][j];
      for (int k = 0; k < j; k++) rest -= matrix[i][k] * matrix[j][k];
      if (j == i && !(rest > 1e-13 * matrix[i][i])) return false;
      matrix[i][j] = j < i ? rest * matrix[j][j] : 1 / sqrt(rest);
    }
  return true;
}

/* The fit is made along axes in which the members spread alike, so a stretched mesh does as well as any. */
typedef struct {
  const mesh *cells;
  basis terms;
  double spread[3][TERMS];
} frame;

static bool find_spread(frame *axes, const stencil *found) {
  const int dimensions = axes->cells->dimensions;
  for (int member = 0; member < found->count; member++)
    for (int a = 0; a < dimensions; a++)
      for (int b = 0; b <= a; b++)
        axes->spread[a][b] += found->offsets[member][a] * found->offsets[member][b];
  return factorise(axes->spread, dimensions);
}

static vector in_frame(const frame *axes, const double way[3]) {
  const double(*spread)[TERMS] = axes->spread, x = way[0] * spread[0][0],
        y = (way[1] - spread[1][0] * x) * spread[1][1];
  return (vector){{x, y, (way[2] - spread[2][0] * x - spread[2][1] * y) * spread[2][2]}};
}

static void add_terms(const frame *axes, vector place, double share, double sums[TERMS]) {
  const double x[4] = {place.x[0], place.x[1], place.x[2], 1};
  for (int term = 0; term < axes->terms.count; term++) {
    const int *factors = axes->terms.factors[term];
    sums[term] += share * x[factors[0]] * x[factors[1]] * x[factors[2]];
  }
}

/* A cubic's mean over a simplex follows from its centre, and the points on the way to each corner. */
static void add_means(const frame *axes, int32_t id, vector centre, double sign, double sums[TERMS]) {
  const mesh *cells = axes->cells;
  const double corners = cells->corners, reach = 2 / (corners + 2),
               share = 1 / (reach * reach * corners * (corners + 1));
  add_terms(axes, centre, sign * (1 - corners * share), sums);
  for (int corner = 0; corner < cells->corners; corner++) {
    const double *node = cells->nodes[cells->cell_nodes[(int64_t)id * cells->corners + corner]];
    vector place = in_frame(axes, vector_between(cells->centres[id], node).x);
    for (int axis = 0; axis < 3; axis++) place.x[axis] = centre.x[axis] + reach * place.x[axis];
    add_terms(axes, place, sign * share, sums);
  }
}

static void add_multiple(double *restrict to, double scale, const double *restrict from) {
  _Static_assert(TERMS == ROWS, "one loop serves both");
  for (int i = 0; i < TERMS; i++) to[i] += scale * from[i];
}

/* Solves for all the columns at once. */
static void solve(double factor[][TERMS], int size, double columns[][ROWS]) {
  for (int i = 0; i < size; i++) {
    for (int k = 0; k < i; k++) add_multiple(columns[i], -factor[i][k], columns[k]);
    for (int row = 0; row < ROWS; row++) columns[i][row] *= factor[i][i];
  }
  for (int i = size - 1; i >= 0; i--) {
    for (int k = i + 1; k < size; k++) add_multiple(columns[i], -factor[k][i], columns[k]);
    for (int row = 0; row < ROWS; row++) columns[i][row] *= factor[i][i];
  }
}

typedef struct {
  frame axes;
  double own[TERMS];                 /* less the means over the cell itself */
  double means[MOST_MEMBERS][TERMS]; /* over each member, plus `own` */
  double says[MOST_MEMBERS];         /* inverse distances; a steeper fall is unstable on tetrahedra */
  double normal[TERMS][TERMS];
  double wanted[TERMS][ROWS]; /* a column for each face point, and then for each neighbour's mean */
} fit;

static bool pose(fit *work, int32_t id, const stencil *found) {
  const int terms = work->axes.terms.count;
  if (4 * found->count < 5 * terms || !find_spread(&work->axes, found)) return false;
  add_means(&work->axes, id, (vector){{0}}, -1, work->own);
  for (int member = 0; member < found->count; member++) {
    vector centre = in_frame(&work->axes, found->offsets[member]);
    double *means = memcpy(work->means[member], work->own, sizeof work->own);
    add_means(&work->axes, found->ids[member], centre, 1, means);
    work->says[member] = 1 / sqrt(vector_dot(centre.x, centre.x));
    for (int term = 0; term < terms; term++)
      add_multiple(work->normal[term], work->says[member] * means[term], means);
  }
  return factorise(work->normal, terms);
}

static void list_wanted(fit *work, int32_t id, const simplex_rule *rule) {
  const mesh *cells = work->axes.cells;
  for (int face = 0; face < cells->faces; face++) {
    double points[MOST_FACE_POINTS][3], terms[TERMS];
    stencil_face_points(cells, id, face, rule, points);
    for (int point = 0; point < rule->points; point++) {
      add_terms(&work->axes, in_frame(&work->axes, points[point]), 1, memcpy(terms, work->own, sizeof terms));
      for (int term = 0; term < TERMS; term++) work->wanted[term][face * rule->points + point] = terms[term];
    }
    for (int term = 0; term < TERMS; term++)
      work->wanted[term][cells->faces * rule->points + face] = work->means[face][term];
  }
}

static bool write_weights(const fit *work, int count, stencil_shape shape, double *weights, float *misfits) {
  const int faces = work->axes.cells->faces, points = faces * shape.points;
  double gains[ROWS] = {0};
  for (int member = 0; member < shape.members; member++) {
    double rows[ROWS] = {0};
    for (int term = 0; term < work->axes.terms.count && member < count; term++)
      add_multiple(rows, work->says[member] * work->means[member][term], work->wanted[term]);
    for (int point = 0; point < points; point++) {
      weights[point * shape.members + member] = rows[point];
      gains[point] += fabs(rows[point]);
    }
    for (int face = 0; face < faces; face++)
      misfits[face * shape.members + member] = (float)(rows[points + face] - (member == face));
  }
  for (int point = 0; point < points; point++)
    if (!(gains[point] <= LARGEST_GAINS[work->axes.cells->dimensions - 2])) return false;
  return true;
}

bool stencil_weigh(const mesh *cells, int32_t id, const stencil *found, stencil_shape shape, int degree,
                   const simplex_rule *rule, double *weights, float *misfits) {
  fit work = {.axes = {.cells = cells, .terms = basis_of(cells->dimensions, degree)}};
  if (pose(&work, id, found)) {
    list_wanted(&work, id, rule);
    solve(work.normal, work.axes.terms.count, work.wanted);
    if (write_weights(&work, found->count, shape, weights, misfits)) return true;
  }
  memset(weights, 0, sizeof *weights * cells->faces * shape.points * shape.members);
  memset(misfits, 0, sizeof *misfits * cells->faces * shape.members);
  return false;
}
