/* What a run on a mesh adds to its record and its line: the mesh, the residual, and the forces on walls. */
#pragma once

#include "harness/output/record.h"

void mesh_add_to_record(json_t *entry, const trial *plan, const result *found);
void mesh_print(const trial *plan, const result *found, FILE *stream);
