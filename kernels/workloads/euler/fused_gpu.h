/* The `fused` variant on a GPU: one stage in one pass over memory.
 *
 * A group marches its tile along the last axis, which stays in registers; the other axes go through local
 * memory, with two barriers a layer. No slope, face state or flux reaches global memory. */
#pragma once

#include "kernels/workloads/euler/group_work.h"

#if EDGE_ITEMS
#include "kernels/workloads/euler/march_with_edges.h"
#else
#include "kernels/workloads/euler/march_with_rim.h"
#endif

/* From the first layer that the bounded forms cannot take, the plain ones march. Returns the fastest signal
 * in this item's cells, if this is the `last` stage. */
INLINE real run_tile(tiling launch, stage_parameters p, stage_buffers b, LOCAL_POINTER group_memory *shared,
                     int blends, int last) {
  real fastest = 0;
  int done = 0;
  if (HAS_BOUNDED_MATH) {
    if (ITEM == 0) {
      shared->out_of_bounds = 0;
      shared->group = GROUP;
    }
    BARRIER();
    tile_view bounded = view_of(tile_at(launch, GROUP), p, b, blends, last, 1);
    done = march(bounded, shared, &fastest);
    if (FAST_MATH || done == bounded.depth) return fastest;
    if (done == 0) fastest = 0;
    BARRIER();
  }
  /* Found afresh, so that it holds no registers during the first march. */
  box rest = tile_at(launch, HAS_BOUNDED_MATH ? shared->group : GROUP);
  rest.lower[DIM == 3 ? 2 : 1] += done;
  march(view_of(rest, p, b, blends, last, 0), shared, &fastest);
  return fastest;
}

#define FUSED_KERNEL(name, blends, last)                                                                     \
  KERNEL(name, ITEMS, GROUPS_ON_A_UNIT, stage_parameters, stage_buffers) {                                   \
    LOCAL group_memory shared;                                                                               \
    TAKE_BUFFERS(stage_buffers);                                                                             \
    real fastest = run_tile(launch, p, b, &shared, blends, last);                                            \
    if (!(last)) return;                                                                                     \
    BARRIER();                                                                                               \
    raise_to_group_maximum(b.maximum, fastest, shared.layer, ITEMS);                                         \
  }

#if HANCOCK
FUSED_KERNEL(stage_hancock, 0, 1)
#elif STAGES == 1
FUSED_KERNEL(stage_only, 0, 1)
#else
FUSED_KERNEL(stage_first, 0, 0)
FUSED_KERNEL(stage_last, 1, 1)
#endif
#if STAGES == 3
FUSED_KERNEL(stage_middle, 1, 0)
#endif
