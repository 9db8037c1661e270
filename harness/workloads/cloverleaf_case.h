/* A CloverLeaf case, from a deck of the original or from a case file. docs/cloverleaf.md gives both formats.
 */
#pragma once

#include "harness/input/section.h"
#include "harness/verify/check.h"
#include "reference/cloverleaf/cloverleaf.h"

enum { MOST_STATES = 64 };

typedef enum { GEOMETRY_NONE, GEOMETRY_RECTANGLE, GEOMETRY_CIRCLE, GEOMETRY_POINT } geometry;

/* A circle's centre, and a point, are at `lower`. */
typedef struct {
  double density, energy, velocity[2];
  double lower[2], upper[2], radius;
  geometry kind;
  int line; /* 0 until it is given */
} cloverleaf_state;

typedef struct {
  step_bounds steps;
  int state_count;
  cloverleaf_state states[MOST_STATES]; /* the first fills the grid, and later ones overwrite it */
} cloverleaf_case;

_Static_assert(sizeof(cloverleaf_case) <= sizeof((flow_case *)0)->own, "a case holds it");

static inline cloverleaf_case *cloverleaf_case_of(const flow_case *flow) {
  return (cloverleaf_case *)flow->own.bytes;
}

extern const section_kind CLOVERLEAF_SECTIONS[];
void cloverleaf_start_case(flow_case *flow);

/* Why the state that comes `number`th, from 0, cannot be used; or null. */
const char *cloverleaf_state_fault(const cloverleaf_state *state, int number);

bool cloverleaf_is_deck(const char *text);
bool cloverleaf_parse_deck(const char *text, flow_case *flow, failure *why);

void cloverleaf_check_truth(const check_log *log, bool full);
