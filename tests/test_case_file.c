#include "tests/support/testing.h"

#include "harness/input/initial_state.h"

#define GRID "[grid]\ncells = 8x4\nupper = 2 1\n"
#define REST "[time]\nend = 0.2\n[state a]\ndensity = 1\npressure = 1\n"

static uint64_t hash_of(const char *text) {
  flow_case flow;
  setup job;
  failure why;
  if (!case_parse(text, "x.ini", &flow, &why) || !setup_create(&flow, &NO_OVERRIDES, &job, &why))
    fail_msg("%s", why.message);
  return job.hash;
}

TEST(files_as_people_save_them_mean_the_same) {
  static const char *const variants[] = {
      "\xEF\xBB\xBF[grid]\r\ncells = 8x4\r\nupper = 2 1\r\n[time]\r\nend = 0.2\r\n[state a]\r\ndensity = "
      "1\r\npressure = 1",
      "[grid]\rcells = 8x4\rupper = 2 1\r[time]\rend = 0.2\r[state a]\rdensity = 1\rpressure = 1\r",
      "  [ GRID ]  \n\tCells: 8 X 4 \n    Upper=2, 1\n\n\n" REST,
      "# a title\n" REST "velocity = 0 0 0\n[grid] ; last\ncells = 8 4;wide\nupper = 2.0e0\t+1 # "
      "high\n[boundary]\ndefault = Outflow\n"};
  for (int i = 0; i < COUNT_OF(variants); i++) assert_int_equal(hash_of(variants[i]), hash_of(GRID REST));
  assert_int_not_equal(hash_of(GRID REST "[gas]\ngamma = 1.5\n"), hash_of(GRID REST));
}

TEST(each_mistake_names_its_line_and_cause) {
  static const char *const mistakes[][2] = {
      {GRID REST "presure = 2\n", "x.ini:9: unknown key 'presure' in [state a]; the nearest is 'pressure'"},
      {GRID "gamma = 1.4\n" REST, "x.ini:4: unknown key 'gamma' in [grid]; it belongs in [gas]"},
      {GRID REST "[bondary]\n", "x.ini:9: unknown section 'bondary'; the nearest is 'boundary'"},
      {GRID REST "density = 2\n", "x.ini:9: 'density' was already given on line 7"},
      {GRID REST "[grid]\n", "x.ini:9: [grid] was already given on line 1"},
      {GRID REST "[state b]\nbox = 0 1 0 1\ndensity = -1\n", "x.ini:11: density must be greater than 0"},
      {GRID REST "velocity = nan 0\n", "x.ini:9: velocity: 'nan' is not a finite number"},
      {GRID REST "velocity = 0,5 0,5\n", "the decimal mark is a point"},
      {GRID REST "velocity = 1 0 2\n", "x.ini:9: velocity: '1 0 2' holds more than 2"},
      {GRID REST "velocity = 1\n", "x.ini:9: velocity needs 2 numbers"},
      {GRID REST "[gas]\ngamma = 1,4\n",
       "x.ini:10: gamma: '1,4' holds more than 1 number; the decimal mark is a point"},
      {GRID REST "[gas]\ngamma = 1\n", "x.ini:10: gamma must be greater than 1"},
      {GRID REST "[state b]\ndensity = 1\npressure = 1\n", "x.ini:9: state 'b' has no box"},
      {GRID REST "[solid]\n", "x.ini:9: [solid] needs a box"},
      {GRID REST "[solid]\nbox = 0 0 1 1\n", "x.ini:10: the box is empty along x"},
      {GRID REST "[boundary]\nxlow = periodic\n", "x.ini:10: xlow and xhigh must both be periodic"},
      {GRID REST "[boundary]\nxlow = inflow jet\n", "x.ini:10: there is no [state jet]"},
      {GRID REST "[boundary]\nzlow = wall\n", "x.ini:10: a 2D grid has no side zlow"},
      {GRID REST "oops\n", "x.ini:9: expected [section] or key = value"},
      {GRID REST "[gas\n", "x.ini:9: a section's header is [NAME]"},
      {"cells = 4\n" GRID REST, "x.ini:1: 'cells' comes before any [section]"},
      {"[grid]\ncells = 0x4\n" REST, "x.ini:2: cells: '0x4': each count must be at least 1"},
      {"[grid]\ncells = 1,000\n" REST, "x.ini:2: cells: '1,000' is not one to three whole numbers"},
      {"[grid]\ncells = 4000000x4000000x4000000\n" REST, "too large for 64-bit sizes"},
      {"[grid]\ncells = 4\nlower = 2\n" REST, "x.ini:1: upper must be greater than lower"},
      {"", "x.ini: there is no [grid] section"},
      {GRID, "x.ini: there is no [state NAME] section"}};
  for (int i = 0; i < COUNT_OF(mistakes); i++) {
    flow_case flow;
    failure why;
    setup job;
    overrides changes = NO_OVERRIDES;
    changes.steps = 1;
    assert_false(case_parse(mistakes[i][0], "x.ini", &flow, &why) &&
                 setup_create(&flow, &changes, &job, &why));
    assert_int_equal(why.kind, FAILURE_INPUT);
    assert_contains(why.message, mistakes[i][1]);
  }
}

TEST(later_states_overwrite_and_solids_stay) {
  flow_case flow;
  failure why;
  assert_true(case_parse(GRID REST
                         "[solid]\nbox = 0 0.25 0 1\n[state b]\nbox = 0 1 0 1\ndensity = 2\npressure = 1\n"
                         "[state c]\nsphere = 1 0.5 0.3\ndensity = 3\npressure = 1\n",
                         "x.ini", &flow, &why));
  assert_true(region_at(&flow, (const double[3]){0.1, 0.5})->solid);
  assert_string_equal(region_at(&flow, (const double[3]){0.25, 0})->name, "b");
  assert_string_equal(region_at(&flow, (const double[3]){0.9, 0.5})->name, "c");
  assert_string_equal(region_at(&flow, (const double[3]){1, 0.1})->name, "a");
}

TEST(mangled_cases_are_read_or_refused) {
  static const char marks[] = "[]=;# \n\r-.0199ex,";
  int read = 0;
  for (int round = 0; round < 3000; round++) {
    char text[2000];
    TEXT_FORMAT(text, "%s", built_in_case_texts[round % 17]);
    for (int edits = 1 + random_below(3); edits > 0; edits--)
      text[random_below((int)strlen(text))] = marks[random_below(sizeof marks - 1)];
    flow_case flow;
    setup job;
    failure why;
    if (case_parse(text, "x.ini", &flow, &why) && setup_create(&flow, &NO_OVERRIDES, &job, &why))
      read++;
    else
      assert_true(why.kind == FAILURE_INPUT && strncmp(why.message, "x.ini:", 6) == 0);
  }
  assert_true(read > 100 && read < 2900);
}

RUN_TESTS(T(files_as_people_save_them_mean_the_same), T(each_mistake_names_its_line_and_cause),
          T(later_states_overwrite_and_solids_stay), T(mangled_cases_are_read_or_refused))
