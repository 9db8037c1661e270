/* Exact solutions, elementary functions, sums, statistics and fits. */
#include "tests/support/testing.h"

#include "harness/measure/meter.h"
#include "harness/measure/scaling_model.h"
#include "reference/physics/elementary.h"

#include <float.h>

/* Toro's problems; the star states are roots of the exact pressure function, found with 50 digits. */
TEST(star_states_are_toros) {
  static const double problems[][10] = {
      {1, 0, 1, 0.125, 0, 0.1, 0.30313017805064685, 0.9274526200489499, 0.4263194281784952,
       0.2655737117053071},
      {1, -2, 0.4, 1, 2, 0.4, 0.001893873420054763, 0, 0.02185211820681283, 0.02185211820681283},
      {1, 0, 1000, 1, 0, 0.01, 460.89378749138353, 19.59745138872305, 0.5750622984765554, 5.999240704796234},
      {1, 0, 0.01, 1, 0, 100, 46.095044248867964, -6.196328249787036, 5.992416863515225, 0.5751127897824123},
      {5.99924, 19.5975, 460.894, 5.99242, -6.19633, 46.095, 1691.646955399126, 8.689774411632381,
       14.282349951978402, 31.042601641619875},
      {1, 0.75, 1, 0.125, 0, 0.1, 0.4662935668398556, 1.3609055190925576, 0.5798666874803241,
       0.3397002349019074},
      {1, -19.59745, 1000, 1, -19.59745, 0.01, 460.89378749138353, 1.3887230524412268e-06, 0.5750622984765554,
       5.999240704796234},
      {1.4, 0.1, 1, 1, 0.1, 1, 1, 0.1, 1.4, 1}};
  for (int i = 0; i < COUNT_OF(problems); i++) {
    const double *p = problems[i];
    riemann_solution solved =
        riemann_solve((gas_state){p[0], {p[1]}, p[2]}, (gas_state){p[3], {p[4]}, p[5]}, 0, 1.4);
    assert_near(solved.left.star.pressure, p[6], 1e-13 * p[6]);
    assert_near(solved.left.star.velocity[0], p[7], 1e-12);
    assert_near(solved.left.star.density, p[8], 1e-13 * p[8]);
    assert_near(solved.right.star.density, p[9], 1e-13 * p[9]);
  }
}

/* Whatever the waves, the mass, momentum and energy in a box change only by what crosses its ends. */
TEST(riemann_solutions_conserve_with_and_without_vacuum) {
  enum { SAMPLES = 40000 };
  int vacuums = 0;
  for (int round = 0; round < 30; round++) {
    gas_state sides[2];
    for (int i = 0; i < 2; i++)
      sides[i] = (gas_state){random_between(0.5, 2), {random_between(-9, 9)}, random_between(0.1, 1)};
    if (round % 10 == 0) sides[round / 10 % 2] = (gas_state){0};
    riemann_solution solved = riemann_solve(sides[0], sides[1], 0, 1.4);
    vacuums += solved.left.star.density == 0 && solved.right.star.density == 0;
    double sum[3] = {0}, u[3], ends[2][3], reach = 20;
    for (int i = 0; i < SAMPLES; i++) {
      gas_to_conserved(riemann_sample(&solved, reach * ((2 * i + 1.0) / SAMPLES - 1)), 1, 1.4, u);
      for (int n = 0; n < 3; n++) sum[n] += u[n] * 2 * reach / SAMPLES;
    }
    for (int i = 0; i < 2; i++) gas_to_conserved(sides[i], 1, 1.4, ends[i]);
    for (int n = 0; n < 3; n++) {
      double expected = 0, scale = 1;
      for (int i = 0; i < 2; i++) {
        double speed = sides[i].velocity[0], flux = ends[i][n] * speed + (n == 0   ? 0
                                                                          : n == 1 ? 1
                                                                                   : speed) *
                                                                             sides[i].pressure;
        expected += reach * ends[i][n] + (i ? -flux : flux);
        scale += reach * fabs(ends[i][n]);
      }
      assert_near(sum[n], expected, 3e-4 * scale);
    }
  }
  assert_true(vacuums > 3 && vacuums < 25);
}

TEST(elementary_functions_agree_with_libm) {
  for (int round = 0; round < 10000; round++) {
    double x = random_between(-300, 300), turns = random_between(-1, 1), base = random_between(0.01, 50);
    assert_near(portable_exp(x), exp(x), 4 * DBL_EPSILON * exp(x));
    assert_near(portable_log(exp(x)), log(exp(x)), 4 * DBL_EPSILON * fabs(x));
    assert_near(portable_sin_turns(turns), sin(2 * PI * turns), 8 * DBL_EPSILON);
    assert_near(portable_pow(base, 2.5), pow(base, 2.5), 32 * DBL_EPSILON * pow(base, 2.5));
  }
}

