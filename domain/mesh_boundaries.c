/* The names of a mesh's open faces. */
#include "domain/mesh_internal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int compare_claims(const void *left, const void *right, void *context) {
  const face_claim *a = left, *b = right;
  const mesh_boundary *boundaries = context;
  int64_t order = a->place != b->place ? a->place - b->place
                                       : boundaries[a->boundary].faces - boundaries[b->boundary].faces;
  return order ? (order > 0) - (order < 0) : a->boundary - b->boundary;
}

static void sort_claims(mesh *cells) {
  qsort_r(cells->claims, (size_t)cells->claim_count, sizeof *cells->claims, compare_claims,
          cells->boundaries);
}

/* Drops repeated claims and the boundaries that have none, and counts the faces of the others. */
static void count_claims(mesh *cells) {
  int64_t kept = 0;
  sort_claims(cells);
  for (int64_t i = 0; i < cells->claim_count; i++)
    if (kept == 0 || compare_claims(&cells->claims[kept - 1], &cells->claims[i], cells->boundaries) != 0)
      cells->claims[kept++] = cells->claims[i];
  cells->claim_count = kept;
  for (int64_t i = 0; i < kept; i++) cells->boundaries[cells->claims[i].boundary].faces++;

  int renumbered[MOST_BOUNDARIES] = {0}, count = 1;
  for (int i = 1; i < cells->boundary_count; i++)
    if (cells->boundaries[i].faces > 0) cells->boundaries[renumbered[i] = count++] = cells->boundaries[i];
  cells->boundary_count = count;
  for (int64_t i = 0; i < kept; i++) cells->claims[i].boundary = renumbered[cells->claims[i].boundary];
  sort_claims(cells);
}

typedef struct {
  int64_t place;
  int32_t nodes[4];
  int size;
  bool is_periodic, is_named;
} open_face;

static int compare_places(const void *place, const void *face) {
  int64_t a = *(const int64_t *)place, b = ((const open_face *)face)->place;
  return (a > b) - (a < b);
}

typedef struct {
  int32_t side; /* one more than the number of the last side that held it */
  bool on_rim;
} node_mark;

static void mark_side(const periodic_side *side, int32_t stamp, node_mark *marks, open_face *faces,
                      int64_t count) {
  for (int64_t i = 0; i < side->count; i++) marks[side->nodes[i]].side = stamp;
  for (open_face *face = faces; face < faces + count; face++) {
    int held = 0, on_rim = 0, within = 0;
    for (int i = 0; i < face->size; i++) {
      node_mark mark = marks[face->nodes[i]];
      held += mark.side == stamp;
      on_rim += mark.on_rim;
      within += mark.side == stamp && !mark.on_rim;
    }
    face->is_periodic |= held == face->size || (within > 0 && within + on_rim == face->size);
  }
}

/* A boundary is periodic if all its faces are. Other boundaries lose their periodic faces. */
static void claim_periodic_faces(mesh *cells, open_face *faces, int64_t count) {
  bool has_other_faces[MOST_BOUNDARIES] = {0};
  int64_t kept = 0;
  for (int pass = 0; pass < 2; pass++)
    for (int64_t i = 0; i < cells->claim_count; i++) {
      face_claim claim = cells->claims[i];
      open_face *face = bsearch(&claim.place, faces, (size_t)count, sizeof *faces, compare_places);
      has_other_faces[claim.boundary] |= !face->is_periodic;
      if (pass == 0 || (face->is_periodic && has_other_faces[claim.boundary])) continue;
      cells->boundaries[claim.boundary].is_periodic |= face->is_periodic;
      face->is_named = true;
      cells->claims[kept++] = claim;
    }
  for (const open_face *face = faces; face < faces + count; face++)
    if (face->is_periodic && !face->is_named)
      cells->claims[kept++] = (face_claim){face->place, cells->boundary_count};
  cells->boundaries[cells->boundary_count++] = (mesh_boundary){"$Periodic", .is_periodic = true};
  cells->claim_count = kept;
}

static bool find_periodic_faces(mesh *cells, const mesh_source *source, int64_t count, failure *why) {
  open_face *faces = NULL;
  node_mark *marks = NULL;
  bool allocated = ALLOCATE(faces, count, why) && ALLOCATE(marks, cells->node_count, why);
  if (allocated) {
    memset(marks, 0, (size_t)cells->node_count * sizeof *marks);
    for (int64_t place = 0, found = 0; found < count; place++) {
      if (cells->across[place] != FIRST_BOUNDARY) continue;
      open_face *face = &faces[found++];
      *face = (open_face){place};
      face->size = face_nodes(cells, place / cells->faces, (int)(place % cells->faces), face->nodes);
    }
    for (const periodic_side *side = source->sides; side < source->sides + source->side_count; side++)
      for (int64_t i = 0; side->is_rim && i < side->count; i++) marks[side->nodes[i]].on_rim = true;
    for (int32_t i = 0; i < source->side_count; i++)
      if (!source->sides[i].is_rim) mark_side(&source->sides[i], i + 1, marks, faces, count);
    claim_periodic_faces(cells, faces, count);
  }
  free(faces);
  free(marks);
  return allocated;
}

bool name_boundaries(mesh *cells, const mesh_source *source, const int64_t *places, failure *why) {
  if (source->boundary_count > MOST_NAMES + 1)
    return FAIL(why, FAILURE_INPUT, "a mesh may have at most %d named boundaries", MOST_NAMES);
  int64_t open = 0;
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++)
    open += cells->across[place] == FIRST_BOUNDARY;
  cells->boundary_count = (int)most_index(source->boundary_count, 1);
  if (!ALLOCATE(cells->boundaries, cells->boundary_count + 1, why) ||
      !ALLOCATE(cells->claims, source->named_count + (source->side_count ? open : 0), why))
    return false;
  for (int i = 0; i < cells->boundary_count; i++) {
    cells->boundaries[i] = i > 0 ? source->boundaries[i] : (mesh_boundary){""};
    cells->boundaries[i].faces = 0;
  }
  for (int64_t i = 0; i < source->named_count; i++) {
    const named_face *face = &source->named[i];
    if (places[i] < 0)
      return FAIL(why, FAILURE_INPUT, "boundary '%s' lists a face, with a corner at %s, that no cell has",
                  cells->boundaries[face->boundary].name,
                  text_of_point(cells, cells->nodes[face->nodes[0]]).text);
    if (cells->across[places[i]] < 0 && face->boundary > 0)
      cells->claims[cells->claim_count++] = (face_claim){places[i], face->boundary};
  }
  if (source->side_count > 0 && !find_periodic_faces(cells, source, open, why)) return false;
  count_claims(cells);
  for (int64_t i = cells->claim_count - 1; i >= 0; i--) {
    open -= cells->across[cells->claims[i].place] == FIRST_BOUNDARY;
    cells->across[cells->claims[i].place] = FIRST_BOUNDARY - cells->claims[i].boundary;
  }
  cells->boundaries[0].faces = open;
  return true;
}

void mesh_prefer_boundaries(mesh *cells, const bool *wanted) {
  for (int64_t i = cells->claim_count - 1; i >= 0; i--) {
    face_claim claim = cells->claims[i];
    if (wanted[claim.boundary] && cells->across[claim.place] < 0)
      cells->across[claim.place] = FIRST_BOUNDARY - claim.boundary;
  }
}

int mesh_find_boundary(const mesh *cells, const char *name) {
  for (int i = 1; i < cells->boundary_count; i++)
    if (strcasecmp(cells->boundaries[i].name, name) == 0) return i;
  return -1;
}
