#include "harness/run/cut.h"

#include "harness/input/shelf.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <inttypes.h>
#include <stdlib.h>

/* One allocation: this, then `starts`, `ids` and `owners`. */
static partition *cut_list(const setup *job, int parts, const double *weights, int weight_count,
                           failure *why) {
  int64_t count = job->points.cells[0];
  partition *cut = host_allocate((int64_t)sizeof *cut + 8 * (parts + 2 + count), why);
  if (!cut) return NULL;
  int64_t *starts = (int64_t *)(cut + 1);
  int32_t *ids = (int32_t *)(starts + parts + 2), *owners = ids + count;
  *cut = (partition){{count, 1, 1}, {parts, 1, 1}, .ids = ids, .owners = owners, .starts = starts};
  if (!job->kind->assign_parts(job, parts, weights, weight_count, owners, &cut->method, why)) {
    free(cut);
    return NULL;
  }
  /* Counted two places on, so that filling leaves each start in its own. */
  memset(starts, 0, (parts + 2) * sizeof *starts);
  for (int64_t id = 0; id < count; id++) starts[owners[id] + 2]++;
  for (int part = 0; part < parts; part++) starts[part + 2] += starts[part + 1];
  for (int32_t id = 0; id < count; id++) ids[starts[owners[id] + 1]++] = id;
  return cut;
}

bool cut_create(const setup *job, int parts, const int split[3], const double *weights, int weight_count,
                partition *cut, failure *why) {
  if (!job->kind->assign_parts || parts == 1)
    return partition_create(&job->points, parts, split, weights, weight_count, job->halo.depth, cut, why);
  if (split[0]) return FAIL(why, FAILURE_INPUT, "--split cuts grids only");
  if (job->points.cells[0] < parts)
    return FAIL(why, FAILURE_INPUT, "%" PRId64 " points cannot be cut into %d parts", job->points.cells[0],
                parts);
  uint64_t key = job->hash;
  HASH(&key, parts);
  hash_numbers(&key, weights, weight_count * sizeof *weights);
  partition *kept = shelf_find(key);
  if (!kept && (kept = cut_list(job, parts, weights, weight_count, why))) shelf_keep(key, kept, free);
  if (kept) *cut = *kept;
  return kept;
}
