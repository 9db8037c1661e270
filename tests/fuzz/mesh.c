/* Any bytes give a sound mesh or a message. The seeds decide which reader is reached. */
#include "harness/input/mesh_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check(const mesh *cells) {
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++) {
    int64_t cell = place / cells->faces, across = cells->across[place];
    if (!(cells->volumes[cell] > 0) || !isfinite(cells->centres[cell][0])) abort();
    if (across >= 0 && cells->across[across * cells->faces + cells->back[place]] != cell) abort();
    if (across <= FIRST_BOUNDARY && cells->boundaries[mesh_boundary_at((int32_t)across)].faces < 1) abort();
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *bytes = calloc(size + 1, 1);
  mesh cells;
  failure why = {0};
  bool periodic[MOST_BOUNDARIES], sound = mesh_parse(memcpy(bytes, data, size), size, &cells, &why);
  if (sound) {
    check(&cells);
    for (int i = 0; i < cells.boundary_count; i++) periodic[i] = cells.boundaries[i].is_periodic;
    mesh_prefer_boundaries(&cells, periodic);
    sound = mesh_join_periodic(&cells, periodic, &why);
  }
  if (sound)
    check(&cells);
  else if (why.kind != FAILURE_INPUT || !why.message[0])
    abort();
  mesh_release(&cells);
  free(bytes);
  return 0;
}
