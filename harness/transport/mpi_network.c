#include "harness/transport/network.h"

#include "support/text.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if __has_include(<mpi-ext.h>) && defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

enum { LONGEST_MESSAGE = 1 << 30 };

struct network_requests {
  MPI_Request request;
  network_requests *next;
};

static MPI_Comm active;
static MPI_Op merge_operation;
static merge_function *current_merge; /* an MPI operation has no context; one thread merges at a time */

/* MPI wants `earlier` op `later`, left in `later`. */
static void apply_merge(void *earlier, void *later, int *count, MPI_Datatype *type) {
  int bytes;
  MPI_Type_size(*type, &bytes);
  void *merged = malloc((size_t)bytes);
  if (!merged) {
    MPI_Abort(MPI_COMM_WORLD, FAILURE_INPUT);
    return;
  }
  memcpy(merged, earlier, (size_t)bytes);
  current_merge(merged, later, (size_t)bytes);
  memcpy(later, merged, (size_t)bytes);
  free(merged);
}

static void ask_about_device_memory(world_info *world) {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  world->takes_cuda_memory = MPIX_Query_cuda_support();
#endif
#if defined(MPIX_ROCM_AWARE_SUPPORT)
  world->takes_rocm_memory = MPIX_Query_rocm_support();
#elif defined(MPIX_GPU_SUPPORT_HIP)
  world->takes_rocm_memory = MPIX_Query_hip_support();
#endif
}

static void start(bool with_threads, world_info *world) {
  int provided, length;
  MPI_Init_thread(NULL, NULL, with_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &provided);
  world->threads_may_call = provided == MPI_THREAD_MULTIPLE;
  MPI_Comm_dup(MPI_COMM_WORLD, &active);
  MPI_Comm_rank(active, &world->rank);
  MPI_Comm_size(active, &world->ranks);
  MPI_Op_create(apply_merge, false, &merge_operation);

  MPI_Comm node;
  MPI_Comm_split_type(active, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &world->node_rank);
  MPI_Comm_size(node, &world->node_ranks);
  MPI_Comm_free(&node);

  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  MPI_Get_library_version(version, &length);
  TEXT_FORMAT(world->library, "%.*s", (int)strcspn(version, ",\n"), version);
  ask_about_device_memory(world);
}

static void stop(void) { MPI_Finalize(); }
static void abort_all(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

/* Ranks that sit a run out wait here asleep, since a spinning wait would take cores from the others. */
static void use_ranks(int ranks) {
  MPI_Request arrived;
  MPI_Ibarrier(MPI_COMM_WORLD, &arrived);
  for (int done = 0; MPI_Test(&arrived, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;) usleep(1000);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_free(&active);
  MPI_Comm_split(MPI_COMM_WORLD, rank < ranks, rank, &active);
}

static void merge(void *value, size_t bytes, merge_function *function) {
  MPI_Datatype whole;
  MPI_Type_contiguous((int)bytes, MPI_BYTE, &whole);
  MPI_Type_commit(&whole);
  current_merge = function;
  MPI_Allreduce(MPI_IN_PLACE, value, 1, whole, merge_operation, active);
  MPI_Type_free(&whole);
}

/* Counts are ints, so a long message goes in pieces, which MPI keeps in order. */
static void post(network_requests **pending, bool sends, void *data, size_t bytes, int rank, int tag) {
  for (size_t done = 0; done < bytes; done += LONGEST_MESSAGE) {
    int piece = bytes - done < LONGEST_MESSAGE ? (int)(bytes - done) : LONGEST_MESSAGE;
    network_requests *entry = malloc(sizeof *entry);
    if (!entry) {
      abort_all(FAILURE_INPUT);
      return;
    }
    entry->next = *pending;
    *pending = entry;
    if (sends) MPI_Isend((char *)data + done, piece, MPI_BYTE, rank, tag, active, &entry->request);
    if (!sends) MPI_Irecv((char *)data + done, piece, MPI_BYTE, rank, tag, active, &entry->request);
  }
}

static void poll_requests(network_requests *pending) {
  for (int done; pending; pending = pending->next) MPI_Test(&pending->request, &done, MPI_STATUS_IGNORE);
}

static void wait_for_requests(network_requests **pending) {
  while (*pending) {
    network_requests *entry = *pending;
    MPI_Wait(&entry->request, MPI_STATUS_IGNORE);
    *pending = entry->next;
    free(entry);
  }
}

const network network_entry = {start, stop, abort_all,     use_ranks,
                               merge, post, poll_requests, wait_for_requests};
