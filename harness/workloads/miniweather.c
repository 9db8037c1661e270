/* miniWeather: bubbles of warm or cold air in a hydrostatic atmosphere. */
#include "harness/workloads/miniweather.h"

#include "harness/verify/cones.h"
#include "kernels/workloads/miniweather/weather_port.h"
#include "reference/miniweather/problem.h"
#include "reference/physics/elementary.h"

#define REAL_BYTES 8
#include "reference/physics/host.h"

#include "reference/miniweather/stage.h"

enum { MOST_BUBBLES = 64, GAUSS_POINTS = 3, TOTAL_MASS = 0, TOTAL_ENERGY };

/* The original takes no wave to be faster than this, in m/s. Sound at the ground is unstable from cfl 1.63.
 */
static const double FASTEST_WAVE = 450, DEFAULT_CFL = 1.5, HIGHEST_CFL = 1.6;
/* In kelvin: a fifth of the background, which leaves room within the range of `pressure_slope`. */
static const double STRONGEST_BUBBLES = 60;
/* In metres. The background has no air left at 30,735. */
static const double HIGHEST_GHOST = 30000;

typedef struct {
  double amplitude, centre[2], radius[2];
} bubble;

typedef struct {
  int count;
  bubble bubbles[MOST_BUBBLES];
} weather_case;

_Static_assert(sizeof(weather_case) <= sizeof((flow_case *)0)->own, "the bubbles fit in a case");

static const weather_case *own_case(const setup *job) { return (const weather_case *)job->flow.own.bytes; }

static void start_case(flow_case *flow) {
  flow->upper[0] = 20000;
  flow->upper[1] = 10000;
  flow->cfl = DEFAULT_CFL;
}

/* With the earlier bubbles of its sign whose bounding boxes meet its own. */
static double stacked_amplitude(const weather_case *own, const bubble *added) {
  double sum = added->amplitude;
  for (const bubble *b = own->bubbles; b < own->bubbles + own->count; b++) {
    bool adds = b->amplitude * added->amplitude > 0;
    for (int axis = 0; axis < 2; axis++)
      adds = adds && fabs(b->centre[axis] - added->centre[axis]) < b->radius[axis] + added->radius[axis];
    if (adds) sum += b->amplitude;
  }
  return sum;
}

static void read_bubble(section *s) {
  weather_case *own = (weather_case *)s->flow->own.bytes;
  const ini_entry *amplitude = section_require(s, "amplitude"), *centre = section_require(s, "centre"),
                  *radius = section_require(s, "radius");
  bubble added = {0};
  section_numbers(s, amplitude, 1, &added.amplitude);
  section_numbers(s, centre, 2, added.centre);
  section_numbers(s, radius, 2, added.radius);
  if (fabs(stacked_amplitude(own, &added)) > STRONGEST_BUBBLES)
    REFUSE(s, amplitude, "amplitude, with that of the bubbles it overlaps, must be within %g K of zero",
           STRONGEST_BUBBLES);
  if (added.radius[0] <= 0 || added.radius[1] <= 0) REFUSE(s, radius, "each radius must be greater than 0");
  if (own->count == MOST_BUBBLES) REFUSE(s, s->header, "a case may have at most %d bubbles", MOST_BUBBLES);
  if (section_is_healthy(s)) own->bubbles[own->count++] = added;
}

static const section_kind SECTIONS[] = {
    {"bubble", 1, true, read_bubble, KEYS("amplitude", "centre", "radius")}, {0}};

static double time_step(const setup *job) {
  return fmin(job->mesh.spacing[0], job->mesh.spacing[1]) / FASTEST_WAVE * job->flow.cfl;
}

static bool check_case(const setup *job, failure *why) {
  const flow_case *flow = &job->flow;
  if (flow->dimensions != 2) return FAIL(why, FAILURE_INPUT, "miniWeather needs a 2D grid");
  if (flow->cells[0] < SWEEP_REACH || flow->cells[1] < SWEEP_REACH)
    return FAIL(why, FAILURE_INPUT, "miniWeather needs at least %d cells along each axis", SWEEP_REACH);
  if (flow->lower[1] < 0 || flow->upper[1] + STAGE_REACH * job->mesh.spacing[1] > HIGHEST_GHOST)
    return FAIL(why, FAILURE_INPUT,
                "the grid, and two rows above it, must lie between the heights 0 and %g m", HIGHEST_GHOST);
  if (flow->cfl > HIGHEST_CFL)
    return FAIL(why, FAILURE_INPUT, "miniWeather is unstable with a cfl above %g", HIGHEST_CFL);
  return setup_can_hold(job, time_step(job)) ||
         FAIL(why, FAILURE_INPUT, "a time step of %g is out of the range of fp%d", time_step(job),
              8 * job->real_bytes);
}

