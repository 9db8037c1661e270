/* A case as its file describes it. docs/cases.md gives the format. */
#pragma once

#include "include/eulermark_port.h"
#include "reference/exact/smooth.h"

enum { MOST_REGIONS = 256, LARGEST_CASE_FILE = 1 << 20, NO_STATE = -1 };

typedef enum { SHAPE_NONE, SHAPE_BOX, SHAPE_SPHERE, SHAPE_HALF_SPACE } shape_kind;

/* A box is a low and a high for each axis; a sphere its centre, then its radius; a half space a normal, then
 * an offset. A shape reaches without end along axes that --cells adds. */
typedef struct {
  shape_kind kind;
  int dimensions;
  double values[6];
} shape;

typedef struct {
  char name[48];
  bool solid;
  shape where;
  gas_state state;
} region;

typedef struct {
  int kind, state; /* states are places in `regions` */
  int patch_state;
  shape patch;
  double patch_velocity[3];
} side_condition;

typedef struct {
  double amplitude;
  int64_t seed, period; /* the pattern repeats after this many cells along each axis */
} noise;

typedef struct {
  char name[256], source[4096], description[160];
  int dimensions;
  int64_t cells[3];
  double lower[3], upper[3], gamma;
  bool sized_by_device; /* `bench` picks the cells */
  double end, cfl;      /* negative where not given, as is `steps` */
  int64_t steps;
  int limiter, integrator;
  side_condition sides[6];
  int region_count, background; /* the background is the first state */
  region regions[MOST_REGIONS];
  sound_wave wave; /* each of these three is off at zero amplitude or strength */
  vortex swirl;
  noise roughness;
} flow_case;

/* Each list ends with a null, and is indexed by the port header's constants; integrators count from 1. */
extern const char *const LIMITER_NAMES[], *const INTEGRATOR_NAMES[], *const SIDE_NAMES[];

/* `name` is a file, or else a built-in case. */
bool case_load(const char *name, flow_case *flow, failure *why);

/* `source` names the text in messages. */
bool case_parse(const char *text, const char *source, flow_case *flow, failure *why);

/* The build makes these from cases/. Both end with a null. */
extern const char *const built_in_case_names[], *const built_in_case_texts[];
