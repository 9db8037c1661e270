/* Joins periodic faces. The translations are found from the faces themselves, so it does not matter how the
 * sides are shared out among the boundaries. */
#include "domain/mesh_internal.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_TRANSLATIONS = 16 };

/* How far a node may miss its partner, as a share of the face's shortest edge. */
static const double SLACK = 1e-3;

/* Faces are sorted along a direction that no row of them is likely to cross squarely. */
static const double SORTING_AXIS[3] = {0.7548776662466927, 0.5698402909980532, 0.3247179572447460};

typedef struct {
  int64_t place;
  int boundary, size;
  int32_t nodes[4];
  double centre[3], normal[3], slack, position;
} open_face;

typedef struct {
  mesh *cells;
  open_face *faces;
  int64_t count;
  bool moved_nodes;
} join_job;

static double length_of(vector v) { return sqrt(vector_dot(v.x, v.x)); }

static open_face describe_face(const mesh *cells, int64_t place) {
  int64_t cell = place / cells->faces;
  int side = (int)(place % cells->faces);
  face_geometry shape = mesh_face(cells, cell, side);
  open_face face = {place, mesh_boundary_at(cells->across[place]), .slack = INFINITY};
  face.size = face_nodes(cells, cell, side, face.nodes);
  for (int axis = 0; axis < 3; axis++) {
    face.centre[axis] = shape.centre[axis];
    face.normal[axis] = shape.area[axis] / sqrt(vector_dot(shape.area, shape.area));
  }
  for (int i = 0; i < face.size; i++)
    face.slack =
        fmin(face.slack, SLACK * length_of(vector_between(cells->nodes[face.nodes[i]],
                                                          cells->nodes[face.nodes[(i + 1) % face.size]])));
  face.position = vector_dot(face.centre, SORTING_AXIS);
  return face;
}

static int compare_positions(const void *left, const void *right) {
  const open_face *a = left, *b = right;
  if (a->position != b->position) return a->position < b->position ? -1 : 1;
  return (a->place > b->place) - (a->place < b->place);
}

static bool is_open(const join_job *job, const open_face *face) {
  return job->cells->across[face->place] < 0;
}

/* Gives the node of `to` that each node of `from` lands on. */
static bool lands_on(const mesh *cells, const open_face *from, vector shift, const open_face *to,
                     int32_t images[4]) {
  if (from->size != to->size || vector_dot(from->normal, to->normal) > 0) return false;
  for (int i = 0; i < from->size; i++) {
    images[i] = -1;
    for (int j = 0; j < to->size; j++) {
      vector step = vector_between(cells->nodes[from->nodes[i]], cells->nodes[to->nodes[j]]);
      if (length_of(vector_between(step.x, shift.x)) <= from->slack) images[i] = to->nodes[j];
    }
    if (images[i] < 0) return false;
  }
  return true;
}

static const open_face *find_partner(const join_job *job, const open_face *face, vector shift,
                                     int32_t images[4]) {
  double position = face->position + vector_dot(shift.x, SORTING_AXIS);
  int64_t low = 0;
  for (int64_t high = job->count; low < high;) {
    int64_t middle = (low + high) / 2;
    if (job->faces[middle].position < position - 2 * face->slack)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low < job->count && job->faces[low].position <= position + 2 * face->slack; low++)
    if (is_open(job, &job->faces[low]) && lands_on(job->cells, face, shift, &job->faces[low], images))
      return &job->faces[low];
  return NULL;
}

/* Unless the two faces agree to rounding, a run cannot both conserve mass and keep a uniform flow uniform. */
static void snap_node(join_job *job, int32_t node, vector shift, int32_t image) {
  for (int axis = 0; axis < 3; axis++) {
    double from = job->cells->nodes[node][axis], *to = &job->cells->nodes[image][axis];
    if (fabs(from + shift.x[axis] - *to) <= 2 * DBL_EPSILON * (fabs(from) + fabs(*to))) continue;
    *to = from + shift.x[axis];
    job->moved_nodes = true;
  }
}

