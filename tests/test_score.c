/* The procurement run, the buyer's check of honest and of altered bundles, and the ranking. */
#include "tests/support/testing.h"

#include "harness/score/bundle.h"
#include "harness/score/recompute.h"

/* Two periods or more along every axis of the grids, so that the check has to tile. */
#define SMALL "score --device-memory 0.03 --seed 7 "
#define KEPT "tests/data/bundle-version-1.json"
#define TINY "score --device-memory 0.0001 --seed 7 "

static json_t *bundle;

static void load_honest(void) {
  expect(0, "test -f $T/honest.json || $E " SMALL "--backend serial --json $T/honest.json");
  json_decref(bundle);
  bundle = json_deep_copy(expect(0, "cat $T/honest.json")->record);
}

static void change(const char *path, const char *key, json_t *value) {
  assert_int_equal(json_object_set_new((json_t *)member_at(bundle, path), key, value), 0);
}

/* A forger can renew the seal, so every other check must stand without it. */
static void save(const char *name, bool sealed_again) {
  if (sealed_again) change("score", "seal", json_string(bundle_seal(bundle).text));
  char *text = json_dumps(bundle, JSON_SORT_KEYS);
  write_scratch(name, text);
  free(text);
}

static void assert_refused(bool sealed_again, const char *cause) {
  save("forged.json", sealed_again);
  const outcome *ran = expect(1, "$E score --check $T/forged.json");
  assert_contains(ran->out, cause);
  assert_contains(ran->out, "so it has no score");
}

TEST(the_figure_is_the_weighted_geometric_mean_and_the_bundle_holds) {
  load_honest();
  double product = 1, weights = 0;
  for (size_t i = 0; i < SCORE_ITEM_COUNT; i++) {
    const json_t *entry = json_array_get(json_object_get(bundle, "results"), i);
    double weight = strcmp(text_at(entry, "precision"), "fp64") == 0 ? 2 : 1;
    product *= pow(number_at(entry, "cell_steps_per_second") / 1e6, weight);
    weights += weight;
    if (SCORE_ITEMS[i].cells_in_a_box == 1)
      assert_true(number_at(entry, "grid.0") >= 2 * SCORE_ITEMS[i].period);
  }
  assert_near(number_at(bundle, "score.figure") / pow(product, 1 / weights), 1, 1e-12);
  assert_string_equal(text_at(bundle, "score.size"), "custom");
  save("respelled.json", false);
  assert_contains(expect(0, "$E score --check $T/respelled.json --seed 7")->out, "rest on the vendor's word");
  assert_contains(expect(1, "$E score --check $T/honest.json --seed 8")->out, "8 was asked for");
}

TEST(one_period_gives_the_digest_of_a_larger_mesh) {
  const score_terms terms = {SIZE_QUICK, .seed = 5};
  for (const score_item *item = SCORE_ITEMS + 4; item < SCORE_ITEMS + SCORE_ITEM_COUNT; item++) {
    recomputed truth;
    failure why;
    assert_int_equal(score_side(item, &terms), 2 * item->period);
    assert_true(score_recompute(item, &terms, &truth, &why));
    const outcome *ran =
        expect(0,
               "$E cases bench-tet | sed '/^cells/a upper = 66 66 66' > $T/wide.ini && $E run $T/wide.ini "
               "--cells 22 --steps 4 --seed 5 --precision %s --backend serial --json -",
               score_precision(item));
    assert_int_equal(strtoull(text_at(result_at(ran, 0), "digest"), NULL, 16), truth.digest);
  }
}

