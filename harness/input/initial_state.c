#include "harness/input/initial_state.h"

#include "reference/exact/viscous_flows.h"
#include "reference/physics/elementary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static bool contains(const shape *where, const double place[3]) {
  const double *values = where->values;
  double sum = 0;
  for (int axis = 0; axis < where->dimensions && axis < 3; axis++) {
    if (where->kind == SHAPE_BOX &&
        !(place[axis] >= values[2L * axis] && place[axis] < values[2L * axis + 1]))
      return false;
    if (where->kind == SHAPE_SPHERE) sum += (place[axis] - values[axis]) * (place[axis] - values[axis]);
    if (where->kind == SHAPE_HALF_SPACE) sum += place[axis] * values[axis];
  }
  if (where->kind == SHAPE_SPHERE) return sum < values[where->dimensions] * values[where->dimensions];
  return where->kind == SHAPE_HALF_SPACE ? sum < values[where->dimensions] : where->kind == SHAPE_BOX;
}

const region *region_at(const flow_case *flow, const double place[3]) {
  const region *found = &flow->regions[flow->background];
  for (const region *r = flow->regions; r < flow->regions + flow->region_count && !found->solid; r++)
    if (contains(&r->where, place)) found = r;
  return found;
}

static void find_centre(const setup *job, const int64_t cell[3], double place[3]) {
  for (int axis = 0; axis < 3; axis++) place[axis] = grid_centre(&job->mesh, axis, cell[axis]);
}

bool initial_state_is_solid(const setup *job, const int64_t cell[3]) {
  double place[3];
  find_centre(job, cell, place);
  return job->has_solids && region_at(&job->flow, place)->solid;
}

bool initial_state_has_gas(const setup *job) {
  box cells = box_of_extents(job->mesh.cells);
  EACH_CELL (i, j, k, cells)
    if (!initial_state_is_solid(job, (const int64_t[]){i, j, k})) return true;
  return false;
}

gas_state with_smooth_flows(const setup *job, gas_state w, const double place[3], double time) {
  const flow_case *flow = &job->flow;
  if (flow->wave.amplitude != 0) w = sound_wave_at(&flow->wave, w, flow->gamma, &job->mesh, place, time);
  if (flow->shear.amplitude != 0)
    w = shear_wave_at(&flow->shear, w, flow->gamma, flow->viscous.viscosity, &job->mesh, place, time);
  if (flow->taylor_green_speed != 0) w = taylor_green_at(flow->taylor_green_speed, w, &job->mesh, place);
  return flow->swirl.strength != 0 ? vortex_at(&flow->swirl, w, flow->gamma, &job->mesh, place, time) : w;
}

double scalar_in(const setup *job, const region *found, const double place[3], double time) {
  const sound_wave *wave = &job->flow.scalar_wave;
  double number[3], squared;
  if (wave->amplitude == 0) return found->scalar;
  return found->scalar + wave->amplitude * portable_sin_turns(wave_phase(wave, found->state, &job->mesh,
                                                                         place, time, number, &squared));
}

static gas_state roughened(const setup *job, gas_state w, double *scalar, const int64_t key[3]) {
  const noise *pattern = &job->flow.roughness;
  uint64_t cell_hash = XXH3_64bits_withSeed(key, 3 * sizeof *key, (uint64_t)pattern->seed);
  double swing[6], sound = gas_sound_speed(w, job->flow.gamma);
  for (int n = 0; n < 5 + job->flow.has_scalar; n++)
    swing[n] =
        pattern->amplitude *
        ((double)(XXH3_64bits_withSeed(&cell_hash, sizeof cell_hash, (uint64_t)n) >> 11) * 0x1p-52 - 1);
  w.density *= 1 + swing[0];
  w.pressure *= 1 + swing[1];
  for (int axis = 0; axis < 3; axis++) w.velocity[axis] += sound * swing[2 + axis];
  if (job->flow.has_scalar) *scalar += swing[5];
  return w;
}

void initial_state_set(const setup *job, const double place[3], const int64_t noise_key[3], cell_block *block,
                       int64_t index) {
  double conserved[MOST_FIELDS];
  memset(conserved, 0, job->fields * sizeof *conserved);
  const region *found = region_at(&job->flow, place);
  if (!found->solid) {
    gas_state w = with_smooth_flows(job, found->state, place, 0);
    double scalar = scalar_in(job, found, place, 0);
    if (job->flow.roughness.amplitude > 0) w = roughened(job, w, &scalar, noise_key);
    if (job->flow.has_scalar) conserved[job->mesh.dimensions + 2] = w.density * scalar + 0; /* never -0 */
    gas_to_conserved(w, job->mesh.dimensions, job->flow.gamma, conserved);
  }
  block_set(block, index, conserved);
}

static void set_cell(const setup *job, const int64_t cell[3], cell_block *block, int64_t index) {
  const int64_t period = job->flow.roughness.period;
  double place[3];
  find_centre(job, cell, place);
  initial_state_set(job, place,
                    period ? (const int64_t[]){cell[0] % period, cell[1] % period, cell[2] % period} : cell,
                    block, index);
}

bool initial_state_repeats(const setup *job) {
  const flow_case *flow = &job->flow;
  return flow->roughness.amplitude > 0 && flow->region_count == 1 && case_smooth_flows(flow) == 0 &&
         flow->scalar_wave.amplitude == 0;
}

static int64_t wrapped(int64_t cell, int64_t cells) {
  return cell < 0 ? cell + cells : cell >= cells ? cell - cells : cell;
}

void initial_state_fill(const setup *job, box cells, int64_t first, int64_t count, cell_block *block) {
  const int64_t *size = job->mesh.cells;
  bool repeats = initial_state_repeats(job) && cells.lower[0] >= 0 && cells.upper[0] <= size[0];
  for (row_run run = {0}; box_next_run(cells, first, count, &run);) {
    int64_t cell[3] = {0, wrapped(run.cell[1], size[1]), wrapped(run.cell[2], size[2])};
    int64_t made = repeats ? least_index(run.length, job->flow.roughness.period) : run.length;
    for (int64_t i = 0; i < made; i++) {
      cell[0] = wrapped(run.cell[0] + i, size[0]);
      set_cell(job, cell, block, run.done + i);
    }
    for (; made < run.length; made *= 2)
      block_copy(block, run.done + made, block, run.done, least_index(made, run.length - made));
  }
}
