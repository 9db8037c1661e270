/* The Euler solver on meshes: one digest everywhere, real flows, and what it refuses. */
#include "tests/support/testing.h"

#include "tests/support/device_checks.h"

#include "tests/support/mesh_checks.h"
#include "tests/support/mesh_writer.h"

static const char EVERY_BOUNDARY[] = "[grid]\ncells = %s\nshape = %s\nshuffle = %s\n[time]\nsteps = "
                                     "3\n[boundary]\nxlow = periodic\nxhigh = periodic\nylow = wall\n"
                                     "yhigh = farfield a\n%s[state a]\ndensity = 1\nvelocity = 1 0.3 "
                                     "%s\npressure = 1\n[noise]\namplitude = 0.3\n";

static const char STREAM[] =
    "[time]\nsteps = 5\n[scheme]\nlimiter = vanleer\n[boundary]\ndefault = farfield a\n"
    "[state a]\ndensity = 1\nvelocity = 0.6 0.3\npressure = 1\n";

static void write_case(const char *cells, const char *shape_name, bool shuffled) {
  char text[1024];
  bool is_3d = strstr(shape_name, "hedra");
  TEXT_FORMAT(text, EVERY_BOUNDARY, cells, shape_name, shuffled ? "yes" : "no",
              is_3d ? "zlow = inflow a\n" : "", is_3d ? "-0.2" : "");
  write_scratch("all.ini", text);
}

TEST(layouts_variants_and_parts_give_one_digest) {
  static const char *const meshes[][2] = {
      {"41x29", "triangles"}, {"37x35", "quadrilaterals"}, {"9x7x5", "tetrahedra"}, {"13x11x9", "hexahedra"},
      {"1x2", "triangles"},   {"1x1x1", "tetrahedra"},     {"1x3x1", "hexahedra"}};
  for (int i = 0; i < COUNT_OF(meshes); i++) {
    short_text digest = {""};
    write_case(meshes[i][0], meshes[i][1], i % 2 == 0);
    for (int parts = 1; parts <= 3; parts += 2)
      assert_one_digest(expect(0,
                               "$E verify $T/all.ini --backend reference,serial --layout blocks,curve,file "
                               "--variant fused,staged "
                               "--limiter %s --integrator %s --precision %s --parts %d --json -",
                               LIMITER_NAMES[i % 4],
                               i % 4 == 3 ? "euler"
                               : i % 2    ? "rk3"
                                          : "rk2",
                               i % 3 == 2 ? "fp32" : "fp64", parts),
                        7, &digest);
  }
}

TEST(opencl_agrees_in_every_form_of_its_kernels) {
  skip_unless(has_backend("opencl"), "there is no OpenCL device");
  short_text digest = {""};
  write_case("9x7x5", "tetrahedra", true);
  assert_one_digest(
      expect(0, "$E verify $T/all.ini --backend opencl --layout blocks,curve --limiter vanleer --json -"), 2,
      &digest);
  assert_one_digest(
      expect(0, "$E verify $T/all.ini --backend opencl --variant staged --limiter vanleer --json -"), 1,
      &digest);
  assert_one_digest(expect(0, "$E verify $T/all.ini --place serial,opencl --limiter vanleer --json -"), 1,
                    &digest);
  assert_verdicts(expect(0, "$E verify $T/all.ini --backend opencl --limiter first-order --integrator euler "
                            "--end 0.01 --json -"),
                  1, "bitwise");
}

static const char VISCOUS[] = "[grid]\ncells = 5x6x4\nshape = tetrahedra\nshuffle = yes\n[gas]\nviscosity = "
                              "0.02\n[time]\nend = 0.004\n[boundary]\n"
                              "xlow = periodic\nxhigh = periodic\nylow = noslip\nyhigh = noslip temperature "
                              "1.3 velocity 0.4 0 0.1\nzlow = wall\n"
                              "[state a]\ndensity = 1\npressure = 1\n[noise]\namplitude = 0.3\n";

TEST(viscosity_gives_one_digest_too) {
  write_scratch("viscous.ini", VISCOUS);
  short_text digest = {""}, first_order = {""};
  for (int parts = 1; parts <= 3; parts += 2) {
    assert_one_digest(
        expect(0, "$E verify $T/viscous.ini --backend serial --layout blocks,file --parts %d --json -",
               parts),
        2, &digest);
    assert_one_digest(expect(0,
                             "$E verify $T/viscous.ini --backend serial --limiter first-order --integrator "
                             "euler --parts %d --json -",
                             parts),
                      1, &first_order);
  }
  assert_verdicts(
      expect(0, "$E verify $T/viscous.ini --backend serial --cells 40x3x3 --steps 2 --check cones --json -"),
      1, "bitwise");
  if (has_backend("opencl"))
    assert_one_digest(expect(0, "$E verify $T/viscous.ini --backend opencl --json -"), 1, &digest);
}

