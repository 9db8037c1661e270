/* The reference solver's arrays, and its way to them. */
#pragma once

#include "reference/tracer_flock.h"
#include "support/text.h"

typedef struct {
  const eulermark_problem *problem;
  const eulermark_euler *euler;
  const eulermark_harness *harness;
  scheme method;
  boundary sides[6];
  box own;
  layout array;
  int fields;            /* of `start` and `current`: U, and the scalar if there is one */
  real *start, *current; /* at the start of the step, and after its latest stage */
  real *primitives, *fluxes, *outflow;
  real *slopes[DIM]; /* all one array, unless the predictor needs them together */
  real *sent, *received;
  short_text processor;

  /* For the options. */
  transport viscous;
  rim_plan rim;
  real *mass_flows; /* through low faces, an axis after another */
  tracer_flock tracers;
  bool was_written;
} solver;

static index64 at(const solver *s, index64 i, index64 j, index64 k) {
  return layout_index(s->array, i, j, k);
}
static state get(const solver *s, const real *array, index64 cell) {
  return load_state(array, s->array.size, cell);
}
static void put(const solver *s, real *array, index64 cell, state value) {
  store_state(array, s->array.size, cell, value);
}

static void show(const solver *s, int stage, euler_array kind, int axis, const real *array) {
  euler_show(s->problem, s->harness, stage, "reference", kind, axis, array);
}

static bool exchange_halos(solver *s) {
  const eulermark_halo *halo = &s->problem->halo;
  const eulermark_harness *harness = s->harness;
  if (s->problem->parts == 1) return true;
  for (index64 n = 0; n < halo->send_count * s->fields; n++)
    s->sent[n] = s->current[n % s->fields * halo->size + halo->send[n / s->fields]];
  if (harness->begin_exchange_of(harness->context, s->fields, s->sent, s->received) ||
      harness->end_exchange(harness->context))
    return false;
  for (index64 n = 0; n < halo->receive_count * s->fields; n++)
    s->current[n % s->fields * halo->size + halo->receive[n / s->fields]] = s->received[n];
  return true;
}

/* Sums the differences of `fluxes`, in which a cell holds the flux through its low face. */
static void sum_outflow(solver *s, int axis) {
  EACH_CELL (i, j, k, s->own) {
    index64 cell = at(s, i, j, k);
    state net = difference(get(s, s->fluxes, cell + s->array.stride[axis]), get(s, s->fluxes, cell));
    put(s, s->outflow, cell, axis == 0 ? net : add_outflow(get(s, s->outflow, cell), net, axis, s->method));
  }
}
