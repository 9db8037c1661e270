/* Where cells meet at a hanging node, or a quadrilateral meets two triangles, faces stay open inside the mesh
 * and would become a boundary. Two such faces share a corner, and lie on each other. A slit whose sides
 * match, or have a name, is taken to be meant. */
#include "domain/mesh_internal.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COMPARED = 32 };

typedef struct {
  face_geometry shape;
  int64_t cell;
  int64_t earlier; /* the last one at the same node, or -1 */
} face_at_node;

/* The cosine of the angle between two vectors, times its magnitude. */
static double signed_square_cosine(const double a[3], const double b[3]) {
  double product = vector_dot(a, b);
  return product / vector_dot(a, a) * (product < 0 ? -product : product) / vector_dot(b, b);
}

static bool overlap_in_part(const face_geometry *a, const face_geometry *b, const double corner[3]) {
  if (!(signed_square_cosine(a->area, b->area) < 1e-12 - 1)) return false;
  vector to_a = vector_between(corner, a->centre), to_b = vector_between(corner, b->centre),
         gap = vector_between(a->centre, b->centre);
  return signed_square_cosine(to_a.x, to_b.x) > 0.7 &&
         vector_dot(gap.x, gap.x) > 1e-6 * vector_dot(to_a.x, to_a.x);
}

static bool compare_faces(const mesh *cells, const int64_t *numbers, face_at_node *faces, int64_t *latest,
                          failure *why) {
  int64_t count = 0;
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++) {
    if (cells->across[place] != FIRST_BOUNDARY) continue;
    int64_t cell = place / cells->faces;
    int32_t nodes[4] = {0};
    int size = face_nodes(cells, cell, (int)(place % cells->faces), nodes);
    face_geometry shape = mesh_face(cells, cell, (int)(place % cells->faces));
    for (int i = 0; i < size; i++) {
      for (int64_t other = latest[nodes[i]], left = MOST_COMPARED; other >= 0 && left > 0;
           other = faces[other].earlier, left--)
        if (overlap_in_part(&shape, &faces[other].shape, cells->nodes[nodes[i]]))
          return FAIL(why, FAILURE_INPUT,
                      "%s and %s share only part of a face; the mesh must conform, with no hanging nodes",
                      name_cell(cells, numbers, faces[other].cell).text,
                      name_cell(cells, numbers, cell).text);
      faces[count] = (face_at_node){shape, cell, latest[nodes[i]]};
      latest[nodes[i]] = count++;
    }
  }
  return true;
}

bool check_conformity(const mesh *cells, const int64_t *numbers, failure *why) {
  if (cells->boundaries[0].faces == 0) return true;
  face_at_node *faces = NULL;
  int64_t *latest = NULL;
  bool conforms = ALLOCATE(faces, 4 * cells->boundaries[0].faces, why) &&
                  ALLOCATE(latest, cells->node_count, why) &&
                  compare_faces(cells, numbers, faces,
                                memset(latest, -1, (size_t)cells->node_count * sizeof *latest), why);
  free(faces);
  free(latest);
  return conforms;
}
