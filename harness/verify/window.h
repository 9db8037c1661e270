/* The reference, run beside a port: on the whole grid, on the port's own part, or on a cone around a few
 * cells. */
#pragma once

#include "harness/verify/comparison.h"

typedef struct {
  instance reference;
  bool cut[6];  /* sides with nothing beyond, from which wrong values creep in */
  bool replays; /* it takes the port's time steps, not its own */
} window;

/* The cells that `target` depends on over `steps`. They may reach around a periodic side. */
box window_cone(const setup *job, box target, int64_t steps);

/* Close the window afterwards, on failure too. A cone always replays. */
bool window_open(window *self, const setup *job, box cells, bool replays, failure *why);
bool window_open_part(window *self, const instance *port, const partition *cut, bool replays, failure *why);
/* A cone in a list: the points with these ids, in rising order. The caller knows which stay valid. */
bool window_open_list(window *self, const setup *job, const int32_t *ids, int64_t count, failure *why);
void window_close(window *self);

/* The cells that nothing wrong has reached yet. */
box window_valid(const window *self);
bool window_is_cone(const window *self);

/* A time step of the port that is not the reference's; `step` counts from 1, and is 0 if there is none. */
typedef struct {
  int64_t step;
  double expected, found;
} wrong_step;

/* Catches up with the port's latest advance. A cone cannot judge the time steps, which depend on every cell.
 */
bool window_follow(window *self, const instance *port, double tolerance, wrong_step *wrong, failure *why);

/* Restarts the reference from the port's state. Both hold the same cells. */
bool window_adopt(window *self, instance *port, failure *why);

/* Cells across which density or pressure changes by a factor of three. */
bool window_count_steep_cells(window *self, uint64_t *count, failure *why);
