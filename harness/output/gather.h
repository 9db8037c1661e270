/* The state of a running instance, or of its whole team, as a source for the writers. */
#pragma once

#include "harness/output/field_file.h"
#include "harness/run/instance.h"

/* The part's own box; on a mesh, only if it is the one part. */
field_source source_of_part(instance *part);

typedef bool field_use(const field_source *whole, void *context, failure *why);

/* Every member calls it. The first runs `use`, and the others send it the cells that it reads, a block at a
 * time, so that none holds the whole field. */
bool gather_for(instance *part, field_use *use, void *context, failure *why);