/* If these change, so has the score: raise its version. */
TEST(version_1_keeps_its_problems) {
  static const char *const digests[SCORE_ITEM_COUNT] = {"bde5201277e68a85", "183608f4526c0760",
                                                        "5988652d77a026f6", "820ccd8d9a9bb44b",
                                                        "0212d9cdc23d37cf", "a8bcbf8a24c4e230"};
  static const int64_t sides_for_80_gib[SCORE_ITEM_COUNT] = {16362, 23129, 598, 736, 132, 132};
  load_honest();
  for (int i = 0; i < SCORE_ITEM_COUNT; i++) {
    assert_string_equal(text_at(json_array_get(json_object_get(bundle, "results"), i), "digest"), digests[i]);
    assert_int_equal(score_side(&SCORE_ITEMS[i], &(score_terms){SIZE_FULL, 79 * 0x1p30, 1}),
                     sides_for_80_gib[i]);
  }
}

TEST(a_kept_bundle_keeps_its_seal_and_its_figure) {
  assert_contains(expect(0, "$E compare " KEPT " " KEPT)->out, "2 passed");
}

TEST(an_altered_bundle_fails) {
  static const char *const forgeries[][4] = {
      {"score", "figure", "1e6", "not the weighted geometric mean"},
      {"score", "per_joule", "1e6", "not the weighted geometric mean"},
      {"results.0.placement", "devices", "2", "another number of devices"},
      {"score", "device_bytes", "85899345920", "its size is not"},
      {"score", "size", "\"full\"", "less memory than its devices have"},
      {"score", "seed", "8", "not the score's"},
      {"score", "sources", "\"0\"", "its sources are not"},
      {"results.0", "cell_steps_per_second", "1e12", "median of its repeats"},
      {"results.1.timing", "samples", "[1]", "median of its repeats"},
      {"results.1", "steps", "1", "not the score's"},
      {"results.2", "limiter", "\"first-order\"", "not the score's"},
      {"results.2", "verdict", "\"tolerance\"", "did not verify"},
      {"results.3", "backend", "\"port\"", "a port cannot be"},
      {"results.5", "digest", "\"0123456789abcdef\"", "the reference gives the digest"},
      {"results.0", "simulated_time", "1", "ends at another time"}};
  for (int i = 0; i < COUNT_OF(forgeries); i++) {
    load_honest();
    change(forgeries[i][0], forgeries[i][1], json_loads(forgeries[i][2], JSON_DECODE_ANY, NULL));
    assert_refused(true, forgeries[i][3]);
  }
  load_honest();
  json_array_remove(json_object_get(bundle, "results"), 0);
  assert_refused(true, "one result for each case");
  load_honest();
  change("machine", "processor", json_string("a dearer one"));
  assert_refused(false, "changed after the run");
}

TEST(what_is_no_bundle_is_bad_input) {
  assert_contains(expect(2, "$E score --check tests/data/record-format-1.json")->err, "not a bundle");
  static const char *const keys[] = {"version", "devices", "device_bytes", "seed", "tier", "size"};
  for (int i = 0; i < COUNT_OF(keys); i++) {
    load_honest();
    change("score", keys[i], json_real(1e300));
    save("odd.json", true);
    assert_contains(expect(2, "$E score --check $T/odd.json")->err, keys[i]);
  }
  expect(2, "$E score --check $T/honest.json --json $T/honest.json");
  expect(2, "$E " TINY "--backend serial,reference");
  expect(2, "$E " TINY "--math fast");
}

TEST(a_result_that_is_not_verified_leaves_no_figure) {
  const outcome *ran = expect(1, "$E " TINY "--backend serial --timeout 1e-6 --json - | tee $T/none.json; "
                                 "$E score --check $T/none.json >&2");
  assert_true(json_is_null(member_at(ran->record, "score.figure")));
  assert_contains(ran->err, "so there is no score");
  expect(3, "$E " TINY "--backend serial:9");
}

TEST(ranks_give_a_bundle_that_holds) {
  NEEDS_MPI();
  const outcome *ran = expect(
      0, MPIRUN "-n 2 $E " TINY "--backend serial --json $T/mpi.json >&2 && $E score --check $T/mpi.json >&2 "
                "&& cat $T/mpi.json");
  assert_near(number_at(ran->record, "results.0.ranks"), 2, 0);
}

