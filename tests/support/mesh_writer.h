/* Writes a mesh in each form that is read. */
#pragma once

#include "domain/mesh.h"

#include <stdio.h>

typedef struct {
  int version;      /* Gmsh's 2 or 4, or 0 for SU2 */
  int size_bytes;   /* 0 for ASCII */
  int64_t tag_step; /* unless it is 0, Gmsh's node tags count down in such steps */
} mesh_form;

void write_mesh(FILE *file, const mesh *cells, mesh_form form);
