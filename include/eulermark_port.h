/* The interface between eulermark and a solver that it checks and times. See docs/porting.md.
 * A port is a shared object that defines `const eulermark_port eulermark_port_entry`. */
#ifndef EULERMARK_PORT_H
#define EULERMARK_PORT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EULERMARK_PORT_VERSION 1

enum { EULERMARK_CELL, EULERMARK_NODE, EULERMARK_FACE, EULERMARK_PARTICLE };

typedef struct {
  const char *name;
  int location;  /* EULERMARK_CELL, ... */
  int64_t count; /* values that this part owns; on a grid x varies fastest */
} eulermark_field;

/* What a part trades with its neighbours, as indices into an array that has room for ghosts.
 * A message holds every field of its first index, then every field of the next, and so on. */
typedef struct {
  int64_t size, origin, stride[3]; /* cell (i, j, k) is at origin + i + j stride[1] + k stride[2] */
  int64_t send_count, receive_count;
  const int64_t *send, *receive;
} eulermark_halo;

typedef struct {
  const char *workload; /* "euler"; each option adds to the name, as in "euler+viscosity" */
  const void *details;  /* for "euler", an eulermark_euler */
  int real_bytes;       /* 8: fields are double; 4: float */
  int fast_math;
  int parts; /* over all ranks; above 1 the port must exchange halos and reduce its time step */
  int field_count;
  const eulermark_field *fields;
  eulermark_halo halo;
} eulermark_problem;

/* Callbacks into the harness. Those that return int give 0 on success. */
typedef struct {
  void *context;
  int (*begin_exchange)(void *context, const void *send, void *receive); /* packed host arrays */
  int (*end_exchange)(void *context);
  int (*reduce_minimum)(void *context, double *value);
  /* Null except while a mismatch is traced. Shows the owned values of an intermediate array; strides
   * count values. A port may ignore it; a failure is then placed in its step but not its stage. */
  void (*inspect)(void *context, int stage, const char *kernel, const char *field, const void *first,
                  const int64_t stride[3]);
  /* For other workloads than Euler's: a message of `values` reals for each index, and sums over the parts. */
  int (*begin_exchange_of)(void *context, int values, const void *send, void *receive);
  int (*reduce_sums)(void *context, int64_t *values, int count);
} eulermark_harness;

typedef struct {
  int64_t count;      /* in: the most steps to take, perhaps 0; out: the steps taken */
  double end;         /* the last step is clipped to land here; negative for no end */
  double time[2];     /* in and out: the time; in fp32 a pair of floats, whose sum is the time */
  int finished;       /* out: `end` was reached */
  double *time_steps; /* out: the length of each step taken */
} eulermark_steps;

/* Functions that return a string give null on success, else the cause. */
typedef struct {
  int version; /* EULERMARK_PORT_VERSION */
  const char *name;
  int bitwise; /* 0: the port does not claim the reference's bits, and is checked by tolerance */
  const char *(*supports)(const eulermark_problem *problem);
  /* `problem` and `harness` outlive the solver. `destroy` follows whenever `*solver` is set. */
  const char *(*create)(const eulermark_problem *problem, const eulermark_harness *harness, void **solver);
  const char *(*device)(void *solver); /* the name of the hardware that really runs it */
  const char *(*write)(void *solver, int field, int64_t first, int64_t count, const void *values);
  /* Returns with the device idle. Stops early at the end, or once a cell is not physical. */
  const char *(*advance)(void *solver, eulermark_steps *steps);
  const char *(*read)(void *solver, int field, int64_t first, int64_t count, void *values);
  void (*destroy)(void *solver);
} eulermark_port;

extern const eulermark_port eulermark_port_entry;

/* The "euler" workload; docs/scheme.md fixes its arithmetic. Its fields are density, one momentum for
 * each axis, and total energy, and a state below holds the same. A solid cell is zero in every field. */
enum { EULERMARK_MINMOD, EULERMARK_VAN_LEER, EULERMARK_MC, EULERMARK_FIRST_ORDER };
enum { EULERMARK_FORWARD_EULER = 1, EULERMARK_RK2, EULERMARK_RK3, EULERMARK_HANCOCK, EULERMARK_RK4 };
enum {
  EULERMARK_OUTFLOW,
  EULERMARK_WALL,
  EULERMARK_PERIODIC, /* wraps onto the opposite side of this part */
  EULERMARK_INFLOW,
  EULERMARK_FAR_FIELD,
  EULERMARK_EXCHANGE /* the ghosts come from another part */
};

