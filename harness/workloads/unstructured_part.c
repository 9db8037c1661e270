/* Describes a part of a mesh to a port: its cells and their rings, ghosts, areas and weights. */
#include "harness/workloads/unstructured_high_order.h"

#include "domain/mesh_internal.h"
#include "domain/mesh_patterns.h"
#include "domain/slope_weights.h"
#include "harness/input/case_mesh.h"
#include "reference/unstructured/unstructured.h"

#include <stdlib.h>

typedef struct {
  const mesh *whole;
  eulermark_unstructured *part;
  graph_part rings; /* unused where the part is the whole mesh */
  int32_t *across;
  uint8_t *back;
  double (*areas)[3], (*to_faces)[3], (*centres)[3], *volumes;
  float *weights;
  eulermark_ghost *ghosts;
  eulermark_boundary *boundaries;
  eulermark_wall *walls;
} part_arrays;

void unstructured_release(instance *self) {
  part_arrays *a = self->arrays;
  void *all[] = {a->across,  a->back,    a->areas,  a->to_faces,   a->centres,
                 a->volumes, a->weights, a->ghosts, a->boundaries, a->walls};
  for (int i = 0; i < COUNT_OF(all); i++) free(all[i]);
  high_order_release(a->part);
  graph_part_release(&a->rings);
  free(a);
}

static int64_t id_at(const part_arrays *a, int64_t place) { return graph_part_id(&a->rings, place); }

static int32_t across_at(const part_arrays *a, int64_t place, int face) {
  return face < a->whole->faces ? a->whole->across[id_at(a, place) * a->whole->faces + face] : NO_FACE;
}

/* The first side of a face is the cell with the lower id; a cell that meets itself does so from its lower
 * slot. */
static void link_cells(part_arrays *a) {
  eulermark_unstructured *part = a->part;
  for (int64_t place = 0, ghost = 0, slot = 0; place < part->inner; place++)
    for (int face = 0; face < part->faces; face++, slot++) {
      int64_t id = id_at(a, place);
      int32_t other = across_at(a, place, face);
      a->across[slot] = EULERMARK_NO_FACE;
      a->back[slot] = 0;
      if (other >= 0) {
        int back = a->whole->back[id * a->whole->faces + face];
        a->across[slot] = graph_part_place(&a->rings, other);
        a->back[slot] =
            (uint8_t)(back + (mesh_is_second_side(a->whole, id, face) ? EULERMARK_SECOND_SIDE : 0));
      } else if (other != NO_FACE) {
        a->ghosts[ghost] = (eulermark_ghost){(int32_t)place, face, mesh_boundary_at(other)};
        a->across[slot] = (int32_t)(part->places + ghost++);
      }
    }
}

static void measure_faces(void *context, slice places) {
  part_arrays *a = context;
  for (int64_t place = places.first, slot = place * a->part->faces; place < places.end; place++) {
    int64_t id = id_at(a, place);
    const int32_t *ahead =
        a->whole->cell_nodes + id_at(a, least_index(place + 8, places.end - 1)) * a->whole->corners;
    for (int corner = 0; corner < a->whole->corners && ahead[corner] >= 0; corner++)
      __builtin_prefetch(a->whole->nodes[ahead[corner]]);
    if (a->rings.ids) memcpy(a->centres[place], a->whole->centres[id], sizeof *a->centres);
    if (a->rings.ids) a->volumes[place] = a->whole->volumes[id];
    for (int face = 0; face < a->part->faces; face++, slot++) {
      bool exists = across_at(a, place, face) != NO_FACE;
      face_geometry found = exists ? mesh_face(a->whole, id, face) : (face_geometry){.area = {0}};
      memcpy(a->areas[slot], found.area, sizeof found.area);
      if (a->to_faces) memcpy(a->to_faces[slot], found.offset, sizeof found.offset);
    }
  }
}

static void weigh_cell(const part_arrays *a, int64_t place) {
  const int faces = a->part->faces;
  cell_surroundings cell = {a->part->dimensions, faces,
                            .areas = (const double(*)[3])a->areas + place * faces};
  for (int face = 0; face < faces; face++) {
    int64_t slot = place * faces + face;
    if (a->across[slot] == EULERMARK_NO_FACE) continue;
    memcpy(cell.to_face[face], a->to_faces[slot], sizeof *a->to_faces);
    unstructured_way_across(a->part, slot, cell.to_neighbour[face]);
  }
  slope_weights(&cell, a->weights + place * 2 * faces * faces);
}

/* The two faces of a periodic pair can differ by rounding, so a second side takes the first's area. */
static void finish_cells(void *context, slice places) {
  enum { AHEAD = 32 };
  part_arrays *a = context;
  const int faces = a->part->faces;
  for (int64_t place = places.first; place < places.end; place++) {
    for (int64_t slot = place * faces; slot < (place + 1) * faces; slot++) {
      if (slot + AHEAD < places.end * faces && a->across[slot + AHEAD] >= 0 &&
          a->across[slot + AHEAD] < a->part->places) {
        if (a->back[slot + AHEAD] & EULERMARK_SECOND_SIDE)
          __builtin_prefetch(a->areas[unstructured_slot_across(a->part, slot + AHEAD)]);
        if (a->to_faces) __builtin_prefetch(a->to_faces[unstructured_slot_across(a->part, slot + AHEAD)]);
      }
      for (int axis = 0; axis < 3 && a->back[slot] & EULERMARK_SECOND_SIDE; axis++)
        a->areas[slot][axis] = -a->areas[unstructured_slot_across(a->part, slot)][axis];
    }
    if (a->weights && a->to_faces) weigh_cell(a, place);
  }
}

