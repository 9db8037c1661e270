#include "harness/score/recompute.h"

#include "support/host.h"

typedef struct {
  const score_item *item;
  const cell_block *period;
  int64_t side;
  int helpers;
  uint64_t sums[MOST_HELPERS];
} tiling_work;

/* Each row of boxes of the whole is a row of the period, over and over. */
static void add_rows(void *context, int helper) {
  tiling_work *work = context;
  const score_item *item = work->item;
  const int64_t side = work->side, row_cells = side * item->cells_in_a_box,
                stretch = (int64_t)item->period * item->cells_in_a_box,
                rows = score_cells(item, side) / row_cells;
  uint64_t sum = 0;
  for (int64_t row = helper; row < rows; row += work->helpers) {
    int64_t twin = row % item->period + item->period * (row / side % item->period);
    for (int field = 0; field < work->period->fields; field++)
      for (int64_t cell = row * row_cells; cell < (row + 1) * row_cells; cell += stretch)
        sum += digest_of_row(block_at(work->period, field, twin * stretch), item->real_bytes,
                             8 * (uint64_t)cell + field, stretch);
  }
  work->sums[helper] = sum;
}

bool score_recompute(const score_item *item, const score_terms *terms, recomputed *truth, failure *why) {
  flow_case flow;
  setup job;
  if (!case_load(item->name, &flow, why)) return false;
  overrides changes = score_pose(item, item->period, terms->seed, &flow);
  oracle *period =
      setup_create(&flow, &changes, &job, why) ? oracle_allocate(&job, CHECK_REFERENCE, why) : NULL;
  bool solved = period && oracle_compute(period, &job, NULL, why);
  if (solved) {
    tiling_work work = {item, &period->state, score_side(item, terms),
                        (int)least_index(host_core_count(), MOST_HELPERS)};
    parallel_each(work.helpers, add_rows, &work);
    *truth = (recomputed){.time = period->clock.time[0] + period->clock.time[1]};
    for (int i = 0; i < work.helpers; i++) truth->digest += work.sums[i];
  }
  oracle_release(period);
  return solved;
}
