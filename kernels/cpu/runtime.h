/* What the serial and OpenMP backends share. They differ only in who runs a launch's tasks. */
#pragma once

#include "kernels/device.h"

typedef struct {
  const native_kernel *kernel;
  const kernel_launch *launch;
  void *buffers[MOST_BUFFERS];
  char *scratch;
  int64_t scratch_bytes; /* for each thread */
} cpu_job;

void cpu_run_task(const cpu_job *job, int64_t task, int thread);

/* Each backend defines these two. */
int cpu_thread_count(const device_options *options);
void cpu_run_job(const cpu_job *job, int threads);
