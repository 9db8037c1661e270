/* Each mesh kernel's flops, found by running the physics with counting arithmetic, and its bytes. A cell is
 * charged for half of each of its slots' faces, whatever a layout repeats, and the kernels of a step for its
 * mean stage. */
#include "kernels/cost_dialect.h"

#include "kernels/workloads/unstructured/patterns.h"
#include "reference/physics/high_order.h"
#include "reference/unstructured/unstructured.h"
#include "reference/unstructured/viscous_pass.h"

#include <string.h>

/* Of MUSCL on one side of a face. */
static double slope_flops(const eulermark_unstructured *part, int slots, state w) {
  if (part->limiter == EULERMARK_FIRST_ORDER) return 0;
  double flops = slots * FLOPS_OF(difference(w, w));
  return flops + FLOPS_OF(face_value(w, face_slopes(w, w, (neighbourhood){0}, slots), part->limiter));
}

static double face_flops(const eulermark_unstructured *part, state w, ideal_gas gas) {
  double flops = FLOPS_OF(flux_across(w, w, 0, (face_frame){{1}, 1}, gas));
  if (unstructured_is_high_order(part))
    return part->stencils.points * (flops + FLOPS_OF(add_scaled(w, 1, w)));
  return flops + 2 * slope_flops(part, part->faces, w);
}

/* Of one side, whose stencil has `members` that `sharers` sides gather between them. */
static double point_flops(double members, double points, double sharers, state w, ideal_gas gas) {
  double flops = members * (points + 1) * FLOPS_OF(add_scaled(w, 1, w));
  flops += members / sharers * FLOPS_OF(difference(w, w));
  flops += FLOPS_OF(doubt_in_fit(add_magnitudes(w, w), w, 1));
  flops += FLOPS_OF(misfit_scales(w, point_scales(w))) / sharers;
  return flops + points * FLOPS_OF(trusted_value(w, point_value(w, w, gas), doubt_in_point(1, w, w, w)));
}

/* For one side. Shared stencils come from the cache. */
static kernel_cost reconstruction_cost(const eulermark_unstructured *part, double own_share, state w,
                                       ideal_gas gas) {
  const double state_bytes = VARIABLES * REAL_BYTES, members = part->stencils.members,
               points = part->stencils.points, slots = part->faces,
               second_order = part->limiter != EULERMARK_FIRST_ORDER;
  double flops = slope_flops(part, part->faces, w);
  flops += point_flops(members, points, slots, w, gas);
  return (kernel_cost){flops, own_share * members * (points * REAL_BYTES + 4 + 4 / slots) +
                                  points * state_bytes + second_order * (8 * slots + 4) +
                                  2 * state_bytes / slots};
}

/* The fluxes of the 2.5D layout at high order, for one face. Zero bytes for any other kernel. */
static kernel_cost extruded_point_cost(const eulermark_unstructured *part, const char *kernel, state w,
                                       ideal_gas gas) {
  enum { SPAN_MEMBERS = 4 };
  const double state_bytes = VARIABLES * REAL_BYTES;
  const bool in_plane = strcmp(kernel, "plane_fluxes") == 0;
  if (!unstructured_is_high_order(part) || (!in_plane && strcmp(kernel, "span_fluxes") != 0))
    return (kernel_cost){0, 0};
  const int points = in_plane ? PLANE_POINTS : 1;
  double flops = 2 * point_flops(in_plane ? part->stencils.members : SPAN_MEMBERS, points, 1, w, gas);
  flops += 2 * slope_flops(part, in_plane ? part->base_faces : 2, w);
  flops += points * FLOPS_OF(add_scaled(w, 1, flux_across(w, w, 0, (face_frame){{1}, 1}, gas)));
  return (kernel_cost){flops, state_bytes * (in_plane ? 1 + 4.0 / part->base_faces : 3)};
}

/* Zero bytes for any other kernel. */
static kernel_cost viscous_cost(int slots, const char *kernel, state w, ideal_gas gas) {
  const double state_bytes = VARIABLES * REAL_BYTES, links = slots * (double)sizeof(int);
  const viscous_mesh m = {
      sample_zeros(), sample_reals(), sample_reals(), sample_reals(), 1, slots, 1, {1, 1, 1}, gas};
  if (strcmp(kernel, "motions") == 0) return (kernel_cost){FLOPS_OF(motion_of(w, gas, 0)), 2 * state_bytes};
  if (strcmp(kernel, "wall_motions") == 0)
    return (kernel_cost){FLOPS_OF(beyond_wall(w, (no_slip_wall){{0}, 1})), 3 * state_bytes};
  if (strcmp(kernel, "gradients") == 0)
    return (kernel_cost){FLOPS_OF(find_gradient(m, 0)),
                         links + slots * DIM * REAL_BYTES + (1 + DIM) * state_bytes};
  kernel_cost search = {FLOPS_OF(viscous_signal_rate(m, 0, w)), 2 * state_bytes};
  if (strcmp(kernel, "diffusion") == 0)
    return (kernel_cost){search.flops + FLOPS_OF(diffuse(m, 0, w, 1)),
                         links + GEOMETRY_REALS(slots) * REAL_BYTES + (3 + DIM) * state_bytes};
  return strcmp(kernel, "viscous_rate_search") == 0 ? search : (kernel_cost){0, 0};
}