/* The stress is the viscosity times the walls' speed over their distance, and the same on both. */
TEST(couette_flow_drags_its_walls_and_keeps_its_mass) {
  write_scratch(
      "couette.ini",
      "[grid]\ncells = 2x6\nupper = 0.5 1\nshape = triangles\n[gas]\nviscosity = "
      "0.2\n[steady]\n[boundary]\ndefault = periodic\n"
      "ylow = noslip temperature 1\nyhigh = noslip velocity 0.5 0\n[state a]\ndensity = 1\npressure = 1\n");
  const json_t *entry = result_at(expect(0, "$E run $T/couette.ini --backend serial --json -"), 0);
  assert_near(number_at(entry, "forces.ylow.x"), 0.05, 0.001);
  assert_near(number_at(entry, "forces.yhigh.x"), -0.05, 0.001);
  assert_near(number_at(entry, "totals.mass"), 0.5, 1e-13);
}

TEST(oclgrind_finds_no_race_in_a_block) {
  write_case("3x3x2", "tetrahedra", false);
  assert_clean_under_oclgrind("$T/all.ini --steps 1 --backend opencl --group 32");
}

TEST(ranks_give_the_digest_and_the_forces_of_one_part) {
  NEEDS_MPI();
  const outcome *ran = expect(0, "$E verify wedge-tri --cells 17x11 --backend serial --json -");
  short_text digest = {""};
  assert_one_digest(ran, 1, &digest);
  double steps = number_at(result_at(ran, 0), "steps"),
         lift = number_at(result_at(ran, 0), "forces.ylow.lift");
  ran = expect(0, MPIRUN "-n 2 $E verify wedge-tri --cells 17x11 --backend serial --parts 2 --json -");
  assert_one_digest(ran, 1, &digest);
  assert_near(number_at(result_at(ran, 0), "steps"), steps, 0);
  assert_near(number_at(result_at(ran, 0), "forces.ylow.lift"), lift, 0);
}

TEST(cones_cover_part_of_a_mesh_in_any_parts) {
  write_case("150x120", "triangles", true);
  for (int parts = 1; parts <= 2; parts++) {
    const outcome *ran =
        expect(0, "$E verify $T/all.ini --backend serial --check cones --parts %d --json -", parts);
    assert_verdicts(ran, 1, "bitwise");
    assert_near(number_at(result_at(ran, 0), "check.coverage"), 0.06, 0.05);
  }
}

TEST(a_block_keeps_under_400_bytes_a_cell) {
  const json_t *entry =
      result_at(expect(0, "$E run bench-tet --cells 16 --steps 1 --backend serial --json -"), 0);
  assert_near(number_at(entry, "mesh.allocated_bytes") / number_at(entry, "cells"), 350, 50);
}

TEST(a_steady_oblique_shock_has_the_exact_pressure) {
  const json_t *entry = result_at(expect(0, "$E run wedge-tri --cells 24x16 --backend serial --json -"), 0);
  const json_t *residuals = member_at(entry, "residuals");
  assert_near(1 - number_at(entry, "forces.ylow.y") / 1.5, 1.706579, 0.005);
  assert_true(json_is_true(member_at(entry, "converged")));
  assert_near(json_number_value(json_array_get(json_array_get(residuals, json_array_size(residuals) - 1), 0)),
              number_at(entry, "steps"), 0);
  assert_contains(expect(0, "$E run wedge-tri --cells 24x16 --backend serial --steps 150")->out,
                  "NOT steady after 150 steps");
}

