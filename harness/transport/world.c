#include "harness/transport/world.h"

#include "support/plugin.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

/* MPI is one for each process, and so is this. */
static world_info info = {.ranks = 1, .node_ranks = 1};
static const network *mpi;

typedef struct {
  const char *size, *rank;
} launcher_variables;

/* Open MPI, MPICH's Hydra, and srun. A batch script's own shell has no step, so it counts as one rank. */
static const launcher_variables LAUNCHERS[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                               {"PMI_SIZE", "PMI_RANK"},
                                               {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};

static int launcher_number(bool want_rank) {
  for (size_t i = 0; i < sizeof LAUNCHERS / sizeof *LAUNCHERS; i++) {
    const char *size = getenv(LAUNCHERS[i].size), *rank = getenv(LAUNCHERS[i].rank);
    if (size && rank) return (int)strtol(want_rank ? rank : size, NULL, 10);
  }
  return want_rank ? 0 : 1;
}

int world_launcher_rank(void) { return launcher_number(true); }

bool world_start(bool with_threads, failure *why) {
  int launched = launcher_number(false);
  if (launched <= 1) return true;
  /* Open MPI's own plugins look for its symbols in the global scope. */
  if (!(mpi = plugin_load("network-mpi", "network_entry", RTLD_GLOBAL, why)))
    return FAIL_WITHIN(why, "cannot run on %d ranks", launched);
  mpi->start(with_threads, &info);
  if (info.ranks != launched)
    return FAIL(why, FAILURE_INPUT,
                "the launcher started %d ranks but %s sees %d; use the launcher of that MPI", launched,
                info.library, info.ranks);
  return !with_threads || info.threads_may_call ||
         FAIL(why, FAILURE_UNAVAILABLE, "several parts in a rank need MPI_THREAD_MULTIPLE, which %s lacks",
              info.library);
}

void world_stop(void) {
  if (mpi) mpi->stop();
}

const world_info *world(void) { return &info; }
const network *world_network(void) { return mpi; }

void world_merge(void *value, size_t bytes, merge_function *merge) {
  if (mpi) mpi->merge(value, bytes, merge);
}

void merge_first_failure(void *into, const void *from, size_t bytes) {
  if (((failure *)into)->kind == FAILURE_NONE) *(failure *)into = *(const failure *)from;
}

bool world_agree(bool succeeded, failure *why) {
  if (succeeded) *why = (failure){0};
  world_merge(why, sizeof *why, merge_first_failure);
  return why->kind == FAILURE_NONE;
}

void merge_minimum(void *into, const void *from, size_t bytes) {
  if (*(const double *)from < *(double *)into) *(double *)into = *(const double *)from;
}

void merge_sum(void *into, const void *from, size_t bytes) {
  for (size_t i = 0; i < bytes / sizeof(uint64_t); i++) ((uint64_t *)into)[i] += ((const uint64_t *)from)[i];
}

void merge_bits(void *into, const void *from, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) ((unsigned char *)into)[i] |= ((const unsigned char *)from)[i];
}
