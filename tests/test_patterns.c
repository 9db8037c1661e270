/* Refined and extruded meshes, and the two layouts that follow their patterns. */
#include "tests/support/testing.h"

#include "domain/mesh_patterns.h"
#include "tests/support/device_checks.h"
#include "tests/support/mesh_checks.h"
#include "tests/support/mesh_writer.h"

static const char NOISE[] =
    "[time]\nsteps = 3\n[boundary]\nxlow = periodic\nxhigh = periodic\nylow = wall\nyhigh = farfield a\n"
    "[state a]\ndensity = 1\npressure = 1\n[noise]\namplitude = 0.3\n";
static const char STREAM[] = "[time]\nsteps = 12\n[boundary]\ndefault = wall\n[state a]\ndensity = "
                             "1\nvelocity = 0.5 0.2\npressure = 1\n";

static void write_case(const char *name, const char *grid_keys, const char *rest) {
  char text[1024];
  TEXT_FORMAT(text, "[grid]\n%s\n%s", grid_keys, rest);
  write_scratch(name, text);
}

static void save_mesh(const char *name, const mesh *cells) {
  char *text;
  size_t size;
  FILE *file = open_memstream(&text, &size);
  write_mesh(file, cells, (mesh_form){.version = 2});
  assert_int_equal(fclose(file), 0);
  write_scratch(name, text);
  free(text);
}

/* Each coarse cell has nodes of its own, which in a file would leave it unconnected. */
static void share_nodes(mesh *cells) {
  for (int32_t *node = cells->cell_nodes; node < cells->cell_nodes + 3 * cells->cell_count; node++)
    for (int32_t other = 0; other < *node; other++)
      if (hypot(cells->nodes[other][0] - cells->nodes[*node][0],
                cells->nodes[other][1] - cells->nodes[*node][1]) < 1e-12)
        *node = other;
}

/* A quarter of the unit disc, as two six-node triangles. */
static const char QUARTER_DISC[] =
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n9\n1 0 0 0\n2 1 0 0\n3 0.70710678 0.70710678 0\n4 0 1 0\n"
    "5 0.5 0 0\n6 0.92387953 0.38268343 0\n7 0.35355339 0.35355339 0\n8 0.38268343 0.92387953 0\n9 0 0.5 0\n"
    "$EndNodes\n$Elements\n2\n1 9 2 0 0 1 2 3 5 6 7\n2 9 2 0 0 1 3 4 7 8 9\n$EndElements\n";

TEST(both_layouts_give_the_reference_its_bits_in_any_parts) {
  static const char *const meshes[][2] = {
      {"cells = 5x4\nshape = triangles\nrefine = 2", "hierarchical"},
      {"cells = 3x3\nshape = triangles\nrefine = 7\nshuffle = yes", "hierarchical"},
      {"cells = 1x2\nshape = triangles\nrefine = 32", "hierarchical"},
      {"cells = 3x2\nupper = 40 1\nshape = triangles\nrefine = 5", "hierarchical"},
      {"cells = 5x4x19\nshape = prisms\nshuffle = yes", "2.5d"},
      {"cells = 3x3x1\nshape = prisms", "2.5d"},
      {"cells = 1x2x2\nshape = prisms", "2.5d"},
      {"cells = 4x3x8\nshape = prisms", "2.5d"}};
  for (int i = 0; i < COUNT_OF(meshes); i++) {
    write_case("noise.ini", meshes[i][0], NOISE);
    for (int parts = 1; parts <= 3; parts += 2)
      assert_verdicts(expect(0,
                             "$E verify $T/noise.ini --backend serial --layout %s,blocks --limiter %s "
                             "--integrator %s --precision %s --parts %d --json -",
                             meshes[i][1], LIMITER_NAMES[(i + 1) % 4],
                             i % 4 == 3 ? "euler"
                             : i % 2    ? "rk3"
                                        : "rk2",
                             i % 3 == 2 ? "fp32" : "fp64", parts),
                      2, "bitwise");
  }
}

/* The jump brings MUSCL in, and the noise is of the size at which the two are blended. */
static const char MIXED[] =
    "[time]\nsteps = 2\n[boundary]\nxlow = periodic\nxhigh = periodic\nylow = wall\nyhigh = farfield a\n"
    "[state a]\ndensity = 1\npressure = 1\n[state b]\nsphere = %s 0.2\ndensity = 2\npressure = 9\n"
    "[noise]\namplitude = 0.001\n[scheme]\nreconstruction = nxo4\n";

