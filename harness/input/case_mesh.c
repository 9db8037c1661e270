#include "harness/input/case_mesh.h"

#include "domain/mesh_patterns.h"
#include "harness/input/mesh_file.h"
#include "harness/input/shelf.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const named_side *side_named(const flow_case *flow, const char *name) {
  for (const named_side *side = flow->named_sides; side < flow->named_sides + flow->named_side_count; side++)
    if (strcasecmp(side->name, name) == 0) return side;
  return &flow->default_side;
}

const named_side *setup_side_of(const setup *job, int boundary) {
  return side_named(&job->flow, job->elements->boundaries[boundary].name);
}

static bool refuse_name(const flow_case *flow, const named_side *side, const mesh *cells, failure *why) {
  failure_set(why, FAILURE_INPUT, "%s:%d: the mesh has no boundary '%s'; %s", flow->source, side->line,
              side->name, cells->boundary_count > 1 ? "it has" : "none of its faces has a name");
  for (int boundary = 1; boundary < cells->boundary_count; boundary++)
    TEXT_APPEND(why->message, "%s '%s'", boundary > 1 ? "," : "", cells->boundaries[boundary].name);
  return false;
}

static bool is_extruded(const flow_case *flow) {
  return *flow->mesh_path ? flow->layers > 0 : flow->mesh_shape == CELL_PRISM;
}

/* A boundary that the file calls periodic is so, unless the case names it as something else. */
static bool apply_sides(const flow_case *flow, mesh *cells, failure *why) {
  bool named[MOST_BOUNDARIES] = {0}, periodic[MOST_BOUNDARIES] = {0};
  for (const named_side *side = flow->named_sides; side < flow->named_sides + flow->named_side_count;
       side++) {
    int boundary = mesh_find_boundary(cells, side->name);
    if (boundary < 0 && is_extruded(flow) && text_find(side->name, SIDE_NAMES) >= 4) {
      if (side->kind == EULERMARK_PERIODIC) continue;
      return FAIL(why, FAILURE_INPUT, "%s:%d: the span of an extruded mesh is periodic", flow->source,
                  side->line);
    }
    if (boundary < 0) return refuse_name(flow, side, cells, why);
    named[boundary] = true;
  }
  for (int boundary = 0; boundary < cells->boundary_count; boundary++) {
    const mesh_boundary *own = &cells->boundaries[boundary];
    periodic[boundary] =
        side_named(flow, own->name)->kind == EULERMARK_PERIODIC || (own->is_periodic && !named[boundary]);
  }
  mesh_prefer_boundaries(cells, named);
  return mesh_join_periodic(cells, periodic, why) ||
         (*flow->mesh_path && FAIL_WITHIN(why, "%s", flow->mesh_path));
}

static bool generate(const setup *job, mesh *cells, failure *why) {
  const flow_case *flow = &job->flow;
  mesh_recipe recipe = {job->mesh, flow->mesh_shape, flow->shuffled, flow->roughness.period};
  if (is_extruded(flow)) {
    if (flow->dimensions != 3) return FAIL(why, FAILURE_INPUT, "prisms need a 3D grid");
    recipe.shape = CELL_TRIANGLE;
    recipe.boxes.dimensions = 2;
    recipe.boxes.cells[2] = 1;
  }
  return mesh_generate(&recipe, cells, why);
}

static bool apply_pattern(const flow_case *flow, mesh *cells, failure *why) {
  mesh base = *cells;
  if (is_extruded(flow) && flow->refinement)
    return FAIL(why, FAILURE_INPUT, "a mesh can be refined or extruded, not both");
  if (flow->refinement) return mesh_refine(&base, (int)flow->refinement, cells, why);
  return !is_extruded(flow) || mesh_extrude(&base, *flow->mesh_path ? flow->layers : flow->cells[2],
                                            flow->lower[2], flow->upper[2], cells, why);
}

static uint64_t key_of(const flow_case *flow) {
  uint64_t key = XXH3_64bits(flow->mesh_path, strlen(flow->mesh_path));
  if (!*flow->mesh_path)
    HASH(&key, flow->mesh_shape, flow->shuffled, (double)flow->roughness.period, THREE(flow->cells),
         THREE(flow->lower), THREE(flow->upper));
  HASH(&key, flow->default_side.kind == EULERMARK_PERIODIC, (double)flow->refinement, (double)flow->layers,
       flow->layers ? flow->upper[2] : 0);
  for (const named_side *side = flow->named_sides; side < flow->named_sides + flow->named_side_count; side++)
    key = XXH3_64bits_withSeed(side->name, strlen(side->name), key + (side->kind == EULERMARK_PERIODIC));
  return key;
}

static void discard(void *cells) {
  mesh_release(cells);
  free(cells);
}

static const mesh *find_or_make(const setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  mesh *cells = shelf_find(key_of(flow));
  if (cells || !(cells = host_allocate(sizeof *cells, why))) return cells;
  *cells = (mesh){0};
  if ((*flow->mesh_path ? mesh_load(flow->mesh_path, cells, why) : generate(job, cells, why)) &&
      apply_sides(flow, cells, why) && apply_pattern(flow, cells, why)) {
    shelf_keep(key_of(flow), cells, discard);
    return cells;
  }
  discard(cells);
  return NULL;
}

bool setup_find_mesh(setup *job, failure *why) {
  flow_case *flow = &job->flow;
  if (!case_has_mesh(flow))
    return FAIL(why, FAILURE_INPUT, "it needs a mesh; add a 'shape' to [grid], or use --mesh");
  if ((flow->refinement || is_extruded(flow)) && !job->kind->has_layouts)
    return FAIL(why, FAILURE_INPUT, "the %s workload takes no refined or extruded mesh", job->kind->name);
  const mesh *cells = job->elements = find_or_make(job, why);
  if (!cells) return false;
  job->cells = cells->cell_count;
  job->points = points_in_list(cells->cell_count);
  job->hash = XXH3_64bits_withSeed(&cells->hash, sizeof cells->hash, job->hash);
  if (!*flow->mesh_path) return true;
  flow->dimensions = cells->dimensions;
  memcpy(flow->lower, cells->lower, sizeof flow->lower);
  memcpy(flow->upper, cells->upper, sizeof flow->upper);
  return grid_create(cells->dimensions, (const int64_t[]){1, 1, 1}, cells->lower, cells->upper, &job->mesh,
                     why);
}