typedef struct {
  int kind;
  double state[5];
  /* A patch is a moving box within which the side is an inflow; it is measured in cells. */
  int has_patch;
  double patch_state[5], patch_lower[3], patch_upper[3], patch_velocity[3];
} eulermark_boundary;

/* What a boundary of the kind EULERMARK_WALL does to a viscous gas. */
typedef struct {
  int no_slip;        /* else it passes neither shear nor heat */
  double temperature; /* pressure over density; zero if it is adiabatic */
  double velocity[3];
} eulermark_wall;

/* The option "+viscosity"; see docs/viscous.md. */
typedef struct {
  double viscosity, prandtl; /* the viscosity is dynamic, and zero without the option */
} eulermark_viscosity;

/* The option "+scalar" adds a field after the energy: the scalar times the density. */
typedef struct {
  int wanted;
  double outside[6], patch[6]; /* the scalar that enters at each side, and at its patch */
} eulermark_scalar;

/* The option "+tracers" adds a last field for each axis: how many cells the tracer that began at a cell's
 * centre has moved. These fields are no part of the halo's messages. */
typedef struct {
  int wanted, part; /* this part's number */
  int periodic[3];
  int64_t grid[3]; /* the cells of the whole grid */
} eulermark_tracers;

typedef struct {
  int dimensions, limiter, integrator, has_solids;
  int64_t first[3], cells[3]; /* this part's place in the whole grid */
  double spacing[3], gamma, cfl;
  double longest_step;            /* what the inflow states allow; infinite with none */
  eulermark_boundary boundary[6]; /* xlow, xhigh, ylow, yhigh, zlow, zhigh */
  eulermark_viscosity viscous;
  eulermark_wall walls[6];
  eulermark_scalar scalar;
  eulermark_tracers tracers;
} eulermark_euler;

/* The "unstructured" workload: the same equations and fields on a mesh; docs/unstructured.md fixes its
 * arithmetic. Arrays are indexed by place: the part's own cells, the ring of cells beyond them, the second
 * ring, and then a ghost beyond each boundary face. The halo's indices are places too. */
enum { EULERMARK_NO_FACE = -1, EULERMARK_SECOND_SIDE = 8 };

typedef struct {
  int32_t cell, face, boundary;
} eulermark_ghost;

/* The option "+nxo"; see docs/high-order.md. Only with it does a part have more than two rings, or take
 * EULERMARK_RK4. Weights multiply the conserved differences from a cell to its members. */
typedef struct {
  int degree;            /* of the polynomials; zero without the option */
  int members, points;   /* of a stencil, and of a face */
  int64_t cells;         /* that have stencils: the own, and the first ring */
  double shares[4];      /* of a face's area, for each point */
  const int32_t *places; /* for each cell, its members; the cell itself comes first if it has no polynomial */
  const double *weights; /* for each slot, point and member: they give the change to that point */
  const float *misfits;  /* for each slot and member: they give the polynomial's error in the cell across */
} eulermark_stencils;

typedef struct {
  int dimensions, limiter, integrator, local_steps;
  int faces; /* slots of a cell: 3 or 4 in 2D, 4 or 6 in 3D */
  double gamma, cfl, longest_step;
  int64_t cells, inner, places, ghost_count; /* own; with all but the last ring; with that too; ghosts */
  /* These four have a slot for each face of each inner cell. */
  const int32_t *across;
  const uint8_t *back; /* the slot of the cell across, plus EULERMARK_SECOND_SIDE if that cell is the first */
  const double (*areas)[3]; /* outward */
  const float *weights;     /* `faces` for the upstream slope, then the downstream; null at first order */
  const double (*centres)[3], *volumes;
  const eulermark_ghost *ghosts;
  int boundary_count;
  const eulermark_boundary *boundaries;
  eulermark_viscosity viscous;
  const eulermark_wall *walls; /* one for each boundary */
  const double (
      *to_faces)[3]; /* with viscosity: from the centre, at each slot of every place but the ghosts */
  eulermark_stencils stencils;
  /* Where not 0, the own cells come in columns of `layers`, whose first `base_faces` slots lie in the plane;
   * or in coarse triangles of `refinement` squared. */
  int layers, base_faces, refinement;
  /* With the options "+nxo+span", stencils lie in the plane, and the cells of a column share their `weights`
   * and `misfits`. These have `base_faces` slots for each column, and this is each cell's column in them. */
  const int32_t *stencil_columns;
} eulermark_unstructured;

#ifdef __cplusplus
}
#endif
#endif
