/* nxo3 and nxo4: one digest everywhere, bounded jumps, the record's key, and what they refuse. */
#include "tests/support/testing.h"

/* The jump brings MUSCL in, and the noise is of the size at which the two are blended. */
static const char MIXED[] =
    "[grid]\ncells = %s\nshape = %s\nshuffle = yes\n[time]\nsteps = 2\n[boundary]\n"
    "default = periodic\n%s[state a]\ndensity = 1\nvelocity = 1 0.3 %s\npressure = 1\n"
    "[state b]\nsphere = 0.1 0.2 %s 0.2\ndensity = 2\npressure = 9\n"
    "[noise]\namplitude = 0.001\n";

static void write_case(const char *cells, bool is_3d, bool is_open) {
  char text[1024];
  TEXT_FORMAT(text, MIXED, cells, is_3d ? "tetrahedra" : "triangles",
              is_open ? "ylow = wall\nyhigh = farfield a\n" : "", is_3d ? "-0.2" : "", is_3d ? "0.3" : "");
  write_scratch("mixed.ini", text);
}

TEST(layouts_variants_and_parts_give_one_digest) {
  static const struct {
    const char *cells, *options;
    bool is_3d, is_open;
  } runs[] = {{"23x17", "nxo4 --limiter vanleer", false, true},
              {"19x13", "nxo3 --limiter first-order --integrator rk4 --precision fp32", false, true},
              {"5x4x3", "nxo4 --precision fp32 --limiter mc", true, true},
              {"3x5x4", "nxo3 --integrator rk2", true, true},
              {"1x2", "nxo4", false, false},
              {"1x1x1", "nxo4", true, false}};
  for (int i = 0; i < COUNT_OF(runs); i++) {
    short_text digest = {""};
    write_case(runs[i].cells, runs[i].is_3d, runs[i].is_open);
    for (int parts = 1; parts <= 3; parts += 2)
      assert_one_digest(
          expect(0,
                 "$E verify $T/mixed.ini --backend serial --layout blocks,file --variant fused,staged "
                 "--reconstruction %s --parts %d --json -",
                 runs[i].options, parts),
          4, &digest);
  }
}

TEST(opencl_agrees_beside_a_cpu) {
  skip_unless(has_backend("opencl"), "there is no OpenCL device");
  write_case("5x4x3", true, true);
  assert_verdicts(
      expect(0,
             "$E verify $T/mixed.ini --place serial,opencl --variant staged --reconstruction nxo3 --json -"),
      1, "bitwise");
}

TEST(ranks_trade_deeper_halos) {
  NEEDS_MPI();
  write_case("23x17", false, true);
  assert_verdicts(
      expect(0, MPIRUN "-n 2 $E verify $T/mixed.ini --backend serial --reconstruction nxo4 --json -"), 1,
      "bitwise");
}

TEST(every_check_follows_the_reconstruction) {
  static const char *const checks[] = {"reference", "relay", "lockstep"};
  write_case("13x11", false, true);
  for (int i = 0; i < COUNT_OF(checks); i++) {
    const outcome *ran = expect(0,
                                "$E verify $T/mixed.ini --backend serial --integrator rk3 --reconstruction "
                                "muscl,nxo3,nxo4 --check %s --json -",
                                checks[i]);
    assert_verdicts(ran, 3, "bitwise");
    assert_string_not_equal(text_at(result_at(ran, 0), "digest"), text_at(result_at(ran, 1), "digest"));
    assert_string_not_equal(text_at(result_at(ran, 1), "digest"), text_at(result_at(ran, 2), "digest"));
  }
  write_case("300x4", false, true);
  const outcome *ran = expect(
      0, "$E verify $T/mixed.ini --backend serial --reconstruction nxo4 --steps 1 --check cones --json -");
  assert_verdicts(ran, 1, "bitwise");
  assert_true(number_at(result_at(ran, 0), "check.coverage") < 0.9);
}