static bool prepare(setup *job, failure *why) {
  job->fields = AIR_FIELDS;
  job->halo = (halo_shape){SWEEP_REACH, true, {true}};
  for (int field = 0; field < AIR_FIELDS; field++) job->field_table[field].name = WEATHER_FIELD_NAMES[field];
  job->quantities[0] = (quantity){WEATHER_FIELD_NAMES[RHO], false};
  job->quantities[1] = (quantity){"momentum", true};
  job->quantities[2] = (quantity){WEATHER_FIELD_NAMES[RHO_THETA], false};
  for (const bubble *b = own_case(job)->bubbles; b < own_case(job)->bubbles + own_case(job)->count; b++)
    HASH(&job->hash, b->amplitude, b->centre[0], b->centre[1], b->radius[0], b->radius[1]);
  return check_case(job, why);
}

static double expected_steps(const setup *job) { return ceil(job->flow.end / time_step(job)); }

/* Where a cell's Gauss points lie, in widths from its centre, and their weights. */
static const double GAUSS_PLACES[GAUSS_POINTS] = {-0.3872983346207417, 0, 0.3872983346207417},
                    GAUSS_WEIGHTS[GAUSS_POINTS] = {5.0 / 18, 8.0 / 18, 5.0 / 18};

/* A bubble's rho theta, averaged over a cell whose Gauss points have these background densities. */
static double bubble_in_cell(const bubble *b, const grid *mesh, const double centre[2],
                             const double densities[GAUSS_POINTS]) {
  double sum = 0;
  for (int axis = 0; axis < 2; axis++)
    if (fabs(centre[axis] - b->centre[axis]) > b->radius[axis] + mesh->spacing[axis]) return 0;
  for (int k = 0; k < GAUSS_POINTS; k++)
    for (int i = 0; i < GAUSS_POINTS; i++) {
      double x = (centre[0] + GAUSS_PLACES[i] * mesh->spacing[0] - b->centre[0]) / b->radius[0],
             z = (centre[1] + GAUSS_PLACES[k] * mesh->spacing[1] - b->centre[1]) / b->radius[1];
      double distance = sqrt(x * x + z * z),
             cosine = distance < 1 ? portable_sin_turns((1 - distance) / 4) : 0;
      sum += GAUSS_WEIGHTS[i] * GAUSS_WEIGHTS[k] * densities[k] * cosine * cosine;
    }
  return b->amplitude * sum;
}

/* A bubble changes the potential temperature and leaves the density. A window may reach around in x. */
static void fill(cell_slice *slice) {
  const weather_case *own = own_case(slice->job);
  const grid *mesh = &slice->job->mesh;
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);) {
    double centre[2] = {0, grid_centre(mesh, 1, run.cell[1])}, densities[GAUSS_POINTS], q[MOST_FIELDS] = {0};
    for (int k = 0; k < GAUSS_POINTS; k++)
      densities[k] = atmosphere_at(centre[1] + GAUSS_PLACES[k] * mesh->spacing[1]).density;
    for (int64_t i = 0; i < run.length; i++) {
      centre[0] = grid_centre(mesh, 0, wrapped(run.cell[0] + i, mesh->cells[0]));
      q[RHO_THETA] = 0;
      for (int n = 0; n < own->count; n++)
        q[RHO_THETA] += bubble_in_cell(&own->bubbles[n], mesh, centre, densities);
      block_set(&slice->block, run.done + i, q);
    }
  }
}

static double box_bytes(const flow_case *flow, const overrides *changes, kernel_variant variant) {
  return changes->real_bytes * AIR_FIELDS * weather_state_arrays(variant);
}

