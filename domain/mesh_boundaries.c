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

bool name_boundaries(mesh *cells, const mesh_source *source, const int64_t *places, failure *why) {
  if (source->boundary_count > MOST_BOUNDARIES)
    return FAIL(why, FAILURE_INPUT, "a mesh may have at most %d named boundaries", MOST_BOUNDARIES - 1);
  cells->boundary_count = (int)most_index(source->boundary_count, 1);
  if (!ALLOCATE(cells->boundaries, MOST_BOUNDARIES, why) ||
      !ALLOCATE(cells->claims, source->named_count, why))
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
  count_claims(cells);
  for (int64_t i = cells->claim_count - 1; i >= 0; i--)
    cells->across[cells->claims[i].place] = FIRST_BOUNDARY - cells->claims[i].boundary;
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++)
    cells->boundaries[0].faces += cells->across[place] == FIRST_BOUNDARY;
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