static void write_mixed(const char *name, const char *grid_keys) {
  char rest[512];
  TEXT_FORMAT(rest, MIXED, strstr(grid_keys, "prisms") ? "0.3 0.4 0.1" : "0.3 0.4");
  write_case(name, grid_keys, rest);
}

TEST(both_layouts_give_the_reference_its_bits_at_high_order) {
  static const char *const runs[][2] = {
      {"cells = 5x3\nshape = triangles\nrefine = 9", "--layout hierarchical"},
      {"cells = 4x4\nshape = triangles\nrefine = 5", "--reconstruction nxo3 --precision fp32"},
      {"cells = 1x2\nshape = triangles\nrefine = 2", "--limiter mc"},
      {"cells = 7x6x9\nshape = prisms\nshuffle = yes", "--limiter vanleer"},
      {"cells = 3x5x67\nshape = prisms", "--reconstruction nxo3 --limiter first-order --precision fp32"},
      {"cells = 6x5x1\nshape = prisms", "--check cones"},
      {"cells = 1x5x2\nshape = prisms", "--integrator rk2"}};
  for (int i = 0; i < COUNT_OF(runs); i++) {
    write_mixed("mixed.ini", runs[i][0]);
    for (int parts = 1; parts <= 3; parts += 2) {
      const outcome *ran =
          expect(0, "$E verify $T/mixed.ini --backend serial %s --parts %d --json -", runs[i][1], parts);
      assert_verdicts(ran, 1, "bitwise");
      assert_string_equal(text_at(result_at(ran, 0), "layout"), i < 3 ? "hierarchical" : "2.5d");
    }
  }
}

TEST(stencils_inside_a_coarse_cell_are_kept_once) {
  write_mixed("mixed.ini", "cells = 4x4\nshape = triangles\nrefine = 20");
  const outcome *ran =
      expect(0, "$E verify $T/mixed.ini --backend serial --layout hierarchical,blocks --steps 1 --json -");
  assert_verdicts(ran, 2, "bitwise");
  assert_true(number_at(result_at(ran, 0), "mesh.allocated_bytes") <
              0.7 * number_at(result_at(ran, 1), "mesh.allocated_bytes"));
}

TEST(a_weak_wave_across_the_span_converges_at_fourth_order) {
  double errors[2];
  for (int i = 0; i < 2; i++)
    errors[i] = number_at(
        result_at(
            expect(0, "$E run sound-wave-prism --cells %d --end 0.05 --backend serial --json -", 12 << i), 0),
        "errors.density.l1");
  assert_true(log2(errors[0] / errors[1]) > 3.7);
}

/* Compares the last column, the pressure, of `flat`'s row r with that of `layers` rows of `deep`. */
static void assert_same_pressures(const char *flat, const char *deep, int layers) {
  expect(
      0,
      "$E run %s --backend serial --output $T/flat.csv && $E run %s --backend serial --output $T/deep.csv && "
      "awk -F, 'FNR == 1 { next } NR == FNR { p[count++] = $NF; moved += ($NF - 1) ^ 2; next } "
      "($NF - p[int((rows++) / %d)]) ^ 2 > 1e-24 { wrong++ } END { exit wrong || moved < 0.01 || rows != "
      "count "
      "* %d }' $T/flat.csv $T/deep.csv",
      flat, deep, layers, layers);
}

TEST(a_refined_mesh_gives_the_result_of_its_fine_cells_in_a_file) {
  failure why = {0};
  mesh base = generated_mesh(CELL_TRIANGLE, 4, 3, 1, false), cells;
  save_mesh("coarse.msh", &base);
  assert_true(mesh_refine(&base, 6, &cells, &why));
  share_nodes(&cells);
  save_mesh("fine.msh", &cells);
  mesh_release(&cells);
  write_case("coarse.ini", "mesh = coarse.msh\nrefine = 6", STREAM);
  write_case("fine.ini", "mesh = fine.msh", STREAM);
  assert_same_pressures("$T/fine.ini", "$T/coarse.ini --layout hierarchical", 1);
  assert_same_pressures("$T/fine.ini --reconstruction nxo3", "$T/coarse.ini --reconstruction nxo3", 1);
}