kernel_cost INSTANCE(unstructured_cost_model)(const eulermark_problem *problem, const device_choice *choice,
                                              const char *kernel) {
  const eulermark_unstructured *part = problem->details;
  const double state_bytes = VARIABLES * REAL_BYTES, slots = part->faces,
               number = unstructured_block_shape(problem, choice).number_bytes;
  const ideal_gas gas = {2, 1, 1};
  const cell_size size = {1, 1, {1, 1, 1}};
  const state w = load_state(sample_reals(), 1, 0);
  bool high_order = unstructured_is_high_order(part),
       second_order = part->limiter != EULERMARK_FIRST_ORDER && !high_order, last = strstr(kernel, "_last");
  double converting = FLOPS_OF(primitive(w, gas, 0));
  kernel_cost viscous = viscous_cost(part->faces, kernel, w, gas);
  if (viscous.bytes > 0) return viscous;
  kernel_cost extruded = extruded_point_cost(part, kernel, w, gas);
  if (extruded.bytes > 0) return extruded;
  if (strcmp(kernel, "time_step") == 0) return (kernel_cost){0, 0};
  if (strstr(kernel, "pack")) return (kernel_cost){0, 2 * state_bytes + sizeof(index64)};
  if (strcmp(kernel, "primitives") == 0 || strcmp(kernel, "span_primitives") == 0 ||
      strcmp(kernel, "span_margins") == 0)
    return (kernel_cost){converting, (2 + (high_order && part->layers)) * state_bytes};
  if (strcmp(kernel, "reconstruct") == 0)
    return reconstruction_cost(part, own_stencil_share(part, choice), w, gas);
  if (strcmp(kernel, "ghost_points") == 0) return (kernel_cost){0, (1 + part->stencils.points) * state_bytes};
  if (strcmp(kernel, "restart") == 0) return (kernel_cost){FLOPS_OF(blend(w, w, 1)), 3 * state_bytes};
  if (strcmp(kernel, "boundaries") == 0)
    return (kernel_cost){
        FLOPS_OF(mesh_ghost_state((mesh_ghost){w, {{1}, 1}, 0, EULERMARK_FAR_FIELD}, w, gas)),
        3 * state_bytes + (DIM + 2) * REAL_BYTES};
  kernel_cost search = {FLOPS_OF(signal_rate(w, size, gas)), DIM * REAL_BYTES};

  kernel_cost face = {face_flops(part, w, gas), 2 * number + (DIM + 1) * REAL_BYTES +
                                                    second_order * 16 * slots +
                                                    2 * part->stencils.points * state_bytes};
  if (strcmp(kernel, "seams") == 0)
    return (kernel_cost){face.flops + (2 + 4 * second_order) * converting,
                         sizeof(seam_face) + (size_t)3 * REAL_BYTES + 3 * state_bytes};
  /* A plain side adds up two differences, and takes one more. */
  double plain_flops = FLOPS_OF(flux_across(w, w, 0, (face_frame){{1}, 1}, gas));
  plain_flops += second_order * 2 * 4 * FLOPS_OF(difference(w, w));
  plain_flops += second_order * 2 * FLOPS_OF(face_value(w, (slope_pair){w, w}, part->limiter));
  if (strcmp(kernel, "span_fluxes") == 0)
    return (kernel_cost){plain_flops - second_order * 4 * VARIABLES, 2 * state_bytes};
  if (strcmp(kernel, "plane_fluxes") == 0)
    return (kernel_cost){face.flops - second_order * 16 * VARIABLES,
                         state_bytes * (1 + 2.0 / part->base_faces)};
  double rows = second_order * slots * number;
  if (strcmp(kernel, "point_fluxes") == 0) return (kernel_cost){face.flops, face.bytes + state_bytes};
  if (strcmp(kernel, "fluxes") == 0)
    return (kernel_cost){face.flops, face.bytes + state_bytes + (state_bytes + rows) * 2 / slots};

  int plain_stages = part->integrator - !unstructured_is_viscous(part);
  double blending = last ? part->integrator > 1 : (plain_stages - 1.0) / plain_stages;
  kernel_cost cell = {slots * FLOPS_OF(add_scaled(w, 1, w)),
                      slots * number + REAL_BYTES + (2 + blending) * state_bytes};
  cell.flops += 1 + FLOPS_OF(euler_step(w, w, 1, 0));
  cell.flops += blending * FLOPS_OF(blend(w, w, 1)) + (last + part->local_steps) * search.flops;
  if (choice->layout == LAYOUT_EXTRUDED)
    return (kernel_cost){cell.flops, (3 + blending + part->base_faces / 2.0) * state_bytes};
  if (follows_a_pattern(part, choice))
    return (kernel_cost){cell.flops + converting + 1.5 * (1 - 1.0 / part->refinement) * plain_flops,
                         (2 + blending) * state_bytes +
                             (second_order * 6 * 24 + 3 * (8 + state_bytes)) / part->refinement};
  cell.bytes += (last || part->local_steps) * search.bytes;
  if (stores_fluxes(part, choice)) return (kernel_cost){cell.flops, cell.bytes + slots / 2 * state_bytes};
  return (kernel_cost){cell.flops + slots / 2 * face.flops + caches_blocks(part, choice) * converting,
                       cell.bytes + slots / 2 * face.bytes + rows +
                           (!caches_blocks(part, choice) && !high_order) * state_bytes};
}