TEST(an_exact_sum_loses_nothing) {
  exact_sum terms = {0}, opposites = {0};
  for (int i = 0; i < 10000; i++) {
    double value = ldexp(random_between(-1, 1), random_below(2000) - 1000);
    exact_sum_add(&terms, value);
    exact_sum_add(&opposites, -value);
  }
  exact_sum_add(&terms, -3 * DBL_TRUE_MIN);
  exact_sum_merge(&terms, &opposites);
  assert_near(exact_sum_value(&terms), -3 * DBL_TRUE_MIN, 0);
  exact_sum_add(&terms, DBL_MAX);
  assert_near(exact_sum_value(&terms), DBL_MAX, 0);
}

TEST(ulps_count_across_zero) {
  assert_near(ulps_between(1, 1 + 3 * DBL_EPSILON, 8), 3, 0);
  assert_near(ulps_between(FLT_TRUE_MIN, -FLT_TRUE_MIN, 4), 2, 0);
  assert_true(isinf(ulps_between(1, NAN, 8)));
}

TEST(the_interval_holds_the_true_median_as_often_as_it_says) {
  int held = 0;
  estimate middle = {0};
  for (int round = 0; round < 4000; round++) {
    sample_set samples = {0};
    while (samples.count < 20) samples.values[samples.count++] = exp(random_between(-1, 1));
    middle = estimate_of(&samples);
    held += middle.low <= 1 && 1 <= middle.high;
  }
  assert_near(middle.confidence, 0.9586, 1e-4);
  assert_near(held / 4000.0, middle.confidence, 0.012);
}

TEST(repeats_stop_when_tight_or_out_of_time) {
  const sample_set tight = {6, {1, 1.001, 1, 1.002, 1, 1}}, loose = {6, {1, 1.3, 1, 1.2, 1, 1.1}};
  assert_true(samples_suffice(&tight, 0, 2));
  assert_false(samples_suffice(&loose, 1, 2));
  assert_true(samples_suffice(&loose, 2, 2));
  assert_true(estimate_is_noisy(estimate_of(&loose)) && !estimate_is_noisy(estimate_of(&tight)));
}

TEST(the_scaling_fit_finds_planted_costs_and_ignores_shared_devices) {
  const scaling_model truth = {true, 2e-9, 5e-6, 1e-9};
  scaling_point points[7];
  for (int i = 0; i < COUNT_OF(points); i++) {
    partition cut;
    failure why;
    assert_true(
        partition_create(&(grid){2, {512, 512, 1}}, 1 << i, (const int[3]){0}, NULL, 0, 2, &cut, &why));
    points[i] = scaling_point_of(&cut, &(step_traffic){{2, false, {true, true, false}}, 1, 32, 2});
    points[i].shares = i == 3;
    points[i].seconds = points[i].shares ? 1 : scaling_predict(&truth, &points[i]);
    points[i].exchange_seconds = points[i].seconds - truth.cell_seconds * points[i].part_cells;
  }
  scaling_model fitted = scaling_fit(points, COUNT_OF(points));
  assert_near(fitted.cell_seconds, truth.cell_seconds, 1e-18);
  assert_near(fitted.latency, truth.latency, 1e-12);
  assert_near(fitted.byte_seconds, truth.byte_seconds, 1e-15);
}

TEST(the_roofline_names_the_limit_that_binds) {
  const ceilings limits = {90, 100, 95, 1000, 2000, 10, 10, 0.01};
  profile_row row = {.kind = ROW_KERNEL, .calls = 1, .seconds = 2, .flops = 100, .bytes = 100};
  assert_string_equal(roofline_of(&row, &limits, 8).limit, "memory");
  assert_near(roofline_of(&row, &limits, 8).share, 0.5, 0);
  row.flops = 1500;
  assert_string_equal(roofline_of(&row, &limits, 8).limit, "arithmetic");
  assert_string_equal(roofline_of(&row, &limits, 4).limit, "memory");
  row.calls = 190;
  assert_string_equal(roofline_of(&row, &limits, 8).limit, "launch");
}

TEST(rapl_adds_packages_across_a_wrap) {
  expect(0, "cd $T && for z in 0 1 2; do mkdir intel-rapl:$z; echo package-$z > intel-rapl:$z/name; echo "
            "9000000 > intel-rapl:$z/energy_uj;"
            "echo 10000000 > intel-rapl:$z/max_energy_range_uj; done; echo psys > intel-rapl:2/name");
  meter gauge;
  failure why;
  assert_true(meter_open(&gauge, &(device_info){0}, getenv("T"), &why));
  expect(0, "cd $T && echo 9500000 > intel-rapl:0/energy_uj && echo 2000000 | tee intel-rapl:1/energy_uj "
            "intel-rapl:2/energy_uj");
  meter_read(&gauge);
  assert_near(gauge.joules, 3.5, 1e-9);
  assert_false(meter_open(&gauge, &(device_info){0}, "/nonexistent", &why));
}

RUN_TESTS(T(star_states_are_toros), T(riemann_solutions_conserve_with_and_without_vacuum),
          T(elementary_functions_agree_with_libm), T(an_exact_sum_loses_nothing), T(ulps_count_across_zero),
          T(the_interval_holds_the_true_median_as_often_as_it_says),
          T(repeats_stop_when_tight_or_out_of_time),
          T(the_scaling_fit_finds_planted_costs_and_ignores_shared_devices),
          T(the_roofline_names_the_limit_that_binds), T(rapl_adds_packages_across_a_wrap))
