#include "harness/verify/faults.h"

#define DIM 2
#define REAL_BYTES 8
#include "kernels/common_arguments.h"
#include "kernels/workloads/euler/arguments.h"

#include <fenv.h>
#include <signal.h>
#include <unistd.h>

/* The wrappers have no context of their own. Each trial has its own process, and each part its own thread. */
static const backend *real_backend;
static _Thread_local const eulermark_port *real_port;
static _Thread_local fault planted;
static _Thread_local const char *missed_kernel;
static _Thread_local int step, launches;
static _Thread_local bool has_stepped;

static bool is(const void *kernel, const char *name) {
  return strcmp(((const native_kernel *)kernel)->name, name) == 0;
}

static bool is_left_out(const void *kernel) {
  bool now = step == FAULT_STEP;
  if (planted == FAULT_MISSED_LAUNCH) return is(kernel, missed_kernel) && ++launches >= FAULT_STEP;
  return (planted == FAULT_STALE_GHOSTS && now && is(kernel, "boundaries")) ||
         (planted == FAULT_EMPTY_KERNEL && now && is(kernel, "hllc_y")) ||
         (planted == FAULT_SKIPPED_STEP && now && is(kernel, "update_later")) ||
         (planted == FAULT_DROPPED_HALO && now && is(kernel, "unpack"));
}

/* A part between two others gets two messages of one size. */
static void swap_messages(const kernel_launch *launch) {
  double *values = buffer_address(((const halo_buffers *)launch->buffers)->message);
  for (int64_t i = 0, half = launch->tiles.range.upper[0] * VARIABLES / 2; i < half; i++) {
    double kept = values[i];
    values[i] = values[half + i];
    values[half + i] = kept;
  }
}

static double spoiled(double value, int field, int64_t i, int64_t j, int tile_width) {
  bool now = step == FAULT_STEP && field == ENERGY, here = i == FAULT_X && j == FAULT_Y;
  if (planted == FAULT_FP32) return (float)value;
  if (planted == FAULT_FLUSHED_SUBNORMALS) return fpclassify(value) == FP_SUBNORMAL ? 0 : value;
  if (planted == FAULT_NAN && now && here) return NAN;
  return now && ((planted == FAULT_ONE_ULP && here) || (planted == FAULT_TILE_SEAM && i == tile_width))
             ? nextafter(value, INFINITY)
             : value;
}

static void spoil_output(const kernel_launch *launch) {
  layout array = ((const stage_parameters *)launch->parameters)->array;
  double *output = buffer_address(((const stage_buffers *)launch->buffers)->output);
  EACH_CELL (i, j, k, launch->tiles.range)
    for (int field = 0; field < VARIABLES; field++) {
      double *value = &output[field * array.size + layout_index(array, i, j, k)];
      *value = spoiled(*value, field, i, j, launch->tiles.tile[0]);
    }
}

static bool faulty_launch(device *self, void *kernel, const kernel_launch *launch, failure *why) {
  kernel_launch changed = *launch;
  /* Other workloads have kernels of these names, with other arguments. */
  bool writes_state = planted != FAULT_NONE && planted < FAULT_MISSED_LAUNCH &&
                      (is(kernel, "update_later") || is(kernel, "stage_last"));
  step += is(kernel, "time_step");
  if (is_left_out(kernel)) return true;
  if (planted == FAULT_SKIPPED_ROW && writes_state) changed.tiles.range.upper[1]--;
  if (planted == FAULT_SWAPPED_HALO && step == FAULT_STEP && is(kernel, "unpack")) swap_messages(launch);
  bool launched = real_backend->launch(self, kernel, &changed, why);
  if (writes_state) spoil_output(launch);
  return launched;
}

static const backend *wrap_backend(const backend *real) {
  static backend faulty;
  real_backend = real;
  faulty = *real;
  faulty.launch = faulty_launch;
  return &faulty;
}

static const char *faulty_create(const eulermark_problem *problem, const eulermark_harness *harness,
                                 void **solver) {
  static _Thread_local eulermark_problem changed;
  static _Thread_local eulermark_euler euler;
  changed = *problem;
  if (strcmp(problem->workload, "euler") == 0)
    changed.details = memcpy(&euler, problem->details, sizeof euler);
  if (planted == FAULT_CONTRACTION) changed.fast_math = true;
  if (planted == FAULT_WRONG_TIME_STEP) euler.cfl *= 1 + 1e-9;
  if (planted == FAULT_WRONG_LIMITER) euler.limiter = EULERMARK_MC;
  return real_port->create(&changed, harness, solver);
}

static const char *faulty_write(void *solver, int field, int64_t first, int64_t count, const void *values) {
  step = launches = has_stepped = 0;
  return real_port->write(solver, field, first, count, values);
}

/* The first run is honest and is remembered. Later ones answer from memory, and owe their steps. */
static _Thread_local eulermark_steps remembered;
static _Thread_local double remembered_steps[LONGEST_ADVANCE];
static _Thread_local int64_t owed;

static const char *defer_steps(void *solver, eulermark_steps *steps) {
  if (remembered.count == 0) {
    const char *cause = real_port->advance(solver, steps);
    remembered = *steps;
    memcpy(remembered_steps, steps->time_steps, steps->count * sizeof(double));
    return cause;
  }
  *steps = remembered;
  memcpy(steps->time_steps, remembered_steps, steps->count * sizeof(double));
  owed = steps->count;
  return NULL;
}

static const char *faulty_advance(void *solver, eulermark_steps *steps) {
  has_stepped |= steps->count > 0;
  if (planted == FAULT_CRASH) raise(SIGKILL);
  if (planted == FAULT_HANG) pause();
  if (planted == FAULT_ROUNDING_MODE) fesetround(FE_UPWARD);
  return planted == FAULT_DEFERRED_WORK && steps->count > 0 ? defer_steps(solver, steps)
                                                            : real_port->advance(solver, steps);
}

static const char *faulty_read(void *solver, int field, int64_t first, int64_t count, void *values) {
  if (owed > 0) real_port->advance(solver, &(eulermark_steps){owed, -1, .time_steps = remembered_steps});
  owed = 0;
  if (planted == FAULT_UNWRITTEN_OUTPUT && field == ENERGY) return NULL;
  const char *cause = real_port->read(solver, field, first, count, values);
  if (planted == FAULT_WRONG_READ && has_stepped && field == 0 && first <= FAULT_X && FAULT_X < first + count)
    ((double *)values)[FAULT_X - first] = nextafter(((double *)values)[FAULT_X - first], INFINITY);
  return cause;
}

static const eulermark_port *wrap_port(const eulermark_port *real, const sabotage *chosen) {
  static _Thread_local eulermark_port faulty;
  planted = chosen->fault;
  missed_kernel = chosen->kernel;
  real_port = real;
  faulty = *real;
  faulty.create = faulty_create;
  faulty.write = faulty_write;
  faulty.advance = faulty_advance;
  faulty.read = faulty_read;
  return &faulty;
}

sabotage fault_plant(fault chosen, const char *kernel) {
  return (sabotage){wrap_backend, wrap_port, chosen, kernel};
}
