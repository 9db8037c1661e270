/* Gmsh and SU2 files. docs/meshes.md says which forms are read. */
#pragma once

#include "domain/mesh.h"

/* Release the mesh afterwards, on failure too. No periodic boundary is joined yet. */
bool mesh_load(const char *path, mesh *cells, failure *why);

/* The same for a file's `size` bytes, which a null must follow. */
bool mesh_parse(const char *bytes, size_t size, mesh *cells, failure *why);
