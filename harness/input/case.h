/* A case as its file describes it. docs/cases.md gives the format. */
#pragma once

#include "domain/mesh.h"
#include "include/eulermark_port.h"
#include "reference/exact/smooth.h"

typedef struct workload workload;

enum { MOST_REGIONS = 256, MOST_NAMED_SIDES = 128, NO_STATE = -1, NO_MESH = -1 };

enum { RECONSTRUCTION_MUSCL, RECONSTRUCTION_NXO3, RECONSTRUCTION_NXO4 };
extern const char *const RECONSTRUCTION_NAMES[];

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
  double scalar;
  int line;
} region;

typedef struct {
  int kind, state; /* states are places in `regions` */
  int patch_state;
  shape patch;
  double patch_velocity[3];
  eulermark_wall wall;
} side_condition;

/* A line of [boundary], other than the default. */
typedef struct {
  char name[64];
  int line, kind, state;
  eulermark_wall wall; /* `noslip` is of the kind EULERMARK_WALL */
} named_side;

/* A run with local time steps. It ends once its residual has fallen to this share of its largest. */
typedef struct {
  bool wanted;
  double residual;
  bool must_converge; /* its limit of steps is not the user's */
} steady_rule;

typedef struct {
  double amplitude;
  int64_t seed, period; /* the pattern repeats after this many cells along each axis */
} noise;

typedef struct {
  const workload *kind;
  char name[256], source[4096], description[160];
  int dimensions; /* 0 until a mesh file has been read */
  int64_t cells[3];
  double lower[3], upper[3];
  char mesh_path[4096];
  int mesh_shape; /* a cell_shape if the grid is cut into a mesh, else NO_MESH */
  bool shuffled;
  bool sized_by_device;       /* `bench` picks the cells */
  int64_t refinement, layers; /* of a mesh of triangles, and of a 2D mesh file; else 0 */
  double end, cfl;            /* negative where not given, as is `steps` */
  int64_t steps;
  union {
    max_align_t alignment;
    char bytes[8192];
  } own; /* zeroed, for a workload's own struct */

  /* The rest is for the Euler equations, on a grid or a mesh. */
  double gamma, reference_area;
  eulermark_viscosity viscous;
  int limiter, integrator, reconstruction;
  bool names_integrator; /* else it follows the reconstruction */
  bool has_scalar, has_tracers;
  steady_rule steady;
  named_side default_side, named_sides[MOST_NAMED_SIDES];
  int named_side_count;
  side_condition sides[6];
  int region_count, background; /* the background is the first state */
  region regions[MOST_REGIONS];
  sound_wave wave, shear; /* each of these five is off at zero amplitude or strength */
  double taylor_green_speed;
  vortex swirl;
  noise roughness;
  sound_wave scalar_wave;
} flow_case;

static inline bool case_has_mesh(const flow_case *flow) {
  return *flow->mesh_path || flow->mesh_shape != NO_MESH;
}

static inline bool case_is_viscous(const flow_case *flow) { return flow->viscous.viscosity > 0; }

/* Whether it asks for more than the Euler equations. */
static inline bool case_has_options(const flow_case *flow) {
  return case_is_viscous(flow) || flow->has_scalar || flow->has_tracers;
}

/* The waves and vortices that are laid over the states. */
static inline int case_smooth_flows(const flow_case *flow) {
  return (flow->wave.amplitude != 0) + (flow->shear.amplitude != 0) + (flow->swirl.strength != 0) +
         (flow->taylor_green_speed != 0);
}

/* Each list ends with a null, and is indexed by the port header's constants; integrators count from 1. */
extern const char *const LIMITER_NAMES[], *const INTEGRATOR_NAMES[], *const SIDE_NAMES[];

/* `name` is a file, or else a built-in case. */
bool case_load(const char *name, flow_case *flow, failure *why);

/* `source` names the text in messages, and a mesh's path is relative to it. */
bool case_parse(const char *text, const char *source, flow_case *flow, failure *why);

/* The build makes these from cases/. Both end with a null. */
extern const char *const built_in_case_names[], *const built_in_case_texts[];
