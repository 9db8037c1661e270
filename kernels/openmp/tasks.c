/* The OpenMP backend: the serial backend's kernels, their tasks shared among threads. */
#include "kernels/cpu/runtime.h"

#include <omp.h>

/* Fewer indices are done before a sleeping thread wakes. */
enum { FEWEST_WORTH_THREADS = 512 };

typedef struct {
  _Alignas(64) int64_t next;
  int64_t end;
} task_share;

int cpu_thread_count(const device_options *options) {
  return options->threads ? options->threads : omp_get_max_threads();
}

static int64_t take_task(task_share *share) { return __atomic_fetch_add(&share->next, 1, __ATOMIC_RELAXED); }

/* A thread starts on the same share in every launch, which keeps its memory near on a NUMA machine, and
 * then helps with the others, so that one slow core does not hold up the rest. */
void cpu_run_job(const cpu_job *job, int threads) {
  int64_t tasks = tile_count(job->launch->tiles);
  if (tasks == 1 || job->launch->indices < FEWEST_WORTH_THREADS) {
    for (int64_t task = 0; task < tasks; task++) cpu_run_task(job, task, 0);
    return;
  }
  task_share shares[threads];
  for (int thread = 0; thread < threads; thread++)
    shares[thread] = (task_share){tasks * thread / threads, tasks * (thread + 1) / threads};

#pragma omp parallel num_threads(threads)
  for (int turn = 0, thread = omp_get_thread_num(); turn < threads; turn++) {
    task_share *share = &shares[(thread + turn) % threads];
    while (__atomic_load_n(&share->next, __ATOMIC_RELAXED) < share->end) {
      int64_t task = take_task(share);
      if (task < share->end) cpu_run_task(job, task, thread);
    }
  }
}
