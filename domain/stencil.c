/* Finds a stencil's members, and a face's points. */
#include "domain/stencil.h"

#include "domain/mesh_internal.h"

#include <string.h>

/* Four rings of tetrahedra hold at most 1 + 4 + 12 + 36 + 108. */
enum { MOST_CANDIDATES = 161 };

stencil_shape stencil_shape_for(int dimensions, int degree) {
  static const stencil_shape shapes[2][2] = {{{2, 2, 9, 2}, {3, 3, 18, 2}}, {{2, 3, 18, 3}, {3, 4, 40, 4}}};
  return shapes[dimensions - 2][degree - 2];
}

/* From a simplex's centre to that of a face, which lies opposite the corner that it lacks. */
static vector to_face(const mesh *cells, int32_t id, int face) {
  const int *corners = SHAPES[cells->shapes[id]].face_corners[face], dimensions = cells->dimensions;
  int lacked = dimensions * (dimensions + 1) / 2;
  for (int i = 0; i < dimensions; i++) lacked -= corners[i];
  vector way = vector_between(cells->nodes[cells->cell_nodes[(int64_t)id * cells->corners + lacked]],
                              cells->centres[id]);
  for (int axis = 0; axis < 3; axis++) way.x[axis] *= dimensions == 2 ? 0.5 : 1.0 / 3;
  return way;
}

/* The way leads through the face, which holds across a periodic side too. */
static vector to_neighbour(const mesh *cells, int32_t id, int face) {
  int64_t slot = (int64_t)id * cells->faces + face;
  return vector_between(to_face(cells, cells->across[slot], cells->back[slot]).x, to_face(cells, id, face).x);
}

typedef struct {
  int32_t id;
  int ring;
  int entry; /* the face through which it was reached */
  vector offset;
  double squared;
} candidate;

/* Two ways to a cell end at the same place, to rounding, or a whole period apart. */
static bool is_listed(const candidate *list, int count, const candidate *one, double step_squared) {
  for (const candidate *other = list + count - 1; other >= list; other--) {
    if (other->id != one->id) continue;
    vector apart = vector_between(other->offset.x, one->offset.x);
    if (vector_dot(apart.x, apart.x) < 1e-4 * step_squared) return true;
  }
  return false;
}

static int list_rings(const mesh *cells, int32_t id, int rings, candidate *list) {
  int count = 1;
  list[0] = (candidate){.id = id, .entry = -1};
  for (int ring = 0, i = 0; ring < rings; ring++)
    for (int end = count; i < end; i++)
      for (int face = 0; face < cells->faces; face++) {
        int64_t slot = (int64_t)list[i].id * cells->faces + face;
        if (cells->across[slot] < 0 && ring == 0) return 1;
        if (cells->across[slot] < 0 || face == list[i].entry) continue;
        vector step = to_neighbour(cells, list[i].id, face);
        candidate next = {cells->across[slot], ring, cells->back[slot], list[i].offset, 0};
        for (int axis = 0; axis < 3; axis++) next.offset.x[axis] += step.x[axis];
        next.squared = vector_dot(next.offset.x, next.offset.x);
        if (ring == 0 || !is_listed(list, count, &next, vector_dot(step.x, step.x))) list[count++] = next;
      }
  return count;
}

/* A wide stencil has smaller weights than a compact one, and is stable where that is not. */
void stencil_find(const mesh *cells, int32_t id, stencil_shape shape, stencil *found) {
  candidate list[MOST_CANDIDATES];
  int count = list_rings(cells, id, shape.rings, list), order[MOST_CANDIDATES] = {0};
  /* A pattern's cells keep one order, whatever the shape of their coarse cell. */
  const bool sorts = !cells->refinement || count - 1 > shape.members;
  for (int i = 1; i < count; i++) {
    int place = i - 1;
    for (; sorts && place > cells->faces && list[order[place - 1]].ring == list[i].ring &&
           list[order[place - 1]].squared < list[i].squared;
         place--)
      order[place] = order[place - 1];
    order[place] = i;
  }
  found->count = (int)least_index(count - 1, shape.members);
  for (int member = 0; member < found->count; member++) {
    found->ids[member] = list[order[member]].id;
    memcpy(found->offsets[member], list[order[member]].offset.x, sizeof *found->offsets);
  }
}

void stencil_face_points(const mesh *cells, int32_t id, int face, const simplex_rule *rule,
                         double (*points)[3]) {
  const int64_t slot = (int64_t)id * cells->faces + face;
  const bool is_second = cells->across[slot] >= 0 && cells->across[slot] < id;
  const int32_t first = is_second ? cells->across[slot] : id;
  const vector shift = is_second ? to_neighbour(cells, id, face) : (vector){{0}};
  int32_t nodes[4];
  int count = face_nodes(cells, first, is_second ? cells->back[slot] : face, nodes);
  for (int point = 0; point < rule->points; point++) {
    rule_point(rule, point, cells, nodes, count, cells->centres[first], points[point]);
    for (int axis = 0; axis < 3; axis++) points[point][axis] += shift.x[axis];
  }
}
