/* Tables as data: their formulas, their labels, and what a wrong file is told. */
#include "tests/support/testing.h"

#include "harness/reproduce/formula.h"
#include "harness/reproduce/table_file.h"

#define HEAD "[table]\ntitle = Mine\nsource = a talk\nhardware = a card\nbaseline = none\n"
#define REPRODUCE "$E reproduce $T/t.ini --backend serial --json - "

static const json_t *find_only(void *record, const char *name, failure *why) { return record; }

TEST(formulas_select_sum_and_compute) {
  json_t *record =
      json_loads("{\"results\": [{\"cells\": 8, \"grid\": [4, 2], \"gone\": null, \"kernels\": ["
                 "{\"name\": \"hllc_x\", \"calls\": 3, \"on\": true}, {\"name\": \"hllc_y\", \"calls\": 5},"
                 "{\"name\": \"a b\", \"calls\": 7}]}, {\"cells\": 32}], \"model\": {\"slope\": 0.5}}",
                 0, NULL);
  static const struct {
    const char *text;
    double value;
  } formulas[] = {{"1 + 2 * 3 - 8 / 4 / 2", 6},
                  {"(1 + 2) * -3e0", -9},
                  {"3 * 4 ^ 1.5", 24},
                  {"r.kernels[name=@(a b|hllc_y)].calls", 12},
                  {"r.cells/r.grid[1]-r.model.slope", 3.5},
                  {"r.results[1].cells + r.results[cells=8].grid[0]", 36},
                  {"r.kernels[name=hllc_*].calls", 8},
                  {"r.kernels[ name = hllc_* , on=true].calls", 3},
                  {"r.kernels[name=a b].calls", 7}};
  formula_result found;
  failure why;
  for (int i = 0; i < COUNT_OF(formulas); i++) {
    assert_true(formula_evaluate(formulas[i].text, find_only, record, &found, &why));
    assert_near(found.value, formulas[i].value, 0);
  }
  static const char *const absent[] = {"r.gone", "r.grid[2]", "r.kernels[name=z*].calls", "r.grid",
                                       "r.results[cells=*].grid[0]"};
  for (int i = 0; i < COUNT_OF(absent); i++) {
    assert_true(formula_evaluate(absent[i], find_only, record, &found, &why) && isnan(found.value));
    assert_string_equal(found.missing, absent[i]);
  }
  for (int trial = 0; trial < 20000; trial++) {
    static const char *const pieces[] = {"r", ".", "grid", "kernels", "[", "]", "=",
                                         ",", "(", ")",    "*",       "-", "1", " "};
    char text[200] = "";
    for (int count = random_below(12); count > 0; count--)
      TEXT_APPEND(text, "%s", pieces[random_below(COUNT_OF(pieces))]);
    if (!formula_evaluate(text, find_only, record, &found, &why)) assert_contains(why.message, "expected");
  }
  json_decref(record);
}

static const json_t *row_at(const outcome *ran, size_t index, const char *label, const char *reason) {
  const json_t *row = json_array_get(member_at(ran->record, "tables.0.rows"), index);
  assert_string_equal(text_at(row, "label"), label);
  assert_contains(text_at(row, "reasons.0"), reason);
  return row;
}

TEST(a_users_table_needs_no_code) {
  write_scratch(
      "t.ini",
      HEAD "[row Time]\npublished = 2\nunit = s\nmeasured = mine.timing.seconds\nbandwidth = 100\n"
           "[run mine]\ncommand = bench 'my case.ini' --backend serial --cells 40 --repeats 2\n"
           "quick = --cells 20\n"
           "[row Cells]\npublished = 30 to 50\nmeasured = mine.cells\ndiffers = Another\ndiffers = gas.\n"
           "[run card]\ncommand = run sod --backend $GPU\n"
           "[row Stand-in]\nmeasured = card.steps\n"
           "[run two]\ncommand = run sod --backend $GPU --parts 2\ngpus = 2\n"
           "[row Two]\nmeasured = two.steps\n"
           "[run huge]\ncommand = run bench3d --backend serial --cells 100000\n"
           "[row Huge]\nmeasured = huge.steps\n"
           "[run ported]\ncommand = run sod --port $PORT\n"
           "[row Port]\nmeasured = ported.steps\n"
           "[run unchecked]\ncommand = run sod --backend serial\n"
           "[row No speed]\nmeasured = unchecked.cell_steps_per_second\n"
           "[row Never]\nunavailable = No such machine.\n");
  const outcome *ran = expect(0, "$E cases sod > \"$T/my case.ini\" && " REPRODUCE "| tee $T/r.json");
  const json_t *time = row_at(ran, 0, "same experiment", "");
  assert_near(number_at(time, "measured"), number_at(result_at(ran, 0), "timing.seconds"), 0);
  assert_near(number_at(time, "speed_up") * number_at(time, "measured"), 2, 1e-12);
  assert_near(number_at(time, "expected_speed_up"),
              number_at(result_at(ran, 1), "ceilings.triad_bytes_per_second") / 1e11, 1e-12);
  assert_near(number_at(row_at(ran, 1, "analogue", "Another gas."), "measured"), 40, 0);
  row_at(ran, 2, "analogue", "A CPU stands in");
  row_at(ran, 3, "not available here", "needs a GPU");
  row_at(ran, 4, "not available here", "too large for the memory");
  row_at(ran, 5, "not available here", "--port");
  row_at(ran, 6, "not available here", "no figure at unchecked.cell_steps_per_second");
  row_at(ran, 7, "not available here", "No such machine.");
  assert_int_equal(json_array_size(json_object_get(ran->record, "results")), 3);
  expect(0, "! /usr/bin/python3 -c 'import jsonschema' || /usr/bin/python3 -m jsonschema -i $T/r.json "
            "docs/record.schema.json");

  ran = expect(0, "sed -i /^bandwidth/d $T/t.ini && " REPRODUCE "--quick --port $B/examples/minimal.so");
  assert_string_equal(text_at(row_at(ran, 0, "analogue", "scaled down"), "commands.0"),
                      "eulermark bench 'my case.ini' --backend serial --repeats 2 --cells 20");
  assert_near(number_at(ran->record, "tables.0.rows.1.measured"), 20, 0);
  row_at(ran, 5, "same experiment", "");
}

