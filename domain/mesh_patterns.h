/* Meshes that repeat a pattern over a 2D base: each triangle refined alike, or each cell extruded over a
 * periodic span. Cells that are alike get the same geometry to the bit, so that a layout may keep it once. */
#pragma once

#include "domain/mesh.h"

enum { MOST_REFINEMENT = 32 };

/* Both take over the base, whose periodic boundaries are joined by now, on failure too. */
bool mesh_refine(mesh *base, int refinement, mesh *cells, failure *why);

/* A cell's id is its base cell's times `layers`, plus its layer. Its slots are the base's, then below and
 * above. */
bool mesh_extrude(mesh *base, int64_t layers, double lower, double upper, mesh *cells, failure *why);

/* A fine cell's id is its coarse cell's times n^2, plus its number in the pattern. The `ups` come first: they
 * are the coarse triangle scaled down, and the rest are those turned half round. So a face has one slot in
 * both its cells. */
static inline int pattern_ups(int n) { return n * (n + 1) / 2; }

/* The number across a slot; on the coarse triangle's edge of that slot, -1 less the place along it. */
int pattern_across(int n, int number, int slot);

/* What mesh_face gives, where a pattern fixes it. */
bool pattern_face(const mesh *cells, int64_t cell, int face, face_geometry *found);

/* A face's flux is computed from its first side: the lower layer, else the lower id, else the lower slot. */
static inline bool mesh_is_second_side(const mesh *cells, int64_t cell, int face) {
  int64_t slot = cell * cells->faces + face;
  if (cells->layers && face >= cells->base->faces) return face == cells->base->faces;
  return cells->across[slot] < cell || (cells->across[slot] == cell && cells->back[slot] < face);
}
