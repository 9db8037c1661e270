/* What every sound mesh satisfies. */
#pragma once

#include "domain/mesh.h"

/* A mesh of the unit box. */
mesh generated_mesh(cell_shape kind, int64_t x, int64_t y, int64_t z, bool shuffled);

/* Neighbours know each other and agree on their face, and each cell is closed. Returns the total volume. */
double assert_sound_mesh(const mesh *cells);

int64_t open_faces(const mesh *cells);
int64_t faces_named(const mesh *cells, const char *name);
