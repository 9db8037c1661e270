/* Finds the flops of miniWeather's kernels by running their text. A fused sweep costs what its three stages
 * do, less the arrays that it never stores. */
#include "kernels/cost_dialect.h"

#include "kernels/workloads/miniweather/staged_kernels.h"
#include "kernels/workloads/miniweather/weather_port.h"

#include <string.h>

kernel_cost INSTANCE(weather_cost_model)(const char *kernel) {
  const double state = AIR_FIELDS * REAL_BYTES;
  const row_background rows[SWEEP_REACH + 1] = {[SWEEP_REACH] = {{1, 1, 1, 1}, {1, 1, 1, 1}, 1}};
  const sweep_parameters p = {{0, {1, 1, 1}, 8}, {1, 1}, -1, 1, .stage = {1, 1}};
  real *values = sample_reals();
  const sweep_buffers b = {rows, values, values, values, values};
  for (int axis = 0; axis < 2; axis++) {
    const weather_kernels *names = &WEATHER_KERNELS[axis];
    double flux = FLOPS_OF((axis ? flux_z_at : flux_x_at)(0, 0, 0, p, b)),
           update = FLOPS_OF((axis ? update_z_at : update_x_at)(0, 0, 0, p, b)),
           ghosts = FLOPS_OF((axis ? ghosts_z_at : ghosts_x_at)(0, 0, 0, p, b));
    if (strcmp(kernel, names->sweep) == 0) return (kernel_cost){SWEEP_STAGES * (flux + update), 2 * state};
    if (strcmp(kernel, names->ghosts) == 0) return (kernel_cost){ghosts, 2 * state};
    if (strcmp(kernel, names->flux) == 0) return (kernel_cost){flux, 2 * state};
    if (strcmp(kernel, names->update) == 0) return (kernel_cost){update, 3 * state + axis * REAL_BYTES};
  }
  return (kernel_cost){0, 2 * state + sizeof(index64)}; /* pack and unpack */
}
