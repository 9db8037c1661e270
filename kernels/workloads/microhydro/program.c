/* Fits MicroHydro's kernels to a problem and a device. */
#include "kernels/workloads/microhydro/microhydro_port.h"
#include "reference/microhydro/microhydro.h"

#include <inttypes.h>

enum { CORNER_REALS = 3 * 8, POINT_INDICES = 8 + 8 + 1, MOST_POINTS = INT32_MAX / 8 };

extern const char microhydro_kernel_text[];
extern const eulermark_port MICROHYDRO_INSTANCES(microhydro_driver_port);
typedef kernel_cost cost_model(const char *kernel);
extern cost_model MICROHYDRO_INSTANCES(microhydro_cost_model);

const hydro_schedule HYDRO_SCHEDULES[] = {
    [VARIANT_FUSED] = {{"computeFirstForces"},
                       {"moveNodesAndComputeVelocity"},
                       {"computeGeometricValuesAndForces"},
                       {"applyBoundaryCondition", "moveNodes"},
                       1},
    [VARIANT_STAGED] = {{"hydroStartInit", "computeGeometricValues", "computeDeltaT"},
                        {"computePressureAndCellPseudoViscosityForces", "computeForces", "computeVelocity"},
                        {"computeViscosityWork", "applyBoundaryCondition", "moveNodes",
                         "computeGeometricValues", "updateDensity", "applyEquationOfState", "computeDeltaT"},
                        {NULL},
                        STAGED_ARRAYS}};

device_choice microhydro_choice(const device_choice *choice) {
  device_choice limited = *choice;
  limited.info.group_limit = (int)least_index(choice->info.group_limit, 128);
  return limited;
}

/* An odd number of blocks, so that the fields of one point fall into different cache sets. */
int64_t microhydro_spacing(int64_t points) { return (divide_up(points, WIDEST_BLOCK) | 1) * WIDEST_BLOCK; }

int64_t microhydro_point_bytes(int real_bytes, kernel_variant variant) {
  int64_t reals = MICROHYDRO_FIELDS + HYDRO_SCHEDULES[variant].derived_arrays + CORNER_REALS;
  return reals * real_bytes + POINT_INDICES * (int64_t)sizeof(int32_t);
}

static const eulermark_port *driver(const eulermark_problem *problem) {
  return MICROHYDRO_INSTANCE(microhydro_driver_port, problem);
}

static kernel_cost cost(const eulermark_problem *problem, const device_choice *choice, const char *kernel) {
  return MICROHYDRO_INSTANCE(microhydro_cost_model, problem)(kernel);
}

static int64_t device_bytes(const eulermark_problem *problem, const device_choice *choice) {
  const eulermark_halo *halo = &problem->halo;
  return halo->size * microhydro_point_bytes(problem->real_bytes, choice->variant) +
         (halo->send_count + halo->receive_count) *
             ((int64_t)MICROHYDRO_FIELDS * problem->real_bytes + (int64_t)sizeof(int64_t));
}

static bool fits(const eulermark_problem *problem, const device_choice *choice, failure *why) {
  int64_t points = problem->halo.size;
  return solver_fits_device(problem, &choice->info, device_bytes(problem, choice),
                            points * CORNER_REALS * problem->real_bytes, why) &&
         (points <= MOST_POINTS ||
          FAIL(why, FAILURE_INPUT,
               "a part has %" PRId64 " nodes, and its 32-bit indices allow %d; use --parts", points,
               MOST_POINTS));
}

static void kernel_source_of(const eulermark_problem *problem, const device_choice *choice,
                             kernel_source *source) {
  const device_info info = microhydro_choice(choice).info;
  source_for(source, "microhydro", microhydro_kernel_text, 3, problem, &info);
  source_define(source, "STAGED", choice->variant == VARIANT_STAGED);
}

static int list_kernels(const eulermark_problem *problem, const device_choice *choice,
                        kernel_resources *kernels) {
  const hydro_schedule *schedule = &HYDRO_SCHEDULES[choice->variant];
  const char *const *lists[] = {schedule->nodes, schedule->cells, schedule->settle};
  const device_info info = microhydro_choice(choice).info;
  int count = 0, group_size = map_group_size(&info);
  list_kernel(kernels, &count, "time_step", group_size);
  for (int i = 0; i < COUNT_OF(lists); i++)
    for (const char *const *name = lists[i]; *name; name++) list_kernel(kernels, &count, *name, group_size);
  return count;
}

const tuned_solver MICROHYDRO_SOLVER = {driver,       device_bytes, fits, kernel_source_of,
                                        list_kernels, cost,         NULL};
