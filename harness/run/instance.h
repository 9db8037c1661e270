/* One port solving one box of a setup's points. Every call into a port goes through here, and is checked. */
#pragma once

#include "domain/partition.h"
#include "harness/input/cell_block.h"
#include "harness/run/steady.h"
#include "harness/transport/team.h"
#include "kernels/halo_link.h"
#include "support/parallel.h"

enum { LONGEST_ADVANCE = 1024 };

typedef struct {
  int64_t steps;
  double time[2];
  bool finished;      /* it reached the end time */
  bool stalled;       /* it stopped short of what was asked, and not at the end */
  bool converged;     /* by the stopping rule of a steady run */
  uint64_t step_hash; /* of every time step so far */
  double seconds;     /* spent advancing */
} run_clock;

typedef void inspector(void *context, int stage, const char *kernel, const char *field, const void *first,
                       const int64_t stride[3]);

/* Some cells of an instance's box, from its `first`, in a block of their own. */
typedef struct {
  const setup *job;
  box cells;
  const int32_t *ids; /* as the instance's */
  int64_t first, count;
  cell_block block;
} cell_slice;

/* In a list, the id of a slice's `i`th point. */
static inline int64_t slice_id(const cell_slice *slice, int64_t i) {
  int64_t place = slice->cells.lower[0] + slice->first + i;
  return slice->ids ? slice->ids[place] : place;
}

/* It points into itself, so it is never copied. */
typedef struct instance {
  const setup *job;
  box cells;
  const int32_t *ids;   /* in a renumbered list, the id of each place along x; else null */
  const partition *cut; /* null for a box that trades with none */
  int part;
  bool is_outline; /* it only tells sizes, so its description allocates nothing */
  member *member, alone;
  halo_plan plan;
  eulermark_field fields[MOST_FIELDS];
  union {
    max_align_t alignment;
    char bytes[2048];
  } details;    /* zeroed, and the problem points at it */
  void *arrays; /* the workload's own */
  eulermark_problem problem;
  driver_harness harness;
  const eulermark_port *port;
  void *solver;

  run_clock clock;
  bool follows;         /* it takes the steps that another has taken, so it has no stopping rule */
  steady_watch *steady; /* null unless it has one */
  double time_steps[LONGEST_ADVANCE]; /* of the latest advance */
  double forced_step;                 /* if positive, replaces the step that the port proposes */
  double proposed_step;
  double read_seconds, exchange_seconds, reduce_seconds;

  cell_block block; /* `held` cells from `first_held`, as last read */
  int64_t first_held, held;
  inspector *inspect;
  void *inspect_context;
} instance;

#define INSTANCE_DETAILS(self, type)                                                                         \
  ((void)sizeof(char[sizeof(type) <= sizeof(self)->details ? 1 : -1]), (type *)(self)->details.bytes)

/* Sizes one part of a cut, or with no cut the whole. It needs no closing. */
void instance_outline(instance *self, const setup *job, const partition *cut, int part);

/* Close the instance after either, on failure too. The first describes points that trade with none: all of
 * them, or a window. */
bool instance_describe(instance *self, const setup *job, box cells, const int32_t *ids, failure *why);
bool instance_describe_part(instance *self, const setup *job, const partition *cut, member *team_member,
                            failure *why);

/* For a workload's `describe`: lays out a box with the ghosts of the setup's halo, and plans their exchange.
 */
bool instance_plan_box_halo(instance *self, failure *why);

/* In a list, the place along x of the instance's first point whose id is at least `id`. */
int64_t instance_find(const instance *self, int64_t id);

static inline bool instance_holds(const instance *self, int64_t id, int64_t *place) {
  *place = instance_find(self, id);
  return *place < self->cells.upper[0] && (self->ids ? self->ids[*place] : *place) == id;
}

/* A port that does not support the problem gives FAILURE_UNAVAILABLE. Close it afterwards, on failure too. */
bool instance_open(instance *self, const eulermark_port *port, failure *why);
void instance_close(instance *self);

/* Fills a block with the initial state of the instance's first cells. */
void instance_fill(const instance *self, cell_block *block);

/* Loads the initial state, and zeroes the clock. */
bool instance_reset(instance *self, failure *why);
bool instance_write(instance *self, int64_t first, int64_t count, const cell_block *block, int64_t offset,
                    failure *why);
bool instance_read_into(instance *self, int64_t first, int64_t count, cell_block *block, int64_t offset,
                        failure *why);

/* Takes up to `steps`, at most LONGEST_ADVANCE, but never passes the setup's end. */
bool instance_advance(instance *self, int64_t steps, failure *why);
bool instance_is_done(const instance *self);
double instance_time(const instance *self);

/* Reads the block of cells that starts at `first`, counted within this instance's box. */
bool instance_read(instance *self, int64_t first, failure *why);

/* Reads the whole box, a block at a time. A large block is cut into slices that `visit` gets at once, on
 * threads numbered from 0 to below `instance_helpers`. */
int instance_helpers(const instance *self);
typedef void slice_visitor(void *context, int helper, cell_slice *slice);
bool instance_visit(instance *self, slice_visitor *visit, void *context, failure *why);

/* Reads every cell into `state`, which has room for them. */
bool instance_copy_state(instance *self, cell_block *state, failure *why);

/* Finds a cell of the grid in `block`, reading if need be, and cuts `length` to the cells that follow it
 * there. */
bool instance_view(instance *self, const int64_t cell[3], int64_t *offset, int64_t *length, failure *why);

void instance_inspect(instance *self, inspector *inspect, void *context);
