/* From a Gmsh file's elements and groups to cells and boundaries. */
#include "harness/input/gmsh.h"

#include <math.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Version 2 writes an element once for each physical group that it is in. */
static void drop_repeats(element_list *list, scanner *scan) {
  typedef struct {
    int64_t first;
    int32_t corners, group;
  } seen_cell;
  cell_list *cells = &list->cells;
  int64_t count = cells->shapes.count, alike = 1;
  while (alike < count && list->groups.items[alike] == list->groups.items[0]) alike++;
  if (alike == count) return;
  uint64_t slots = (uint64_t)(count + count / 2);
  seen_cell *seen = calloc(slots, sizeof *seen);
  if (!seen) scan_fail(scan, "the mesh is too large for the memory");
  int32_t *nodes = cells->corners.items;
  int64_t kept = 0;
  for (int64_t cell = 0, from = 0, to = 0; seen && cell < count; cell++) {
    int corners = corners_of(cells->shapes.items[cell]);
    size_t bytes = (size_t)corners * sizeof *nodes;
    memmove(nodes + to, nodes + from, bytes);
    from += corners;
    uint64_t at = XXH3_64bits(nodes + to, bytes) % slots;
    while (seen[at].corners &&
           (seen[at].corners != corners || memcmp(nodes + seen[at].first, nodes + to, bytes) != 0))
      at = (at + 1) % slots;
    if (seen[at].corners && seen[at].group != list->groups.items[cell]) continue;
    seen[at] = (seen_cell){to, corners, list->groups.items[cell]};
    cells->shapes.items[kept] = cells->shapes.items[cell];
    cells->numbers.items[kept++] = cells->numbers.items[cell];
    cells->corners.count = to += corners;
  }
  cells->shapes.count = cells->numbers.count = kept;
  free(seen);
}

static bool check_flat(const mesh_draft *draft, failure *why) {
  double lower[3] = {INFINITY, INFINITY, INFINITY}, upper[3] = {-INFINITY, -INFINITY, -INFINITY};
  for (int64_t i = 0; i < draft->cells.corners.count; i++)
    for (int axis = 0; axis < 3; axis++) {
      double x = draft->coordinates.items[3L * draft->cells.corners.items[i] + axis];
      lower[axis] = x < lower[axis] ? x : lower[axis];
      upper[axis] = x > upper[axis] ? x : upper[axis];
    }
  return upper[2] - lower[2] <= 1e-6 * fmax(upper[0] - lower[0], upper[1] - lower[1]) ||
         FAIL(why, FAILURE_INPUT,
              "the file has no 3D elements, and its 2D ones lie in no plane of one z: they reach from %g to "
              "%g. "
              "Once there is any physical group, Gmsh saves only the volumes that are in one",
              lower[2], upper[2]);
}

/* Memberships and names both begin with their tag. */
static int compare_tags(const void *left, const void *right) {
  int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
  return (a > b) - (a < b);
}

typedef struct {
  const group_name *names;
  int64_t name_count;
  struct {
    int32_t physical, boundary;
  } recent[MOST_BOUNDARIES];
} boundary_finder;

static int boundary_of(boundary_finder *finder, int32_t physical, scanner *scan, mesh_draft *draft) {
  int slot = physical % MOST_BOUNDARIES;
  if (finder->recent[slot].physical != physical) {
    const group_name *found = finder->names ? bsearch(&physical, finder->names, (size_t)finder->name_count,
                                                      sizeof *found, compare_tags)
                                            : NULL;
    char number[16];
    TEXT_FORMAT(number, "%d", physical);
    finder->recent[slot].physical = physical;
    finder->recent[slot].boundary =
        draft_boundary(draft, found && *found->group.name ? found->group.name : number, scan);
  }
  return finder->recent[slot].boundary;
}

static int64_t first_membership(const membership *members, int64_t count, int32_t tag) {
  int64_t low = 0;
  for (int64_t high = count; low < high;) {
    int64_t middle = (low + high) / 2;
    if (members[middle].tag < tag)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void name_faces(gmsh_file *file, int dimensions, scanner *scan, mesh_draft *draft) {
  const element_list *faces = &file->elements[dimensions];
  membership *members = file->memberships[dimensions].items;
  int64_t member_count = file->memberships[dimensions].count;
  boundary_finder finder = {file->names[dimensions].items, file->names[dimensions].count};
  if (members) qsort(members, (size_t)member_count, sizeof *members, compare_tags);
  if (finder.names)
    qsort(file->names[dimensions].items, (size_t)finder.name_count, sizeof *finder.names, compare_tags);
  const int32_t *nodes = faces->cells.corners.items;
  for (int64_t i = 0; i < faces->groups.count && !scan->failed; i++) {
    named_face face = {{-1, -1, -1, -1}};
    for (int corner = 0; corner < corners_of(faces->cells.shapes.items[i]); corner++)
      face.nodes[corner] = *nodes++;
    int32_t group = faces->groups.items[i], physicals[MOST_GROUPS_OF_ENTITY] = {group};
    int count = file->version == 2;
    for (int64_t at = members ? first_membership(members, member_count, group) : 0;
         members && at < member_count && members[at].tag == group && count < MOST_GROUPS_OF_ENTITY; at++)
      physicals[count++] = members[at].physical;
    for (int n = 0; n < count; n++) {
      face.boundary = physicals[n] ? boundary_of(&finder, physicals[n], scan, draft) : 0;
      if (face.boundary) APPEND(draft->named, scan, face);
    }
  }
}

void gmsh_sort_out(gmsh_file *file, scanner *scan, mesh_draft *draft) {
  int dimensions = draft->dimensions = file->elements[3].groups.count > 0 ? 3 : 2;
  element_list *cells = &file->elements[dimensions];
  if (cells->groups.count == 0) {
    scan_fail(scan, "the file ends without any 2D or 3D elements. It is truncated, or Gmsh left them out for "
                    "being in no physical group");
    return;
  }
  if (file->version == 2) drop_repeats(cells, scan);
  draft->cells = cells->cells;
  cells->cells = (cell_list){0};
  if (dimensions == 2 && !scan->failed) scan->failed = !check_flat(draft, scan->why);
  name_faces(file, dimensions - 1, scan, draft);
  for (int64_t i = 0; i < draft->sides.count; i++)
    draft->sides.items[i].is_rim = file->side_dimensions.items[i] != dimensions - 1;
}
