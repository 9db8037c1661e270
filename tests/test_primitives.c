/* The primitives on lists chosen to break them, against answers known beforehand; and their workload. */
#include "tests/support/device_checks.h"
#include "tests/support/testing.h"

#include "harness/workloads/workload.h"
#include "reference/primitives/exercise.h"

#include <float.h>

/* One step of the workload on given values, by the reference or on a backend. */
typedef struct {
  setup job;
  instance solver;
  cell_block before, after;
} list_run;

static list_run *open_list(const char *backend, int64_t count, int real_bytes) {
  static device_catalog catalog = {.options.isa = ISA_V3};
  static flow_case flow;
  list_run *run = calloc(1, sizeof *run);
  overrides changes = NO_OVERRIDES;
  failure why = {0};
  target place;
  changes.cells[changes.cell_counts++] = count;
  changes.real_bytes = real_bytes;
  if (!(run && case_load("primitives", &flow, &why) && setup_create(&flow, &changes, &run->job, &why) &&
        instance_describe(&run->solver, &run->job, range_of(count), NULL, &why) &&
        target_parse(backend, false, &place, &why) && target_resolve(&catalog, 0, &place, &why)))
    fail_msg("%s", why.message);
  const eulermark_port *port = run->job.kind->reference(&run->solver.problem);
  if (target_is_backend(&place)) {
    run->solver.harness.choice =
        (device_choice){target_load_backend(&place, &why), place.index, place.info, catalog.options};
    port = run->job.kind->tuned->driver(&run->solver.problem);
  }
  if (!instance_open(&run->solver, port, &why)) fail_msg("%s", why.message);
  run->before = run->after = block_for(&run->job, count);
  run->before.data = calloc(2, (size_t)block_bytes(&run->before));
  run->after.data = run->before.data + block_bytes(&run->before);
  return run;
}

static void take_step(list_run *run, const double *values) {
  failure why;
  for (int64_t i = 0; i < run->job.cells; i++)
    block_set(&run->before, i, (const double[MOST_FIELDS]){values[i]});
  run->solver.clock = (run_clock){0};
  assert_true(instance_write(&run->solver, 0, run->job.cells, &run->before, 0, &why) &&
              instance_advance(&run->solver, 1, &why) &&
              instance_copy_state(&run->solver, &run->after, &why));
}

static void close_list(list_run *run) {
  instance_close(&run->solver);
  free(run->before.data);
  free(run);
}

static void shuffle(double *values, int count) {
  for (int i = 1; i < count; i++) {
    int other = random_below(i + 1);
    double kept = values[i];
    values[i] = values[other];
    values[other] = kept;
  }
}

/* The terms hide among pairs that cancel, whose sizes are alike or span the whole range. */
static void assert_sums_are_exact(const char *backend, int real_bytes) {
  enum { COUNT = 2503, TERMS = 3 };
  const bool wide = real_bytes == 8;
  const double ulp = wide ? DBL_EPSILON : FLT_EPSILON, least = wide ? DBL_TRUE_MIN : FLT_TRUE_MIN,
               most = wide ? DBL_MAX : FLT_MAX;
  const struct {
    double terms[TERMS], sum;
  } sums[] = {{{0}, 0},
              {{1, ulp / 2}, 1},
              {{1, ulp / 2, least}, 1 + ulp},
              {{1 + ulp, ulp / 2}, 1 + 2 * ulp},
              {{-1 - ulp, -ulp / 2, least}, -1 - ulp},
              {{2 - ulp, ulp / 2}, 2},
              {{least, least, least}, 3 * least},
              {{least / ulp, least / ulp, least}, 2 * least / ulp},
              {{most, most, -most}, most},
              {{-most, -most}, -INFINITY},
              {{1, INFINITY}, NAN},
              {{1, NAN}, NAN}};
  list_run *run = open_list(backend, COUNT, real_bytes);
  double values[COUNT];
  for (int trial = 0; trial < 3 * COUNT_OF(sums); trial++) {
    const int spreads[] = {8, 100, 2 * ilogb(most)}, spread = spreads[trial % 3];
    const double expected = sums[trial / 3].sum;
    memcpy(values, sums[trial / 3].terms, sizeof sums->terms);
    for (int i = TERMS; i < COUNT; i += 2)
      values[i + 1] = -(values[i] = ldexp(random_between(0.5, 1), random_below(spread) - spread / 2));
    shuffle(values, COUNT);
    take_step(run, values);
    double sum = block_value(&run->after, LIST_REDUCTIONS, REDUCED_SUM);
    if (isnan(expected) ? !isnan(sum) : sum != expected)
      fail_msg("%s, trial %d in fp%d: %a, not %a", backend, trial, 8 * real_bytes, sum, expected);
  }
  close_list(run);
}