TEST(a_run_that_fails_gives_no_figure_and_status_1) {
  write_scratch(
      "t.ini",
      HEAD "[run late]\ncommand = bench sod --backend serial --timeout 1e-6\n[row A]\nmeasured = late.cells\n"
           "[run lost]\ncommand = run lost.ini\n[row B]\nmeasured = lost.cells\n"
           "[run ranks]\ncommand = run sod\nmpi = needed\n[row C]\nmeasured = ranks.cells\n");
  const outcome *ran = expect(1, REPRODUCE);
  assert_true(json_is_null(member_at(row_at(ran, 0, "failed", ""), "measured")));
  row_at(ran, 1, "failed", "lost.ini");
  row_at(ran, 2, "not available here", "--launcher");
  row_at(expect(1, REPRODUCE "--launcher 'env A=1'"), 2, "same experiment", "");
  row_at(expect(1, REPRODUCE "--launcher no-launcher"), 2, "failed", "no-launcher: No such file");
}

TEST(a_wrong_table_is_told_its_line) {
  static const char *const tables[][2] = {
      {"[row A]\nmesured = 1\n", "t.ini:7: unknown key 'mesured'"},
      {"[row A]\nunit = s\n", "t.ini:6: this [row] lacks 'measured'"},
      {"[row A]\nmeasured = 1 +\n", "t.ini:7: expected a number"},
      {"[row A]\nmeasured = 1,5\n", "t.ini:7: expected one of"},
      {"[row A]\nmeasured = other.cells\n", "t.ini:7: there is no [run other]"},
      {"[row A]\nmeasured = 1\nmeasured = 2\n", "t.ini:8: 'measured' is given twice"},
      {"[row A]\nmeasured = 1\nbandwidth = 0\n", "t.ini:8: a bandwidth"},
      {"[run a-b]\n", "t.ini:6: a run's name"},
      {"[run a]\ncommand = run sod --cell 4\n", "t.ini:7: unknown option"},
      {"[run a]\ncommand = run sod --end 1\nquick = --steps 1\n", "t.ini:8: give --end or --steps"},
      {"[run a]\ncommand = run sod --output x.csv\n", "t.ini:7: a table's command may write no file"},
      {"[run a]\ncommand = reproduce t.ini\n", "t.ini:7: a table's command is one of"},
      {"", "a table needs"}};
  for (int i = 0; i < COUNT_OF(tables); i++) {
    char text[400];
    TEXT_FORMAT(text, HEAD "%s", tables[i][0]);
    write_scratch("t.ini", text);
    assert_contains(expect(2, REPRODUCE)->err, tables[i][1]);
  }
  assert_contains(expect(2, "$E reproduce clauzon")->err, "the nearest is 'clauzon-2009'");
}

TEST(every_built_in_table_loads_and_the_lines_are_counted) {
  const outcome *ran = expect(0, "$E reproduce --list");
  for (const char *const *name = built_in_table_names; *name; name++) assert_contains(ran->out, *name);
  ran = expect(0, "$E reproduce --list tabuchi-lines > $T/t.ini && " REPRODUCE);
  double serial = number_at(ran->record, "tables.0.rows.0.measured"),
         openmp = number_at(ran->record, "tables.0.rows.1.measured"),
         changed = number_at(ran->record, "tables.0.rows.2.measured");
  assert_true(serial > 500 && changed > 0 && changed >= openmp - serial && changed < 0.1 * serial);
}

/* Its two shares of time name the kernels, so together they must cover the step. */
TEST(oneras_rows_are_measured_in_every_layout) {
  skip_unless(has_backend("openmp"), "the table needs the openmp backend");
  static const int on_one_device[] = {3, 4, 7, 9, 10, 11, 12};
  const outcome *ran = expect(0, "$E reproduce onera-2015 --quick --json -");
  const json_t *rows = member_at(ran->record, "tables.0.rows");
  for (int i = 0; i < COUNT_OF(on_one_device); i++)
    assert_true(number_at(json_array_get(rows, on_one_device[i]), "measured") > 0);
  assert_near(number_at(rows, "10.measured") + number_at(rows, "11.measured"), 100, 0.5);
}

RUN_TESTS(T(oneras_rows_are_measured_in_every_layout), T(formulas_select_sum_and_compute),
          T(a_users_table_needs_no_code), T(a_run_that_fails_gives_no_figure_and_status_1),
          T(a_wrong_table_is_told_its_line), T(every_built_in_table_loads_and_the_lines_are_counted))
