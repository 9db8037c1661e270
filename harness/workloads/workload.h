/* All that the harness knows of a workload. docs/architecture.md says how to add one. */
#pragma once

#include "harness/input/section.h"
#include "harness/run/result.h"
#include "harness/verify/check.h"
#include "kernels/solver.h"

/* Benchmarks are sized for the reference or a user's port, a few cores, many cores, or a GPU. */
enum { DEVICE_TIERS = 4 };

/* A member may be null where its comment starts with "Optional". */
struct workload {
  const char *name;
  int scheme_version;  /* goes up whenever a change to the arithmetic changes a digest */
  bool has_schemes;    /* it takes --limiter and --integrator */
  bool has_variants;   /* it has `staged` kernels as well as `fused` ones */
  bool has_layouts;    /* it takes --layout */
  bool takes_meshes;   /* it takes --mesh, and `mesh` or `shape` in [grid] */
  bool ends_by_itself; /* the port says when it has finished, which need not be at the case's end time */

  /* Its sections of a case file, beyond [case], [grid] and [time]. A null name ends them. */
  const section_kind *sections;
  void (*start_case)(flow_case *flow);       /* Optional: its defaults. */
  void (*finish_pass)(section *s, int pass); /* Optional: checks that span sections. */
  /* Optional: a format other than INI. `parse_own` gets a case that `start_case` has begun. */
  bool (*recognises)(const char *text);
  bool (*parse_own)(const char *text, flow_case *flow, failure *why);

  /* Completes a setup that has its case, grid and precision; see `setup`. It may be given its own result's
   * case again. */
  bool (*prepare)(setup *job, failure *why);
  bool (*check)(const setup *job, failure *why); /* Optional: what is too slow to ask before the size is. */
  double (*expected_steps)(const setup *job);    /* when the case gives no number */
  void (*fill)(cell_slice *slice);               /* the state at time zero */

  /* Boxes along each axis of a benchmark, in 2D and 3D, and about what one takes of a device's memory. */
  int64_t benchmark_sides[DEVICE_TIERS][2];
  double (*box_bytes)(const flow_case *flow, const overrides *changes, kernel_variant variant);

  /* Optional: refuses a layout that was named and does not suit, or else picks the best. */
  bool (*choose_layout)(const setup *job, kernel_variant variant, bool is_named, mesh_layout *chosen,
                        failure *why);

  /* Optional: gives each point of a list a part. Without it the grid of points is cut into boxes. */
  bool (*assign_parts)(const setup *job, int parts, const double *weights, int weight_count, int32_t *owners,
                       const char **method, failure *why);
  /* Sets the problem's details and the halo of an instance that has its cells. */
  bool (*describe)(instance *self, failure *why);
  void (*release)(instance *self); /* Optional: frees `arrays`, when it is set. */

  const eulermark_port *(*reference)(const eulermark_problem *problem);
  int64_t (*reference_bytes)(const eulermark_problem *problem);
  const tuned_solver *tuned;

  /* Adds a slice to the sums, and notes each point with `survey_note_point`. Slices come on several threads.
   */
  void (*survey)(const cell_slice *slice, const survey_request *request, survey *found);
  const char *watched[2]; /* the two values that `survey_note_point` is given */
  /* Turns the sums into the volume, totals and errors. Every member of the instance's team calls it. */
  bool (*summarise)(instance *source, const survey *state, result *found, failure *why);
  /* The size of each field's values, against which a tolerance is measured. */
  void (*field_scales)(const setup *job, double scales[MOST_FIELDS]);
  /* Optional: cells in which rounding may tip a sharp limiter's switch. */
  uint64_t (*count_steep_cells)(const instance *source, const cell_block *state);

  /* Optional, both or neither: see harness/verify/cones.h. */
  double (*cones_cost)(const setup *job);
  bool (*cones_check)(instance *port, const criteria *rule, uint64_t seed, comparison *seen, failure *why);

  /* Turns a point's fields, in place, into the values of the setup's `quantities`, one after another. */
  void (*present)(const setup *job, double values[MOST_FIELDS]);

  /* The reference against exact solutions and published results, in a few seconds unless `full`. */
  void (*check_truth)(const check_log *log, bool full);
  /* Optional: a small fp64 case, and kernels of `fused` that the self-test leaves out in turn. A null ends
   * them. */
  const char *self_test_case;
  const char *const *self_test_kernels;
};

extern const workload EULER_WORKLOAD, UNSTRUCTURED_WORKLOAD, CLOVERLEAF_WORKLOAD, MINIWEATHER_WORKLOAD,
    MICROHYDRO_WORKLOAD, POISSON_WORKLOAD, PRIMITIVES_WORKLOAD;

/* Null for the number after the last. */
const workload *workload_at(int number);

/* The case's own, except that the Euler equations on a mesh are the unstructured workload. */
const workload *workload_of(const flow_case *flow, const overrides *changes);
