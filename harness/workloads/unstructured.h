/* The pieces of the unstructured workload. */
#pragma once

#include "domain/graph.h"
#include "harness/workloads/gas.h"

static inline graph graph_of_cells(const mesh *cells) {
  return (graph){cells->cell_count, cells->across, NULL, cells->faces};
}

static inline const eulermark_unstructured *unstructured_part_of(const instance *self) {
  return self->problem.details;
}

/* These serve the members of `workload` that they are named after. */
bool unstructured_describe(instance *self, failure *why);
void unstructured_release(instance *self);
double unstructured_cones_cost(const setup *job);
bool unstructured_cones_check(instance *port, const criteria *rule, uint64_t seed, comparison *seen,
                              failure *why);
void unstructured_check_truth(const check_log *log, bool full);

/* Adds the forces on the named walls to a result. Every member of the instance's team calls it. */
bool wall_forces(instance *source, result *found, failure *why);
