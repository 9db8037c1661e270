/* The serial backend: the tuned kernels on one core, the fair baseline for a speed-up. */
#include "kernels/cpu/runtime.h"

int cpu_thread_count(const device_options *options) { return 1; }

void cpu_run_job(const cpu_job *job, int threads) {
  for (int64_t task = 0; task < tile_count(job->launch->tiles); task++) cpu_run_task(job, task, 0);
}