TEST(a_case_finds_its_mesh_beside_it_or_takes_another) {
  char path[512], text[1024];
  mesh cells = generated_mesh(CELL_TRIANGLE, 6, 5, 1, true);
  TEXT_FORMAT(path, "%s/my square.su2", getenv("T"));
  FILE *file = fopen(path, "wb");
  assert_non_null(file);
  write_mesh(file, &cells, (mesh_form){0});
  fclose(file);
  mesh_release(&cells);

  short_text digest = {""};
  TEXT_FORMAT(text, "[grid]\nmesh = my square.su2\n%s", STREAM);
  write_scratch("beside.ini", text);
  write_scratch("bare.ini", STREAM);
  assert_one_digest(expect(0, "$E verify $T/beside.ini --backend serial --json -"), 1, &digest);
  assert_one_digest(expect(0, "$E verify $T/bare.ini --mesh \"$T/my square.su2\" --backend serial --json -"),
                    1, &digest);
  assert_near(
      number_at(
          result_at(expect(0, "$E run sod --mesh \"$T/my square.su2\" --steps 0 --backend serial --json -"),
                    0),
          "volume"),
      1, 1e-15);

  static const char *const refusals[][2] = {
      {"printf '[boundary]\\nairfoil = wall\\n[state a]\\ndensity=1\\npressure=1\\n' >$T/x.ini; $E run "
       "$T/x.ini --steps 1",
       "x.ini:2: the mesh has no boundary 'airfoil'; it has 'x"},
      {"$E run forward-step", "a mesh takes no [solid]"},
      {"$E run blast3d", "its shape is 3D, and the mesh 2D"},
      {"$E run sod --integrator hancock", "is for grids"},
      {"$E run sod --parts 2 --split 2", "--split cuts grids only"},
      {"$E run sod --parts 61", "cannot be cut into 61 parts"},
      {"$E run sod --cells 9", "--cells or --mesh"},
      {"$E bench sod --sweep", "cannot resize"}};
  for (int i = 0; i < COUNT_OF(refusals); i++)
    assert_contains(expect(2, "%s --backend serial --mesh \"$T/my square.su2\"", refusals[i][0])->err,
                    refusals[i][1]);
}

#define SAMPLES "${EULERMARK_SHARED:-../shared}/meshes"
#define NEEDS_SAMPLES()                                                                                      \
  skip_unless(succeeds("test -d " SAMPLES), "the sample meshes are not beside the repository")

TEST(uniform_flow_stays_on_every_sample_mesh) {
  NEEDS_SAMPLES();
  write_scratch("stream.ini", STREAM);
  expect(0,
         "xz -dc " SAMPLES "/*.xz >$T/channel.su2 && for mesh in " SAMPLES "/*.msh " SAMPLES
         "/*.su2 $T/channel.su2; do "
         "$E verify $T/stream.ini --mesh $mesh --backend serial --parts 2 && $E run $T/stream.ini --mesh "
         "$mesh --backend serial --output $T/u.csv && "
         "awk -F, 'NR > 1 && ($NF - 1) ^ 2 + ($(NF / 2) - 1) ^ 2 > 1e-26 { exit 1 }' $T/u.csv || exit; done");
}

/* The exact values are those of an oblique shock; the airfoil's are SU2 3.2.7's on the same mesh. */
TEST(su2s_wedge_and_airfoil_give_their_published_forces) {
  skip_unless(!IS_SANITIZED, "its thousands of steps are left to the plain build");
  NEEDS_SAMPLES();
  const json_t *entry = result_at(
      expect(0, "$E run examples/wedge.ini --mesh " SAMPLES "/mesh_wedge_inv.su2 --backend serial --json -"),
      0);
  assert_near(number_at(entry, "forces.lower.lift") / -0.252350, 1, 0.002);
  assert_near(number_at(entry, "forces.lower.drag") / 0.044496, 1, 0.002);
  entry = result_at(expect(0, "$E run examples/airfoil.ini --mesh " SAMPLES
                              "/mesh_NACA0012_inv.su2 --steps 4000 --backend serial --json -"),
                    0);
  assert_near(number_at(entry, "forces.airfoil.lift") / 0.335, 1, 0.06);
  assert_near(number_at(entry, "forces.airfoil.drag") / 0.0222, 1, 0.15);
}

RUN_TESTS(T(layouts_variants_and_parts_give_one_digest), T(opencl_agrees_in_every_form_of_its_kernels),
          T(viscosity_gives_one_digest_too), T(couette_flow_drags_its_walls_and_keeps_its_mass),
          T(oclgrind_finds_no_race_in_a_block), T(ranks_give_the_digest_and_the_forces_of_one_part),
          T(cones_cover_part_of_a_mesh_in_any_parts), T(a_block_keeps_under_400_bytes_a_cell),
          T(a_steady_oblique_shock_has_the_exact_pressure),
          T(a_case_finds_its_mesh_beside_it_or_takes_another), T(uniform_flow_stays_on_every_sample_mesh),
          T(su2s_wedge_and_airfoil_give_their_published_forces))
