/* The force on each named wall: the momentum that the scheme itself passes through it. The reference finds
 * that from the cells beside the walls and their neighbours, which are gathered from all parts. */
#include "harness/workloads/unstructured.h"

#include "domain/mesh_internal.h"
#include "harness/input/case_mesh.h"
#include "harness/verify/window.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int walls[MOST_BOUNDARIES]; /* each boundary's place in the result, or -1 */
  int32_t *ids;
  int64_t count;
  cell_block state;
  window beside;
  double ambient;
  exact_sum along[MOST_WALLS][3];
} wall_study;

/* The first state that enters, else the one that fills the domain. */
static gas_state free_stream(const flow_case *flow) {
  int state = flow->default_side.state;
  for (int side = 0; side < flow->named_side_count && state == NO_STATE; side++)
    state = flow->named_sides[side].state;
  return flow->regions[state == NO_STATE ? flow->background : state].state;
}

/* Drag is along the stream. Lift is across it: toward y in 2D and over a span, else toward z. */
static void find_coefficients(const setup *job, gas_state stream, wall_force *wall) {
  const double *v = stream.velocity, *force = wall->force;
  const flow_case *flow = &job->flow;
  bool has_span = job->elements->layers;
  int up = has_span ? 1 : flow->dimensions - 1;
  double squared = vector_dot(v, v), scale = 0.5 * stream.density * squared * flow->reference_area *
                                             (has_span ? flow->upper[2] - flow->lower[2] : 1);
  wall->drag = vector_dot(force, v) / (sqrt(squared) * scale);
  wall->lift = (force[up] * v[0] - force[0] * v[up]) / (sqrt(v[0] * v[0] + v[up] * v[up]) * scale);
}

/* Walls past the last that a result holds are counted in with it. */
static void list_walls(const setup *job, int walls[MOST_BOUNDARIES], result *found) {
  for (int number = 0; number < job->elements->boundary_count; number++) {
    const mesh_boundary *own = &job->elements->boundaries[number];
    const named_side *side = setup_side_of(job, number);
    walls[number] = -1;
    if (side->kind != EULERMARK_WALL || !*own->name || (own->is_periodic && side == &job->flow.default_side))
      continue;
    bool has_room = found->wall_count < MOST_WALLS;
    walls[number] = has_room ? found->wall_count++ : MOST_WALLS - 1;
    TEXT_FORMAT(found->walls[walls[number]].name, "%s", has_room ? own->name : "the other walls");
  }
}

/* A wall's inviscid flux reads one ring. Its viscous flux reads one after a stage, and so three. */
static bool list_cells(const setup *job, wall_study *study, failure *why) {
  const graph whole = graph_of_cells(job->elements);
  if (!ALLOCATE(study->ids, whole.count, why)) return false;
  for (int32_t id = 0; id < whole.count; id++) {
    bool at_wall = false;
    for (const int32_t *across = whole.neighbours + (int64_t)id * whole.stride, *end = across + whole.stride;
         across < end; across++)
      at_wall = at_wall || (*across <= FIRST_BOUNDARY && study->walls[mesh_boundary_at(*across)] >= 0);
    if (at_wall) study->ids[study->count++] = id;
  }
  graph_part near;
  bool listed =
      graph_part_create(&whole, study->ids, study->count, case_is_viscous(&job->flow) ? 3 : 1, &near, why);
  study->count = 0;
  for (int32_t id = 0; listed && id < whole.count; id++)
    if (near.places[id]) study->ids[study->count++] = id;
  graph_part_release(&near);
  return listed;
}

static bool copy_own_cells(instance *source, wall_study *study, failure *why) {
  study->state = block_for(source->job, study->count);
  if (!(study->state.data = host_allocate(block_bytes(&study->state), why))) return false;
  memset(study->state.data, 0, (size_t)block_bytes(&study->state));
  for (int64_t i = 0; i < study->count; i++) {
    int64_t cell[3] = {0}, offset, length = 1;
    if (!instance_holds(source, study->ids[i], cell)) continue;
    if (!instance_view(source, cell, &offset, &length, why)) return false;
    block_copy(&study->state, i, &source->block, offset, 1);
  }
  return true;
}

static void add_fluxes(void *context, int stage, const char *kernel, const char *field, const void *first,
                       const int64_t stride[3]) {
  wall_study *study = context;
  const instance *reference = &study->beside.reference;
  const eulermark_unstructured *part = unstructured_part_of(reference);
  int real_bytes = reference->job->real_bytes;
  char axis, slot;
  if (sscanf(field, "flux of momentum_%c through face %c", &axis, &slot) != 2) return;
  for (const eulermark_ghost *ghost = part->ghosts;
       ghost < part->ghosts + part->ghost_count && ghost->cell < part->cells; ghost++) {
    if (ghost->face != slot - '0' || study->walls[ghost->boundary] < 0) continue;
    double force = real_at((const char *)first + ghost->cell * stride[0] * real_bytes, real_bytes) -
                   (stage == 0) * study->ambient *
                       part->areas[(int64_t)ghost->cell * part->faces + ghost->face][axis - 'x'];
    if (isfinite(force)) exact_sum_add(&study->along[study->walls[ghost->boundary]][axis - 'x'], force);
  }
}

/* One stage, and the viscous pass, of a step too short to change anything show the fluxes. */
static bool solve_walls(const setup *job, wall_study *study, failure *why) {
  setup one_stage = *job;
  one_stage.flow.integrator = EULERMARK_FORWARD_EULER;
  one_stage.flow.steps = 1;
  instance *reference = &study->beside.reference;
  bool solved = window_open_list(&study->beside, &one_stage, study->ids, study->count, why) &&
                instance_write(reference, 0, study->count, &study->state, 0, why);
  instance_inspect(reference, add_fluxes, study);
  reference->forced_step = FLT_MIN;
  solved = solved && instance_advance(reference, 1, why);
  window_close(&study->beside);
  return solved;
}

bool wall_forces(instance *source, result *found, failure *why) {
  const setup *job = source->job;
  member *team_member = source->member;
  gas_state stream = free_stream(&job->flow);
  wall_study study = {.ambient = stream.pressure};
  list_walls(job, study.walls, found);
  if (found->wall_count == 0) return true;
  bool solved =
      team_agree(team_member, list_cells(job, &study, why) && copy_own_cells(source, &study, why), why) &&
      team_agree(team_member,
                 team_merge(team_member, study.state.data, (size_t)block_bytes(&study.state), merge_bits),
                 why) &&
      (team_member->part > 0 || solve_walls(job, &study, why));
  for (int wall = 0; wall < found->wall_count; wall++) {
    for (int axis = 0; axis < 3; axis++)
      found->walls[wall].force[axis] = exact_sum_value(&study.along[wall][axis]);
    find_coefficients(job, stream, &found->walls[wall]);
  }
  free(study.ids);
  free(study.state.data);
  return solved;
}
