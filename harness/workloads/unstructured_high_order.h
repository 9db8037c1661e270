/* The unstructured workload's option --reconstruction nxo3 or nxo4. */
#pragma once

#include "domain/stencil_maker.h"
#include "harness/verify/exact_solution.h"
#include "harness/workloads/unstructured.h"

static inline stencil_shape stencil_shape_of(int dimensions, int reconstruction) {
  return stencil_shape_for(dimensions, reconstruction == RECONSTRUCTION_NXO3 ? 2 : 3);
}

/* Refuses what the option cannot solve, deepens the halo, and adds to the host's memory. */
bool high_order_prepare(setup *job, failure *why);

/* Of one cell's stencil and weights, on the host. */
double high_order_cell_bytes(int dimensions, int64_t layers, int reconstruction);

/* Sizes a part's stencils, whose arrays stay null. */
void high_order_outline(const setup *job, eulermark_unstructured *part);

/* Fills them, once the part has its `across`. Release them afterwards, on failure too. */
bool high_order_describe(const mesh *whole, const graph_part *rings, eulermark_unstructured *part,
                         failure *why);
void high_order_release(const eulermark_unstructured *part);

/* Beyond second order a cell's mean is no longer the value at its centre. */
static inline bool high_order_needs_means(const flow_case *flow) {
  return flow->reconstruction != RECONSTRUCTION_MUSCL && case_smooth_flows(flow) > 0;
}

void high_order_fill(const setup *job, int64_t id, const int64_t noise_key[3], cell_block *block,
                     int64_t index);
gas_state high_order_exact_mean(const exact_solution *exact, int64_t id);

void high_order_check_truth(const check_log *log, bool full);