TEST(compare_pairs_only_runs_of_one_reconstruction) {
  expect(0, "for order in 3 4; do $E bench vortex-tri --cells 6 --steps 2 --repeats 1 --backend serial "
            "--integrator rk3 --reconstruction nxo$order --json $T/$order.json || exit; done");
  assert_false(succeeds("$E compare $T/3.json $T/4.json"));
  assert_true(succeeds("$E compare $T/3.json $T/3.json"));
}

TEST(a_jump_overshoots_by_little) {
  write_scratch("tube.ini", "[grid]\ncells = 60x2\nupper = 1 0.033\nshape = triangles\n[time]\nend = 0.2\n"
                            "[boundary]\nylow = periodic\nyhigh = periodic\n[state right]\ndensity = 0.125\n"
                            "pressure = 0.1\n[state left]\nbox = -1 0.5 -1 1\ndensity = 1\npressure = 1\n");
  double second_order =
      number_at(result_at(expect(0, "$E run $T/tube.ini --backend serial --json -"), 0), "errors.density.l1");
  for (int order = 3; order <= 4; order++) {
    const outcome *ran = expect(
        0, "$E run $T/tube.ini --backend serial --reconstruction nxo%d --output $T/tube.csv --json -", order);
    assert_true(number_at(result_at(ran, 0), "errors.density.l1") < second_order);
    expect(0, "awk -F, 'NR > 1 && ($NF < 0.0999 || $NF > 1.001) { exit 1 }' $T/tube.csv");
  }
}

TEST(a_steady_oblique_shock_has_the_exact_pressure) {
  const json_t *entry = result_at(
      expect(0, "$E run wedge-tri --cells 18x12 --steps 900 --reconstruction nxo4 --backend serial --json -"),
      0);
  assert_near(1 - number_at(entry, "forces.ylow.y") / 1.5, 1.706579, 0.005);
  assert_string_equal(text_at(entry, "integrator"), "rk3");
}

TEST(it_refuses_what_it_cannot_solve) {
  write_scratch("squares.ini", "[grid]\ncells = 4x4\nshape = quadrilaterals\n[time]\nsteps = 1\n[scheme]\n"
                               "reconstruction = NXO3\n[state a]\ndensity = 1\npressure = 1\n");
  write_scratch("square.su2", "NDIME= 2\nNELEM= 1\n9 0 1 2 3\nNPOIN= 4\n0 0\n1 0\n1 1\n0 1\nNMARK= 0\n");
  static const char *const refusals[][2] = {
      {"$E run $T/squares.ini", "need a mesh of triangles, tetrahedra or prisms"},
      {"$E run sod --reconstruction nxo4 --mesh $T/square.su2", "nxo4 needs a mesh of triangles alone"},
      {"sed 's/quadrilaterals/triangles\\n[gas]\\nviscosity = 1/' $T/squares.ini >$T/x.ini; $E run $T/x.ini",
       "take no viscosity"},
      {"$E run sod --reconstruction nxo4", "need a mesh"},
      {"$E run sod --integrator rk4", "rk4 goes with --reconstruction"},
      {"$E run vortex-nxo --limiter minmod --integrator euler", "need --integrator rk2, rk3 or rk4"},
      {"$E run cloverleaf --reconstruction nxo4", "no choice of --reconstruction"}};
  for (int i = 0; i < COUNT_OF(refusals); i++)
    assert_contains(expect(2, "%s --backend serial", refusals[i][0])->err, refusals[i][1]);
}

RUN_TESTS(T(layouts_variants_and_parts_give_one_digest), T(opencl_agrees_beside_a_cpu),
          T(ranks_trade_deeper_halos), T(every_check_follows_the_reconstruction),
          T(compare_pairs_only_runs_of_one_reconstruction), T(a_jump_overshoots_by_little),
          T(a_steady_oblique_shock_has_the_exact_pressure), T(it_refuses_what_it_cannot_solve))
