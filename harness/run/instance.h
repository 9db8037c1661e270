/* One port solving one box of a setup. Every call into a port goes through here, and is checked. */
#pragma once

#include "domain/partition.h"
#include "harness/input/cell_block.h"
#include "harness/transport/team.h"
#include "kernels/halo_link.h"
#include "support/parallel.h"

enum { LONGEST_ADVANCE = 1024 };

typedef struct {
  int64_t steps;
  double time[2];
  bool finished;      /* it reached the end time */
  bool stalled;       /* it stopped short of what was asked, and not at the end */
  uint64_t step_hash; /* of every time step so far */
  double seconds;     /* spent advancing */
} run_clock;

typedef void inspector(void *context, int stage, const char *kernel, const char *field, const void *first,
                       const int64_t stride[3]);

/* Some cells of an instance's box, from its `first`, in a block of their own. */
typedef struct {
  const setup *job;
  box cells;
  int64_t first, count;
  cell_block block;
} cell_slice;

/* It points into itself, so it is never copied. */
typedef struct {
  const setup *job;
  box cells;
  member *member, alone;
  halo_plan plan;
  eulermark_field fields[MOST_FIELDS];
  eulermark_euler euler;
  eulermark_problem problem;
  driver_harness harness;
  const eulermark_port *port;
  void *solver;

  run_clock clock;
  double time_steps[LONGEST_ADVANCE]; /* of the latest advance */
  double forced_step;                 /* if positive, replaces the step that the port proposes */
  double proposed_step;
  double read_seconds, exchange_seconds, reduce_seconds;

  cell_block block; /* `held` cells from `first_held`, as last read */
  int64_t first_held, held;
  inspector *inspect;
  void *inspect_context;
} instance;

/* Describes the problem on `cells`, with the grid's own boundaries on every side. */
void instance_describe(instance *self, const setup *job, box cells);

/* Describes one part of a cut. Without a member it serves only to size that part. */
bool instance_describe_part(instance *self, const setup *job, const partition *cut, int part,
                            member *team_member, failure *why);

/* A port that does not support the problem gives FAILURE_UNAVAILABLE. Close it afterwards, on failure too. */
bool instance_open(instance *self, const eulermark_port *port, failure *why);
void instance_close(instance *self);

/* Loads the initial state, and zeroes the clock. */
bool instance_reset(instance *self, failure *why);
bool instance_write(instance *self, int64_t first, int64_t count, const cell_block *block, int64_t offset,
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