TEST(sums_are_exact_and_rounded_once) {
  for (int real_bytes = 4; real_bytes <= 8; real_bytes += 4) {
    assert_sums_are_exact("reference", real_bytes);
    assert_sums_are_exact("serial", real_bytes);
  }
  if (has_backend("opencl")) assert_sums_are_exact("opencl", 8);
}

/* A value's low bits are its weight and its filter flag, and negative values go first. */
static void assert_places(const list_run *run, const double *values) {
  double weights = 0, filtered = 0, first = 0, second = 0, lowest = INFINITY, highest = -INFINITY;
  for (int64_t i = 0; i < run->job.cells; i++) second += values[i] < 0;
  for (int64_t i = 0; i < run->job.cells; i++) {
    uint64_t bits = bits_at(&values[i], 8);
    assert_near(block_value(&run->after, LIST_PREFIX_SUM, i), weights, 0);
    assert_near(block_value(&run->after, LIST_FILTER_PLACE, i), bits & 4 ? filtered++ : -1, 0);
    assert_near(block_value(&run->after, LIST_PARTITION_PLACE, i), values[i] < 0 ? first++ : second++, 0);
    weights += (double)(bits & 3);
    lowest = fmin(lowest, values[i]);
    highest = fmax(highest, values[i]);
  }
  if (run->job.cells < REDUCTIONS) return;
  assert_near(block_value(&run->after, LIST_REDUCTIONS, REDUCED_MINIMUM), lowest, 0);
  assert_near(block_value(&run->after, LIST_REDUCTIONS, REDUCED_MAXIMUM), highest, 0);
  assert_near(block_value(&run->after, LIST_REDUCTIONS, REDUCED_FILTER_COUNT), filtered, 0);
}

/* No flag, every flag, and random ones. The longest list needs three levels of tiles. */
TEST(scans_are_right_at_the_ends_of_tiles) {
  static const int counts[] = {1, 1024, 1025, 1024 * 1024 + 1};
  static double values[1024 * 1024 + 1];
  const char *const backends[] = {"serial", has_backend("opencl") ? "opencl" : "reference"};
  for (int trial = 0; trial < 2 * COUNT_OF(counts); trial++) {
    list_run *run = open_list(backends[trial % 2], counts[trial / 2], 8);
    for (int flags = counts[trial / 2] > 1025 ? 2 : 0; flags < 3; flags++) {
      for (int i = 0; i < counts[trial / 2]; i++)
        values[i] = flags == 0 ? 1 + i % 7 : flags == 1 ? -1 - 7 * DBL_EPSILON : random_between(-1, 1);
      take_step(run, values);
      assert_places(run, values);
    }
    close_list(run);
  }
}

TEST(parts_and_ranks_give_the_same_bits) {
  assert_verdicts(expect(0, "$E verify primitives --cells 3001 --precision fp64,fp32 --place "
                            "serial@3,reference@1,serial@2 --json -"),
                  2, "bitwise");
  assert_verdicts(expect(0, "$E verify primitives --cells 5 --parts 5 --backend serial --json -"), 1,
                  "bitwise");
  assert_bitwise_on_ranks(2, "primitives --cells 3001 --parts 2 --backend serial");
}

TEST(what_is_no_list_is_refused) {
  assert_contains(expect(2, "$E run primitives --cells 10x10")->err, "--cells");
  assert_contains(expect(2, "$E run primitives --cells 536870913")->err, "at most 536870912");
  assert_contains(expect(2, "$E run primitives --end 1")->err, "no time");
}

TEST(the_kernels_have_no_race) {
  assert_clean_under_oclgrind("primitives --cells 1100 --steps 1 --backend opencl");
}
TEST(cuda_has_no_spill_and_runs_on_a_stand_in) {
  assert_runs_on_stand_in("cuda", "primitives --cells 2100 --steps 2");
}

RUN_TESTS(T(sums_are_exact_and_rounded_once), T(scans_are_right_at_the_ends_of_tiles),
          T(parts_and_ranks_give_the_same_bits), T(what_is_no_list_is_refused), T(the_kernels_have_no_race),
          T(cuda_has_no_spill_and_runs_on_a_stand_in))
