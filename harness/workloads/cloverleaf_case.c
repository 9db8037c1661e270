/* CloverLeaf's sections of a case file. */
#include "harness/workloads/cloverleaf_case.h"

/* The original's defaults. */
void cloverleaf_start_case(flow_case *flow) {
  cloverleaf_case_of(flow)->steps = (step_bounds){.initial = 0.1, .rise = 1.5, .longest = 1};
  flow->end = 10;
}

const char *cloverleaf_state_fault(const cloverleaf_state *state, int number) {
  if (state->density <= 0) return "needs a density greater than 0";
  if (state->energy < 0) return "cannot have a negative energy";
  if (number == 0) return NULL;
  if (state->kind == GEOMETRY_NONE) return "needs a geometry: rectangle, circle or point";
  if (state->kind == GEOMETRY_CIRCLE && state->radius <= 0) return "needs a radius greater than 0";
  bool is_empty = state->upper[0] <= state->lower[0] || state->upper[1] <= state->lower[1];
  return state->kind == GEOMETRY_RECTANGLE && is_empty ? "needs xmax above xmin, and ymax above ymin" : NULL;
}

static void read_geometry(section *s, cloverleaf_state *state, geometry kind, const char *key, int numbers) {
  const ini_entry *entry = section_find(s, key);
  double values[4] = {0};
  if (!entry) return;
  if (state == cloverleaf_case_of(s->flow)->states)
    REFUSE(s, entry, "the first state fills the grid, and takes no %s", key);
  if (state->kind) REFUSE(s, entry, "a state has only one of 'box', 'sphere' and 'point'");
  section_numbers(s, entry, numbers, values);
  state->kind = kind;
  state->lower[0] = values[0];
  state->lower[1] = values[kind == GEOMETRY_RECTANGLE ? 2 : 1];
  if (kind == GEOMETRY_CIRCLE) state->radius = values[2];
  if (kind != GEOMETRY_RECTANGLE) return;
  state->upper[0] = values[1];
  state->upper[1] = values[3];
}

static void read_state(section *s) {
  cloverleaf_case *own = cloverleaf_case_of(s->flow);
  if (own->state_count == MOST_STATES) {
    REFUSE(s, s->header, "a case may have at most %d states", MOST_STATES);
    return;
  }
  cloverleaf_state *state = &own->states[own->state_count];
  state->line = s->header->line;
  section_numbers(s, section_require(s, "density"), 1, &state->density);
  section_numbers(s, section_require(s, "energy"), 1, &state->energy);
  section_numbers(s, section_find(s, "velocity"), 2, state->velocity);
  read_geometry(s, state, GEOMETRY_RECTANGLE, "box", 4);
  read_geometry(s, state, GEOMETRY_CIRCLE, "sphere", 3);
  read_geometry(s, state, GEOMETRY_POINT, "point", 2);
  if (own->state_count > 0 && !state->kind)
    REFUSE(s, s->header, "[%s] needs one of 'box', 'sphere' and 'point'", s->header->value);
  const char *fault = cloverleaf_state_fault(state, own->state_count++);
  if (fault) REFUSE(s, s->header, "[%s] %s", s->header->value, fault);
}

static void read_timestep(section *s) {
  step_bounds *steps = &cloverleaf_case_of(s->flow)->steps;
  section_number_above(s, section_find(s, "initial"), 0, &steps->initial);
  section_number_above(s, section_find(s, "rise"), 0, &steps->rise);
  section_number_above(s, section_find(s, "longest"), 0, &steps->longest);
}

const section_kind CLOVERLEAF_SECTIONS[] = {
    {"state", 1, true, read_state, KEYS("density", "energy", "velocity", "box", "sphere", "point")},
    {"timestep", 1, false, read_timestep, KEYS("initial", "rise", "longest")},
    {0}};
