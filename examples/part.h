/* The side of a port that faces eulermark, which both examples share: memory, fields and the step loop.
 * The file that includes this supplies the loops over cells. */
#pragma once

#include "scheme.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const eulermark_problem *problem;
  const eulermark_harness *harness;
  grid grid;
  int64_t length;    /* of one state */
  double *states[3]; /* the first holds the solution between steps */
  double *sent, *received;
  double *memory;                     /* holds all of these */
  int host_is_newer, device_is_newer; /* for a port with two memories */
} part;

static double find_fastest_signal(part *p);
static void pack(part *p, const double *u);
static void unpack(part *p, double *u);
static void run_stage(part *p, int stage, double dt, double *in, double *out);

static const char *supports(const eulermark_problem *problem) {
  if (strcmp(problem->workload, "euler") != 0 || problem->real_bytes != 8)
    return "anything but Euler in fp64";
  const eulermark_euler *euler = problem->details;
  if (euler->limiter != EULERMARK_MINMOD && euler->limiter != EULERMARK_VAN_LEER) return "this limiter";
  if (euler->integrator > EULERMARK_RK3) return "this integrator";
  for (int side = 0; side < 6; side++)
    if (euler->boundary[side].has_patch || euler->boundary[side].kind == EULERMARK_FAR_FIELD)
      return "patches and far fields";
  return euler->has_solids ? "obstacles" : NULL;
}

static const char *create_part(const eulermark_problem *problem, const eulermark_harness *harness,
                               void **solver) {
  const eulermark_halo *halo = &problem->halo;
  part *p = *solver = calloc(1, sizeof *p);
  if (!p) return "out of memory";
  *p = (part){.problem = problem,
              .harness = harness,
              .length = problem->field_count * halo->size,
              .grid = {*(const eulermark_euler *)problem->details,
                       halo->size,
                       halo->origin,
                       {1, halo->stride[1], halo->stride[2]}}};
  int64_t message = problem->field_count * halo->send_count;
  if (!(p->memory = p->states[0] = calloc(3 * p->length + 2 * message, sizeof(double))))
    return "out of memory";
  p->states[1] = p->states[0] + p->length;
  p->states[2] = p->states[1] + p->length;
  p->sent = p->states[2] + p->length;
  p->received = p->sent + message;
  return NULL;
}

static void destroy_part(void *solver) {
  part *p = solver;
  free(p->memory);
  free(p);
}

static const char *write_part(void *solver, int field, int64_t first, int64_t count, const void *values) {
  part *p = solver;
  for (int64_t i = 0; i < count; i++)
    p->states[0][field * p->grid.size + place_of(&p->grid, first + i)] = ((const double *)values)[i];
  return NULL;
}

static const char *read_part(void *solver, int field, int64_t first, int64_t count, void *values) {
  const part *p = solver;
  for (int64_t i = 0; i < count; i++)
    ((double *)values)[i] = p->states[0][field * p->grid.size + place_of(&p->grid, first + i)];
  return NULL;
}

/* The last stage writes over the start; with only one stage the two arrays then change places. */
static int take_step(part *p, double dt) {
  const eulermark_harness *harness = p->harness;
  int stages = p->grid.euler.integrator;
  for (int stage = 0; stage < stages; stage++) {
    if (p->problem->parts > 1) {
      pack(p, p->states[stage]);
      if (harness->begin_exchange(harness->context, p->sent, p->received) ||
          harness->end_exchange(harness->context))
        return 1;
      unpack(p, p->states[stage]);
    }
    run_stage(p, stage, dt, p->states[stage], p->states[stages == 1 ? 1 : (stage + 1) % stages]);
  }
  double *start = p->states[0];
  if (stages == 1) p->states[0] = p->states[1];
  if (stages == 1) p->states[1] = start;
  return 0;
}

static const char *advance_part(void *solver, eulermark_steps *steps) {
  part *p = solver;
  const eulermark_euler *euler = &p->grid.euler;
  int64_t wanted = steps->count;
  for (steps->count = 0; steps->count < wanted && !steps->finished; steps->count++) {
    double dt = lesser(euler->cfl * euler->spacing[0] / find_fastest_signal(p), euler->longest_step);
    if (p->problem->parts > 1 && p->harness->reduce_minimum(p->harness->context, &dt))
      return "the reduction failed";
    if (dt == 0) break;
    steps->finished = steps->end >= 0 && dt >= steps->end - steps->time[0];
    if (steps->finished) dt = steps->end - steps->time[0];
    steps->time[0] = steps->finished ? steps->end : steps->time[0] + dt;
    steps->time_steps[steps->count] = dt;
    if (take_step(p, dt)) return "the exchange failed";
  }
  return NULL;
}
