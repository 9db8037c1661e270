/* Steps a port and the reference together. That checks long runs within a tolerance, and gives any mismatch
 * its address. Every member of the port's team calls these. */
#pragma once

#include "harness/output/progress.h"
#include "harness/verify/window.h"

typedef struct {
  bool found;
  bool at_first_step; /* else this is only what differs after `step` */
  bool step_is_last;  /* and so perhaps clipped */
  int64_t step;       /* from 1; 0 is the state as written and read back */
  int stage;          /* from 1; 0 where the port does not show its stages */
  char kernel[48], field[64];
  bool has_cell; /* a time step has none */
  int64_t cell[3];
  double expected, value;
  comparison extent; /* of the differences after that step */
} mismatch;

mismatch mismatch_from(const comparison *seen, const instance *port);

/* Runs the port on from its initial state, comparing every `stride` steps, until `limit`, the end or a
 * mismatch. With a tolerance, the reference restarts from the port's state after each leg. */
bool lockstep_run(instance *port, window *beside, criteria rule, int64_t stride, int64_t limit, progress *bar,
                  comparison *seen, mismatch *first, failure *why);

/* Takes one more step, and narrows a bitwise mismatch in it to the first stage, kernel and array that differ.
 */
bool lockstep_trace(instance *port, window *beside, mismatch *first, failure *why);
