/* METIS is given clumps of cells, so that a large mesh costs it no more than a small one. */
#include "domain/mesh_internal.h"
#include "domain/mesh_metis.h"
#include "domain/mesh_order.h"
#include "support/plugin.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CLUMPS = 1 << 18, CLUMPS_OF_PART = 256, LEAST_CLUMPS_OF_PART = 16, SMOOTHING_PASSES = 4 };

typedef struct {
  const mesh *cells;
  int parts;
  double *shares;
  int32_t *order, *owners;
} cut_job;

static void cut_along_curve(const cut_job *job) {
  int64_t count = job->cells->cell_count, done = 0;
  double before = 0;
  for (int part = 0; part < job->parts; part++) {
    before += job->shares[part];
    int64_t end = least_index(most_index((int64_t)((double)count * before + 0.5), done + 1),
                              count - (job->parts - 1 - part));
    while (done < end) job->owners[job->order[done++]] = part;
  }
}

/* Each clump is `size` cells in a row on the curve, and `clump_of` has room for every cell. */
static bool build_graph(const cut_job *job, int64_t size, int32_t *clump_of, weighted_graph *graph,
                        failure *why) {
  enum { AHEAD = 16 };
  const mesh *cells = job->cells;
  int64_t most_edges = cells->cell_count * cells->faces;
  int32_t *edge_to = NULL, edges = 0;
  graph->count = (int32_t)divide_up(cells->cell_count, size);
  if (!ALLOCATE(graph->weights, graph->count, why) || !ALLOCATE(graph->starts, graph->count + 1L, why) ||
      !ALLOCATE(graph->neighbours, most_edges, why) || !ALLOCATE(graph->edge_weights, most_edges, why) ||
      !ALLOCATE(edge_to, graph->count, why))
    return false;
  memset(edge_to, -1, (size_t)graph->count * sizeof *edge_to);
  for (int64_t i = 0; i < cells->cell_count; i++) clump_of[job->order[i]] = (int32_t)i / (int32_t)size;
  for (int32_t clump = 0; clump < graph->count; clump++) {
    graph->starts[clump] = edges;
    graph->weights[clump] = (int32_t)least_index(size, cells->cell_count - clump * size);
    for (int64_t i = clump * size; i < clump * size + graph->weights[clump]; i++) {
      if (i + AHEAD < cells->cell_count)
        __builtin_prefetch(&cells->across[(int64_t)job->order[i + AHEAD] * cells->faces]);
      for (int face = 0; face < cells->faces; face++) {
        int32_t across = cells->across[(int64_t)job->order[i] * cells->faces + face],
                other = across < 0 ? clump : clump_of[across];
        if (other == clump) continue;
        if (edge_to[other] < graph->starts[clump]) {
          graph->neighbours[edges] = other;
          graph->edge_weights[edge_to[other] = edges++] = 0;
        }
        graph->edge_weights[edge_to[other]]++;
      }
    }
  }
  graph->starts[graph->count] = edges;
  free(edge_to);
  return true;
}

static bool is_within(const cut_job *job, int part, int64_t size, double excess) {
  return (double)size <= (1 + excess) * job->shares[part] * (double)job->cells->cell_count + 1;
}

/* Clumps leave a rough cut. A cell on it changes sides if that does not lengthen it. */
static void smooth(const cut_job *job, int64_t *sizes) {
  const mesh *cells = job->cells;
  for (int64_t cell = 0; cell < cells->cell_count; cell++) {
    int32_t own = job->owners[cell], other = own, gain = 0;
    for (int face = 0; face < cells->faces; face++) {
      int32_t across = cells->across[cell * cells->faces + face];
      if (across < 0) continue;
      if (other == own) other = job->owners[across];
      gain += job->owners[across] == own ? -1 : job->owners[across] == other;
    }
    if (gain < 0 || sizes[own] == 1 || !is_within(job, other, sizes[other] + 1, 0.015)) continue;
    job->owners[cell] = other;
    sizes[own]--;
    sizes[other]++;
  }
}

/* Leaves `kept` false if a part came out empty or well over its share, as small parts may. */
static bool cut_by_metis(const cut_job *job, const graph_cutter *metis, bool *kept, failure *why) {
  int64_t count = job->cells->cell_count, *sizes = NULL;
  int32_t *clump_owners = NULL;
  weighted_graph graph = {0};
  bool cut = build_graph(job, divide_up(count, most_index(MOST_CLUMPS, (int64_t)CLUMPS_OF_PART * job->parts)),
                         job->owners, &graph, why) &&
             ALLOCATE(clump_owners, graph.count, why) && ALLOCATE(sizes, job->parts, why);
  *kept = cut;
  for (int part = 0; cut && part < job->parts; part++) {
    sizes[part] = 0;
    *kept &= job->shares[part] * graph.count >= LEAST_CLUMPS_OF_PART;
  }
  if (*kept && !metis->cut(&graph, job->parts, job->shares, clump_owners))
    *kept = cut = FAIL(why, FAILURE_INPUT, "METIS could not cut %lld cells into %d parts", (long long)count,
                       job->parts);
  for (int64_t cell = 0; *kept && cell < count; cell++)
    sizes[job->owners[cell] = clump_owners[job->owners[cell]]]++;
  for (int part = 0; *kept && part < job->parts; part++)
    *kept = sizes[part] > 0 && is_within(job, part, sizes[part], 0.05);
  for (int pass = 0; *kept && graph.count < count && pass < SMOOTHING_PASSES; pass++) smooth(job, sizes);
  void *arrays[] = {graph.weights, graph.starts, graph.neighbours, graph.edge_weights, clump_owners, sizes};
  for (int i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  return cut;
}

bool mesh_partition(const mesh *cells, int parts, const double *weights, int weight_count, int32_t *owners,
                    const char **method, failure *why) {
  int64_t count = cells->cell_count;
  *method = "curve";
  if (parts > count)
    return FAIL(why, FAILURE_INPUT, "%lld cells cannot be cut into %d parts", (long long)count, parts);
  if (parts == 1) {
    memset(owners, 0, (size_t)count * sizeof *owners);
    return true;
  }
  cut_job job = {cells, parts, .owners = owners};
  bool cut = ALLOCATE(job.shares, parts, why) && ALLOCATE(job.order, count, why) &&
             curve_order(cells->dimensions, cells->centres, count, job.order, why);
  double total = 0;
  for (int part = 0; cut && part < parts; part++)
    total += job.shares[part] = weight_count > 0 ? weights[part % weight_count] : 1;
  for (int part = 0; cut && part < parts; part++) job.shares[part] /= total;
  const graph_cutter *metis = plugin_load("partition-metis", "cutter_entry", 0, &(failure){0});
  bool by_metis = false;
  if (cut && metis) cut = cut_by_metis(&job, metis, &by_metis, why);
  if (by_metis)
    *method = "metis";
  else if (cut)
    cut_along_curve(&job);
  free(job.shares);
  free(job.order);
  return cut;
}
