#include "domain/mesh_metis.h"

#include <metis.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

/* METIS is built with indices of 32 or of 64 bits. */
static idx_t *widened(const int32_t *values, int64_t count) {
  idx_t *copy = calloc((size_t)count + 1, sizeof *copy);
  for (int64_t i = 0; copy && values && i < count; i++) copy[i] = values[i];
  return copy;
}

static bool cut(const weighted_graph *graph, int parts, const double *shares, int32_t *owners) {
  /* METIS draws from the process's one random sequence. */
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  idx_t count = graph->count, edges = graph->starts[count], constraints = 1, part_count = parts, edges_cut,
        options[METIS_NOPTIONS];
  idx_t *weights = widened(graph->weights, count), *starts = widened(graph->starts, count + 1L),
        *neighbours = widened(graph->neighbours, edges), *edge_weights = widened(graph->edge_weights, edges),
        *found = widened(NULL, count);
  real_t *targets = calloc((size_t)parts, sizeof *targets);
  bool done = weights && starts && neighbours && edge_weights && found && targets;
  if (done) {
    for (int part = 0; part < parts; part++) targets[part] = (real_t)shares[part];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = 1;
    options[METIS_OPTION_UFACTOR] = 10; /* thousandths that a part may be over its share */
    pthread_mutex_lock(&lock);
    /* METIS traps these, and puts the handlers back without their flags. */
    struct sigaction on_abort, on_terminate;
    sigaction(SIGABRT, NULL, &on_abort);
    sigaction(SIGTERM, NULL, &on_terminate);
    done = METIS_PartGraphKway(&count, &constraints, starts, neighbours, weights, NULL, edge_weights,
                               &part_count, targets, NULL, options, &edges_cut, found) == METIS_OK;
    sigaction(SIGABRT, &on_abort, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
    pthread_mutex_unlock(&lock);
  }
  for (idx_t i = 0; done && i < count; i++) owners[i] = (int32_t)found[i];
  void *arrays[] = {weights, starts, neighbours, edge_weights, found, targets};
  for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
  return done;
}

const graph_cutter cutter_entry = {cut};
