/* What the harness needs of MPI. It is a plugin, loaded only under a launcher, so a plain run pays nothing.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Combines `from`, which belongs to a later member, into `into`. */
typedef void merge_function(void *into, const void *from, size_t bytes);

typedef struct {
  int rank, ranks, node_rank, node_ranks;
  bool threads_may_call, takes_cuda_memory, takes_rocm_memory;
  char library[128];
} world_info;

typedef struct network_requests network_requests;

/* MPI's default error handler ends every rank, so nothing here returns an error. */
typedef struct {
  void (*start)(bool with_threads, world_info *world);
  void (*stop)(void);
  void (*abort)(int status);
  /* Narrows the calls below to the first `ranks` ranks. Every rank calls it. */
  void (*use_ranks)(int ranks);
  void (*merge)(void *value, size_t bytes, merge_function *merge);
  void (*post)(network_requests **pending, bool sends, void *data, size_t bytes, int rank, int tag);
  void (*poll)(network_requests *pending);
  void (*wait)(network_requests **pending);
} network;

extern const network network_entry __attribute__((visibility("default")));