static void join_all(join_job *job, vector shift) {
  mesh *cells = job->cells;
  for (const open_face *face = job->faces; face < job->faces + job->count; face++) {
    int32_t images[4];
    const open_face *partner = is_open(job, face) ? find_partner(job, face, shift, images) : NULL;
    if (!partner) continue;
    int64_t places[2] = {face->place, partner->place};
    for (int i = 0; i < 2; i++) {
      cells->across[places[i]] = (int32_t)(places[!i] / cells->faces);
      cells->back[places[i]] = (uint8_t)(places[!i] % cells->faces);
    }
    for (int i = 0; i < face->size; i++) snap_node(job, face->nodes[i], shift, images[i]);
  }
}

/* The open faces that look the way `face` does are one side, and those that look back are the other. With a
 * `boundary`, the sides are the face's own boundary and that one. Their means differ by the translation. */
static bool join_sides(join_job *job, const open_face *face, int boundary) {
  vector sums[2] = {0}, shift;
  int64_t counts[2] = {0};
  for (const open_face *other = job->faces; other < job->faces + job->count; other++) {
    double facing = vector_dot(face->normal, other->normal);
    bool near = boundary < 0 ? facing > 1 - SLACK : other->boundary == face->boundary;
    bool far = boundary < 0 ? facing < SLACK - 1 : other->boundary == boundary;
    if (near == far || !is_open(job, other)) continue;
    counts[far]++;
    for (int axis = 0; axis < 3; axis++) sums[far].x[axis] += other->centre[axis] - face->centre[axis];
  }
  if (counts[0] != counts[1] || counts[0] == 0) return false;
  for (int axis = 0; axis < 3; axis++)
    shift.x[axis] = (sums[1].x[axis] - sums[0].x[axis]) / (double)counts[0];
  int32_t images[4] = {0};
  if (!find_partner(job, face, shift, images)) return false;
  /* One pair of nodes gives it with less rounding than the sums. */
  join_all(job, vector_between(job->cells->nodes[face->nodes[0]], job->cells->nodes[images[0]]));
  return !is_open(job, face);
}

static bool join_faces(join_job *job, const bool *periodic, failure *why) {
  const mesh *cells = job->cells;
  int translations = 0;
  for (const open_face *face = job->faces; face < job->faces + job->count; face++) {
    if (!is_open(job, face)) continue;
    bool joined = false;
    translations++;
    for (int i = -1; !joined && translations <= MOST_TRANSLATIONS && i < cells->boundary_count; i++)
      joined = (i < 0 || periodic[i]) && join_sides(job, face, i);
    if (!joined)
      return FAIL(
          why, FAILURE_INPUT,
          "no translation maps the periodic face at %s, of boundary '%s', onto another: both sides must be "
          "periodic and have matching faces, and rotational periodicity is not supported",
          text_of_point(cells, face->centre).text,
          face->boundary ? cells->boundaries[face->boundary].name : "default");
  }
  return true;
}

bool mesh_join_periodic(mesh *cells, const bool *periodic, failure *why) {
  join_job job = {cells};
  int64_t most = 0;
  for (int i = 0; i < cells->boundary_count; i++) most += periodic[i] ? cells->boundaries[i].faces : 0;
  if (most == 0) return true;
  if (!ALLOCATE(job.faces, most, why)) return false;
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++)
    if (cells->across[place] <= FIRST_BOUNDARY && periodic[mesh_boundary_at(cells->across[place])])
      job.faces[job.count++] = describe_face(cells, place);
  qsort(job.faces, (size_t)job.count, sizeof *job.faces, compare_positions);
  bool joined = join_faces(&job, periodic, why) && (!job.moved_nodes || measure_cells(cells, NULL, why));
  free(job.faces);
  return joined;
}
