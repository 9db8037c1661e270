/* Writes what a `viscous_mesh` reads, on the host, in any order of the own cells. */
#pragma once

#include "reference/unstructured/constants.h"
#include "reference/unstructured/viscous_pass.h"
#include "reference/viscous_constants.h"

#include <math.h>

/* `spots` gives each own cell's place in the tables, or is null for the part's own order. */
static inline int32_t viscous_spot(const eulermark_unstructured *part, const int32_t *spots, int64_t place) {
  return spots && place < part->cells ? spots[place] : (int32_t)place;
}

static inline viscous_mesh viscous_constants(const eulermark_unstructured *part) {
  return (viscous_mesh){.stride = part->inner,
                        .slots = part->faces,
                        .first_ghost = (int)part->places,
                        .diffusion = transport_of(&part->viscous, part->gamma, 1),
                        .gas = mesh_gas(part)};
}

/* Returns the slot's share of the cell's crowding, times twice its volume. */
static inline double measure_viscous_slot(const eulermark_unstructured *part, int64_t slot,
                                          double vectors[3][3]) {
  int32_t other = part->across[slot];
  double squared = 0, reach = 0;
  unstructured_way_across(part, slot, vectors[1]);
  bool is_ghost = other >= part->places;
  bool slips =
      unstructured_is_wall(part, other) && !part->walls[part->ghosts[other - part->places].boundary].no_slip;
  for (int axis = 0; axis < 3; axis++) {
    vectors[0][axis] = slips ? 0 : part->areas[slot][axis];
    vectors[2][axis] =
        is_ghost
            ? 0
            : 0.5 * (part->to_faces[slot][axis] + part->to_faces[unstructured_slot_across(part, slot)][axis]);
    squared += part->areas[slot][axis] * part->areas[slot][axis];
    reach += part->areas[slot][axis] * vectors[1][axis];
  }
  return squared / fabs(reach);
}

static inline void fill_viscous_tables(const eulermark_unstructured *part, const int32_t *spots,
                                       int *neighbours, real *geometry) {
  for (int64_t place = 0; place < part->inner; place++) {
    int64_t spot = viscous_spot(part, spots, place);
    real *next = geometry + spot;
    double crowding = 0, size[5];
    for (int face = 0; face < part->faces; face++) {
      int32_t other = part->across[place * part->faces + face];
      double vectors[3][3] = {{0}};
      neighbours[face * part->inner + spot] =
          viscous_spot(part, spots, other == EULERMARK_NO_FACE ? place : other);
      if (other != EULERMARK_NO_FACE)
        crowding += measure_viscous_slot(part, place * part->faces + face, vectors);
      for (int n = 0; n < SLOT_REALS; n++, next += part->inner) *next = (real)vectors[n / DIM][n % DIM];
    }
    unstructured_size(part, place, size);
    size[DIM + 1] = 0.5 * crowding * size[0];
    for (int n = 0; n < DIM + 2; n++, next += part->inner) *next = (real)size[n];
  }
}

/* Lists the ghosts beyond no-slip walls, and counts them. A wall moves only along itself. */
static inline int64_t list_wall_ghosts(const eulermark_unstructured *part, const int32_t *spots,
                                       wall_ghost *listed) {
  int64_t count = 0;
  for (int64_t number = 0; number < part->ghost_count; number++) {
    eulermark_ghost ghost = part->ghosts[number];
    eulermark_wall wall = part->walls[ghost.boundary];
    if (!wall.no_slip) continue;
    double normal[4], outward = 0;
    unstructured_frame(part, (int64_t)ghost.cell * part->faces + ghost.face, normal);
    EACH (d, DIM) outward += wall.velocity[d] * normal[d];
    EACH (d, DIM) wall.velocity[d] -= outward * normal[d];
    listed[count++] =
        (wall_ghost){wall_of(&wall), (int)(part->places + number), viscous_spot(part, spots, ghost.cell)};
  }
  return count;
}