/* A state that flows in limits the step as it would in the cell that it enters. */
static void describe_boundaries(const setup *job, part_arrays *a) {
  const flow_case *flow = &job->flow;
  eulermark_unstructured *part = a->part;
  int states[MOST_BOUNDARIES];
  for (int number = 0; number < part->boundary_count; number++) {
    const named_side *side = setup_side_of(job, number);
    a->boundaries[number] = (eulermark_boundary){.kind = side->kind};
    a->walls[number] = side->wall;
    states[number] = side->state;
    if (side->state != NO_STATE)
      gas_to_conserved(flow->regions[side->state].state, flow->dimensions, flow->gamma,
                       a->boundaries[number].state);
  }
  for (const eulermark_ghost *ghost = a->ghosts;
       ghost < a->ghosts + part->ghost_count && ghost->cell < part->cells; ghost++) {
    double size[4];
    unstructured_size(part, ghost->cell, size);
    const double widths[3] = {1 / size[1], 1 / (size[1] * size[2]), 1 / (size[1] * size[3])};
    part->longest_step = fmin(part->longest_step, gas_stable_step(flow, states[ghost->boundary], widths));
  }
}

static bool find_rings(instance *self, part_arrays *a, failure *why) {
  const graph whole = graph_of_cells(a->whole);
  const int depth = self->job->halo.depth;
  if (!self->ids) return true;
  if (!graph_part_create(&whole, self->ids + self->cells.lower[0], a->part->cells, depth, &a->rings, why))
    return false;
  a->part->inner = a->rings.inner;
  a->part->places = a->rings.count;
  return ALLOCATE(a->centres, a->rings.count, why) && ALLOCATE(a->volumes, a->rings.count, why) &&
         (!self->cut ||
          graph_part_plan_halo(&whole, &a->rings, self->cut, self->part, depth, &self->plan, why));
}

static bool build(instance *self, part_arrays *a, failure *why) {
  eulermark_unstructured *part = a->part;
  if (!find_rings(self, a, why)) return false;
  for (int64_t place = 0; place < part->inner; place++)
    for (int face = 0; face < part->faces; face++)
      part->ghost_count += across_at(a, place, face) <= FIRST_BOUNDARY;
  int64_t slots = part->inner * part->faces, all_slots = part->places * part->faces;
  if (!ALLOCATE(a->across, slots, why) || !ALLOCATE(a->back, slots, why) ||
      !ALLOCATE(a->areas, all_slots, why) || !ALLOCATE(a->ghosts, part->ghost_count, why) ||
      !ALLOCATE(a->boundaries, part->boundary_count, why))
    return false;
  bool second_order = part->limiter != EULERMARK_FIRST_ORDER;
  if (!ALLOCATE(a->walls, part->boundary_count, why) ||
      (second_order && !ALLOCATE(a->weights, slots * 2 * part->faces, why)) ||
      ((second_order || unstructured_is_viscous(part)) && !ALLOCATE(a->to_faces, all_slots, why)))
    return false;
  part->to_faces = (const double(*)[3])a->to_faces;
  part->walls = a->walls;
  part->across = a->across;
  part->back = a->back;
  part->areas = (const double(*)[3])a->areas;
  part->weights = a->weights;
  part->centres = (const double(*)[3])(a->centres ? a->centres : a->whole->centres);
  part->volumes = a->volumes ? a->volumes : a->whole->volumes;
  part->ghosts = a->ghosts;
  part->boundaries = a->boundaries;

  link_cells(a);
  each_slice(part->places, LEAST_SLICE, measure_faces, a);
  each_slice(part->inner, LEAST_SLICE, finish_cells, a);
  describe_boundaries(self->job, a);
  if (!high_order_describe(a->whole, &a->rings, part, why)) return false;
  self->problem.halo.size = part->places + part->ghost_count;
  if (unstructured_is_viscous(part)) return true;
  free(a->to_faces);
  a->to_faces = NULL;
  part->to_faces = NULL;
  return true;
}

bool unstructured_describe(instance *self, failure *why) {
  const flow_case *flow = &self->job->flow;
  const mesh *whole = self->job->elements;
  int64_t cells = box_size(self->cells);
  eulermark_unstructured *part = INSTANCE_DETAILS(self, eulermark_unstructured);
  *part = (eulermark_unstructured){whole->dimensions,
                                   flow->limiter,
                                   flow->integrator,
                                   flow->steady.wanted && !case_is_viscous(flow),
                                   whole->faces == 5 ? 6 : whole->faces,
                                   flow->gamma,
                                   flow->cfl,
                                   INFINITY,
                                   cells,
                                   cells,
                                   cells,
                                   .boundary_count = whole->boundary_count,
                                   .viscous = flow->viscous};
  if (case_is_viscous(flow)) self->problem.workload = "unstructured+viscosity";
  if (flow->reconstruction != RECONSTRUCTION_MUSCL)
    self->problem.workload = whole->layers ? "unstructured+nxo+span" : "unstructured+nxo";
  high_order_outline(self->job, part);
  self->problem.halo = (eulermark_halo){cells, 0, {1, 0, 0}, .send = NULL};
  part->layers = (int)whole->layers;
  part->base_faces = whole->layers ? whole->base->faces : 0;
  part->refinement = whole->refinement;
  if (self->is_outline) return true;
  part_arrays *a;
  if (!(self->arrays = ALLOCATE(a, 1, why))) return false;
  *a = (part_arrays){whole, part, .across = NULL};
  return build(self, a, why);
}
