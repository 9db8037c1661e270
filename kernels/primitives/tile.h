/* One text for a GPU's groups and a CPU's tasks: a task is a group of one item, whose share of the tile is a
 * SIMD loop. Follows a backend's dialect. */
#pragma once

#include "kernels/primitives/arguments.h"
#include "reference/physics/each.h"
#include "reference/primitives/real_bits.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare names */
#if HAS_GROUPS
#define ITEMS MAP_GROUP_SIZE
#define SHARE GROUP_SHARE
#define TILES_ON_A_UNIT 5
/* The item's `n`th index is `i`, and neighbouring items have neighbouring indices. */
#define EACH_OWN(n, i, cells)                                                                                \
  UNROLL for (index64 n = 0, i = (cells).lower[0] + ITEM; n < SHARE && i < (cells).upper[0]; n++, i += ITEMS)
/* Runs NAME_in on each tile. */
#define TILE_KERNEL(name, Parameters, Buffers)                                                               \
  KERNEL(name, ITEMS, TILES_ON_A_UNIT, Parameters, Buffers) {                                                \
    LOCAL index64 slots[TILE_SLOTS];                                                                         \
    TAKE_BUFFERS(Buffers);                                                                                   \
    name##_in(tile_at(launch, GROUP), p, b, slots);                                                          \
  }
#else
#define ITEMS 1
#define SHARE TASK_SHARE
#define ITEM 0
#define BARRIER() (void)0
#define EACH_OWN(n, i, cells)                                                                                \
  INDEPENDENT for (index64 n = 0, i = (cells).lower[0]; i < (cells).upper[0]; (void)n, n++, i++)
#define TILE_KERNEL(name, Parameters, Buffers)                                                               \
  static void name##_task(const native_task *task) {                                                         \
    index64 slots[TILE_SLOTS];                                                                               \
    TAKE_ARGUMENTS(task, Parameters, Buffers);                                                               \
    name##_in(cells, p, b, slots);                                                                           \
  }
#endif

/* The items take what is left of `count` jobs in turn. */
#define EACH_JOB(job, count) for (int job = ITEM; job < (count); job += ITEMS)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A group combines values in two rounds: each of a few scanners takes a run of them, and then the runs are
 * combined. Each round has its own slots, so that one combination may follow another with no third barrier.
 */
enum {
  TILE = ITEMS * SHARE,
  SCANNERS = ITEMS < 16 ? ITEMS : 16,
  RUN = ITEMS / SCANNERS,
  MOST_COMBINED = 3,
  SECOND_ROUND = MOST_COMBINED * ITEMS,
  TILE_SLOTS = SECOND_ROUND + MOST_COMBINED * SCANNERS + LONG_SUM_SLOTS
};

typedef LOCAL_POINTER index64 *tile_slots;

INLINE index64 tile_number(box cells) { return cells.lower[0] / TILE; }

/* Each of these is called by the whole group. */
INLINE index64 group_highest(index64 own, tile_slots slots) {
  slots[ITEM] = own;
  BARRIER();
  EACH_JOB (scanner, SCANNERS) {
    UNROLL_A_LITTLE for (int i = 0; i < RUN; i++) own = most_index(own, slots[scanner + i * SCANNERS]);
    slots[SECOND_ROUND + scanner] = own;
  }
  BARRIER();
  UNROLL_A_LITTLE for (int i = 0; i < SCANNERS; i++) own = most_index(own, slots[SECOND_ROUND + i]);
  return own;
}

/* Starts `count` sums, of which `group_sum` then gives any to any item. */
INLINE void group_add_up(const index64 *own, int count, tile_slots slots) {
  EACH (n, MOST_COMBINED)
    if (n < count) slots[n * ITEMS + ITEM] = own[n];
  BARRIER();
  EACH_JOB (job, count * SCANNERS) {
    index64 sum = 0;
    UNROLL_A_LITTLE for (int i = 0; i < RUN; i++) sum +=
        slots[job / SCANNERS * ITEMS + job % SCANNERS + i * SCANNERS];
    slots[SECOND_ROUND + job] = sum;
  }
  BARRIER();
}

INLINE index64 group_sum(int n, tile_slots slots) {
  index64 sum = 0;
  UNROLL_A_LITTLE for (int i = 0; i < SCANNERS; i++) sum += slots[SECOND_ROUND + n * SCANNERS + i];
  return sum;
}

/* The sum over the items before this one. A spare slot after each run keeps the scanners in different banks.
 */
INLINE int group_sum_before(int own, tile_slots slots) {
  const int run = ITEM / RUN;
  slots[ITEM + run] = own;
  BARRIER();
  EACH_JOB (scanner, SCANNERS) {
    int sum = 0;
    UNROLL_A_LITTLE for (int i = 0; i < RUN; i++) {
      const int value = (int)slots[scanner * (RUN + 1) + i];
      slots[scanner * (RUN + 1) + i] = sum;
      sum += value;
    }
    slots[SECOND_ROUND + scanner] = sum;
  }
  BARRIER();
  int before = (int)slots[ITEM + run];
  UNROLL_A_LITTLE for (int i = 0; i < run; i++) before += (int)slots[SECOND_ROUND + i];
  return before;
}