static bool describe(instance *self, failure *why) {
  const grid *mesh = &self->job->mesh;
  const box cells = self->cells;
  const bool is_cut_in_x = box_extent(cells, 0) < mesh->cells[0];
  *INSTANCE_DETAILS(self, weather_problem) =
      (weather_problem){{box_extent(cells, 0), box_extent(cells, 1)},
                        cells.lower[1],
                        {mesh->spacing[0], mesh->spacing[1]},
                        mesh->lower[1],
                        time_step(self->job),
                        {{is_cut_in_x, is_cut_in_x}, {cells.lower[1] > 0, cells.upper[1] < mesh->cells[1]}}};
  return instance_plan_box_halo(self, why);
}

/* The energy is the original's: rho (u^2 + w^2) + rho cv T, with no half and no potential energy. */
static void survey_cells(const cell_slice *slice, const survey_request *request, survey *found) {
  double q[MOST_FIELDS] = {0};
  for (row_run run = {0}; box_next_run(slice->cells, slice->first, slice->count, &run);) {
    const atmosphere around = atmosphere_at(grid_centre(&slice->job->mesh, 1, run.cell[1]));
    for (int64_t i = 0; i < run.length; i++) {
      block_get(&slice->block, run.done + i, q);
      double density = around.density + q[RHO], excess = q[RHO_THETA] / around.rho_theta;
      double pressure = around.pressure * (1 + excess * pressure_slope(excess));
      double energy = (q[RHO_U] * q[RHO_U] + q[RHO_W] * q[RHO_W]) / density +
                      HEAT_AT_CONSTANT_VOLUME / GAS_CONSTANT * pressure;
      bool physical = density > 0 && isfinite(density) && isfinite(energy);
      survey_note_point(found, (const int64_t[]){run.cell[0] + i, run.cell[1], 0},
                        physical ? density / around.density : 0, density, around.rho_theta + q[RHO_THETA]);
      if (physical) exact_sum_add(&found->totals[TOTAL_MASS], density);
      if (physical) exact_sum_add(&found->totals[TOTAL_ENERGY], energy);
    }
  }
}

static bool summarise(instance *source, const survey *state, result *found, failure *why) {
  const double area = grid_cell_volume(&source->job->mesh);
  found->volume = area * (double)state->points;
  result_add_total(found, "mass", area * exact_sum_value(&state->totals[TOTAL_MASS]));
  result_add_total(found, "energy", area * exact_sum_value(&state->totals[TOTAL_ENERGY]));
  return true;
}

/* Those of a sound wave as strong as the bubbles; no rounding is in proportion to the background. */
static void field_scales(const setup *job, double scales[MOST_FIELDS]) {
  const atmosphere lowest = atmosphere_at(job->mesh.lower[1]);
  double warmth = 1e-6; /* still air needs a scale too */
  for (int n = 0; n < own_case(job)->count; n++)
    warmth = fmax(warmth, fabs(own_case(job)->bubbles[n].amplitude));
  scales[RHO_THETA] = lowest.density * warmth;
  scales[RHO] = scales[RHO_THETA] / BACKGROUND_THETA;
  scales[RHO_U] = scales[RHO_W] = scales[RHO] * FASTEST_WAVE;
}

/* Files hold the fields as they are. */
static void present(const setup *job, double values[MOST_FIELDS]) {}

static const char SELF_TEST_CASE[] = "[case]\nworkload=miniweather\n[grid]\ncells=40x24\n[time]\nsteps=6\n"
                                     "[bubble]\namplitude=20\ncentre=9000 4000\nradius=9000 5000\n";

const workload MINIWEATHER_WORKLOAD = {.name = "miniweather",
                                       .scheme_version = WEATHER_SCHEME_VERSION,
                                       .has_variants = true,
                                       .sections = SECTIONS,
                                       .start_case = start_case,
                                       .prepare = prepare,
                                       .expected_steps = expected_steps,
                                       .fill = fill,
                                       .benchmark_sides = {{256}, {1024}, {2048}, {4096}},
                                       .box_bytes = box_bytes,
                                       .describe = describe,
                                       .reference = weather_reference,
                                       .reference_bytes = weather_reference_bytes,
                                       .tuned = &WEATHER_SOLVER,
                                       .survey = survey_cells,
                                       .watched = {"density", "rho theta"},
                                       .summarise = summarise,
                                       .field_scales = field_scales,
                                       .cones_cost = cones_cost,
                                       .cones_check = cones_check,
                                       .present = present,
                                       .check_truth = check_weather,
                                       .self_test_case = SELF_TEST_CASE,
                                       .self_test_kernels = KEYS("sweep_x", "sweep_z", "unpack")};