/* The span is so long that it takes nothing from the time step. */
TEST(a_flow_uniform_along_the_span_gives_the_2d_result) {
  for (int is_quad = 0; is_quad < 2; is_quad++) {
    mesh base = generated_mesh(is_quad ? CELL_QUADRILATERAL : CELL_TRIANGLE, 9, 7, 1, false);
    save_mesh("base.msh", &base);
    mesh_release(&base);
    write_case("flat.ini", "mesh = base.msh", STREAM);
    write_case("deep.ini", "mesh = base.msh\nlayers = 9\nspan = 1e14", STREAM);
    assert_same_pressures("$T/flat.ini", "$T/deep.ini --layout 2.5d --parts 2", 9);
    if (!is_quad)
      assert_same_pressures("$T/flat.ini --reconstruction nxo4", "$T/deep.ini --reconstruction nxo4", 9);
  }
}

/* Straight edges would leave an area of 0.707. */
TEST(refinement_follows_the_curves_of_second_order_triangles) {
  write_scratch("disc.msh", QUARTER_DISC);
  write_case("disc.ini", "mesh = disc.msh\nrefine = 12", STREAM);
  const outcome *ran = expect(0, "$E verify $T/disc.ini --backend serial --json -");
  assert_verdicts(ran, 1, "bitwise");
  assert_string_equal(text_at(result_at(ran, 0), "layout"), "hierarchical");
  assert_near(number_at(result_at(ran, 0), "totals.mass"), atan(1), 0.002);
  assert_verdicts(expect(0, "$E verify $T/disc.ini --backend serial --reconstruction nxo4 --json -"), 1,
                  "bitwise");
  if (has_backend("opencl"))
    assert_verdicts(expect(0, "$E verify $T/disc.ini --backend opencl --json -"), 1, "bitwise");
}

TEST(the_gpu_kernels_agree_and_have_no_race) {
  write_case("refined.ini", "cells = 3x2\nshape = triangles\nrefine = 5", NOISE);
  write_case("extruded.ini", "cells = 3x2x9\nshape = prisms", NOISE);
  assert_clean_under_oclgrind("$T/refined.ini --steps 1 --group 32x2 --backend opencl");
  assert_clean_under_oclgrind("$T/extruded.ini --steps 1 --backend opencl");
}

TEST(the_kernels_run_on_the_cuda_stand_in) {
  assert_runs_on_stand_in("cuda", "bench-refined --cells 2x2 --steps 1");
  assert_runs_on_stand_in("cuda", "bench-prism --cells 2x2x16 --steps 1");
  write_mixed("mixed.ini", "cells = 5x2\nshape = triangles\nrefine = 8");
  assert_bitwise_on_stand_in("cuda", "$T/mixed.ini --steps 1");
  write_mixed("mixed.ini", "cells = 3x5x4\nshape = prisms");
  assert_runs_on_stand_in("cuda", "$T/mixed.ini --steps 1");
}

TEST(ranks_split_the_base_mesh) {
  assert_bitwise_on_ranks(2, "bench-refined --cells 3x3 --steps 2 --backend serial");
  assert_bitwise_on_ranks(2, "bench-prism --cells 4x4x16 --steps 2 --backend serial");
}

TEST(a_layout_that_does_not_suit_is_refused) {
  assert_contains(expect(2, "$E run bench-tri --cells 4 --layout hierarchical")->err, "needs 'refine'");
  assert_contains(expect(2, "$E run bench-tet --cells 4 --layout 2.5d")->err, "needs prisms or 'layers'");
  assert_contains(expect(2, "$E run sound-wave-prism --layout blocks")->err, "needs --layout 2.5d");
  assert_contains(expect(2, "$E verify sound-wave-prism --check relay")->err, "cannot be checked by relay");
  write_case("quads.ini", "cells = 3x3\nshape = quadrilaterals\nrefine = 2", STREAM);
  assert_contains(expect(2, "$E run $T/quads.ini")->err, "triangles");
  write_case("large.ini", "cells = 3x3\nshape = triangles\nrefine = 33", STREAM);
  assert_contains(expect(2, "$E run $T/large.ini")->err, "large.ini:4: refine may be at most 32");
}

RUN_TESTS(T(both_layouts_give_the_reference_its_bits_in_any_parts),
          T(both_layouts_give_the_reference_its_bits_at_high_order),
          T(stencils_inside_a_coarse_cell_are_kept_once),
          T(a_weak_wave_across_the_span_converges_at_fourth_order),
          T(a_refined_mesh_gives_the_result_of_its_fine_cells_in_a_file),
          T(a_flow_uniform_along_the_span_gives_the_2d_result),
          T(refinement_follows_the_curves_of_second_order_triangles),
          T(the_gpu_kernels_agree_and_have_no_race), T(the_kernels_run_on_the_cuda_stand_in),
          T(ranks_split_the_base_mesh), T(a_layout_that_does_not_suit_is_refused))