/* Every repeat takes `slowdown` times as long, and a cell-step takes `joules`. */
static void save_offer(const char *name, double slowdown, double joules) {
  load_honest();
  size_t i, j;
  json_t *entry, *sample;
  json_array_foreach (json_object_get(bundle, "results"), i, entry) {
    json_array_foreach (member_at(entry, "timing.samples"), j, sample)
      json_real_set(sample, slowdown * json_real_value(sample));
    json_object_update_new(entry, json_pack("{sf s{sf}}", "cell_steps_per_second",
                                            number_at(entry, "cell_steps_per_second") / slowdown, "power",
                                            "joules_per_cell_step", joules));
  }
  change("score", "figure", json_real(number_at(bundle, "score.figure") / slowdown));
  change("score", "per_joule", json_real(1e-6 / joules));
  save(name, true);
}

TEST(bundles_are_ranked_by_speed_joule_and_cost) {
  save_offer("slow.json", 4, 1e-7);
  save_offer("fast.json", 1, 4e-7);
  save_offer("cheap.json", 2, 2e-7);
  const outcome *ran =
      expect(0, "$E compare $T/slow.json $T/fast.json $T/cheap.json --price 900,3000,1000 --json -");
  static const struct {
    const char *name;
    int by_joule, by_cost;
  } order[] = {{"fast", 3, 2}, {"cheap", 2, 1}, {"slow", 1, 3}};
  for (int i = 0; i < COUNT_OF(order); i++) {
    const json_t *offer = json_array_get(json_object_get(ran->record, "ranking"), i);
    assert_contains(text_at(offer, "bundle"), order[i].name);
    assert_near(number_at(offer, "speed_rank"), i + 1, 0);
    assert_near(number_at(offer, "joule_rank"), order[i].by_joule, 0);
    assert_near(number_at(offer, "cost_rank"), order[i].by_cost, 0);
  }
  assert_near(number_at(ran->record, "ranking.1.per_thousand") / number_at(bundle, "score.figure"), 1, 1e-12);

  change("score", "figure", json_real(1e9));
  save("boast.json", true);
  ran = expect(1, "$E compare $T/boast.json $T/slow.json --json -");
  assert_contains(text_at(ran->record, "ranking.1.bundle"), "boast");
  assert_true(json_is_null(member_at(ran->record, "ranking.1.speed_rank")));
  change("score", "size", json_string("quick"));
  save("quick.json", true);
  assert_contains(expect(2, "$E compare $T/slow.json $T/quick.json")->err, "do not compare");
  assert_contains(expect(2, "$E compare $T/slow.json $T/fast.json --price 31,500,42,500")->err,
                  "4 prices for 2");
  assert_contains(expect(2, "$E compare $T/slow.json $T/fast.json tests/data/record-format-1.json")->err,
                  "not a bundle");
}

TEST(bundles_and_rankings_follow_the_schema) {
  skip_unless(succeeds("/usr/bin/python3 -c 'import jsonschema'"), "python3-jsonschema is not installed");
  load_honest();
  expect(0,
         "$E compare $T/honest.json $T/honest.json --json $T/ranking.json && /usr/bin/python3 -m jsonschema "
         "-i $T/honest.json -i $T/ranking.json docs/record.schema.json");
}

RUN_TESTS(T(the_figure_is_the_weighted_geometric_mean_and_the_bundle_holds),
          T(one_period_gives_the_digest_of_a_larger_mesh), T(version_1_keeps_its_problems),
          T(a_kept_bundle_keeps_its_seal_and_its_figure), T(an_altered_bundle_fails),
          T(what_is_no_bundle_is_bad_input), T(a_result_that_is_not_verified_leaves_no_figure),
          T(ranks_give_a_bundle_that_holds), T(bundles_are_ranked_by_speed_joule_and_cost),
          T(bundles_and_rankings_follow_the_schema))
