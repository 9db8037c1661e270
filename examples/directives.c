/* The minimal port's loops under directives: OpenACC with -fopenacc, OpenMP target with -fopenmp. It does not
 * claim the reference's bits, because offloading compilers contract as they please, so it is checked by
 * tolerance. */
#include "part.h"

/* NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): the analyser does not see uses in directives */

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

#ifdef _OPENACC
#include <openacc.h>
#define MODEL "OpenACC"
#define IS_ON_HOST() (acc_get_device_type() == acc_device_host)
#define PARALLEL(...) PRAGMA(acc parallel loop __VA_ARGS__)
#define WITH(...) present(__VA_ARGS__)
#define MAP(...) PRAGMA(acc enter data copyin(__VA_ARGS__))
#define UNMAP(...) PRAGMA(acc exit data delete (__VA_ARGS__))
#define TO_DEVICE(...) PRAGMA(acc update device(__VA_ARGS__))
#define TO_HOST(...) PRAGMA(acc update self(__VA_ARGS__))
#else
#include <omp.h>
#define MODEL "OpenMP target"
#define IS_ON_HOST() target_is_host()
#define PARALLEL(...) PRAGMA(omp target teams distribute parallel for __VA_ARGS__)
#define WITH(...) map(alloc : __VA_ARGS__)
#define MAP(...) PRAGMA(omp target enter data map(to : __VA_ARGS__))
#define UNMAP(...) PRAGMA(omp target exit data map(delete : __VA_ARGS__))
#define TO_DEVICE(...) PRAGMA(omp target update to(__VA_ARGS__))
#define TO_HOST(...) PRAGMA(omp target update from(__VA_ARGS__))

/* Asked from inside a region, since a runtime may list a device and still fall back to the host. */
static int target_is_host(void) {
  int is_host = 1;
  PRAGMA(omp target map(from : is_host))
  is_host = omp_is_initial_device();
  return is_host;
}
#endif

static double find_fastest_signal(part *p) {
  const grid *g = &p->grid;
  const double *u = p->states[0];
  int64_t cells = cell_count(g), length = p->length;
  double fastest = 0;
  PARALLEL(reduction(max : fastest) WITH(g [0:1], u [0:length]))
  for (int64_t n = 0; n < cells; n++) fastest = greater(fastest, signal_speed(g, n, u));
  return fastest;
}

static void run_stage(part *p, int stage, double dt, double *in, double *out) {
  const grid *g = &p->grid;
  const double *start = p->states[0];
  int64_t cells = cell_count(g), length = p->length;
  PARALLEL(WITH(g [0:1], in [0:length]))
  for (int64_t n = 0; n < cells; n++) fill_ghosts(g, n, in);
  PARALLEL(WITH(g [0:1], start [0:length], in [0:length], out [0:length]))
  for (int64_t n = 0; n < cells; n++) advance_cell(g, n, stage, dt, start, in, out);
}

static void pack(part *p, const double *u) {
  const int64_t *cells = p->problem->halo.send;
  int64_t fields = p->problem->field_count, count = p->problem->halo.send_count, size = p->grid.size;
  double *message = p->sent;
  PARALLEL(WITH(cells [0:count], message [0:count * fields], u [0:size * fields]))
  for (int64_t i = 0; i < count * fields; i++) message[i] = u[i % fields * size + cells[i / fields]];
  TO_HOST(message [0:count * fields])
}

static void unpack(part *p, double *u) {
  const int64_t *cells = p->problem->halo.receive;
  int64_t fields = p->problem->field_count, count = p->problem->halo.receive_count, size = p->grid.size;
  const double *message = p->received;
  TO_DEVICE(message [0:count * fields])
  PARALLEL(WITH(cells [0:count], message [0:count * fields], u [0:size * fields]))
  for (int64_t i = 0; i < count * fields; i++) u[i % fields * size + cells[i / fields]] = message[i];
}

static void map_part(const part *p, int entering) {
  const grid *g = &p->grid;
  const int64_t *send = p->problem->halo.send, *receive = p->problem->halo.receive;
  const double *memory = p->memory;
  int64_t count = p->problem->halo.send_count, length = 3 * p->length + 2 * count * p->problem->field_count;
  if (entering) {
    MAP(g [0:1], memory [0:length], send [0:count], receive [0:count])
  } else {
    UNMAP(g [0:1], memory [0:length], send [0:count], receive [0:count])
  }
}

static void bring_state(part *p, int to_device) {
  const double *u = p->states[0];
  int64_t length = p->length;
  if (to_device && p->host_is_newer) {
    TO_DEVICE(u [0:length])
    p->host_is_newer = 0;
  } else if (!to_device && p->device_is_newer) {
    TO_HOST(u [0:length])
    p->device_is_newer = 0;
  }
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **solver) {
  const char *cause = create_part(problem, harness, solver);
  if (!cause) map_part(*solver, 1);
  return cause;
}

static void destroy(void *solver) {
  if (((part *)solver)->memory) map_part(solver, 0);
  destroy_part(solver);
}

static const char *write_field(void *solver, int field, int64_t first, int64_t count, const void *values) {
  bring_state(solver, 0);
  ((part *)solver)->host_is_newer = 1;
  return write_part(solver, field, first, count, values);
}

static const char *advance(void *solver, eulermark_steps *steps) {
  bring_state(solver, 1);
  ((part *)solver)->device_is_newer = 1;
  return advance_part(solver, steps);
}

static const char *read_field(void *solver, int field, int64_t first, int64_t count, void *values) {
  bring_state(solver, 0);
  return read_part(solver, field, first, count, values);
}

static const char *device(void *solver) {
  return IS_ON_HOST() ? MODEL ", on the host (no offload)" : MODEL ", offloaded";
}

const eulermark_port eulermark_port_entry = {
    EULERMARK_PORT_VERSION, MODEL, 0, supports, create, device, write_field, advance, read_field, destroy};

/* NOLINTEND(clang-analyzer-deadcode.DeadStores) */
