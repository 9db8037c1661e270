#include "tests/support/testing.h"

#include "harness/verify/solution.h"

#define STEP "$E run forward-step --cells 15x5 --steps 7 --backend serial "

static solution *solve_step(void) {
  flow_case flow;
  failure why;
  assert_true(case_load("forward-step", &flow, &why));
  return solution_of_case(&flow, &(overrides){{15, 5}, 2, -1, 7, -1, -1, -1, 8, false}, &why);
}

TEST(csv_gives_back_every_bit) {
  static const char header[] = "x,y,density,velocity_x,velocity_y,pressure\n";
  solution *solved = solve_step();
  expect(0, STEP "--output $T/a.csv");
  char *text = read_scratch("a.csv", NULL), *at = text + strlen(header);
  assert_memory_equal(text, header, strlen(header));
  EACH_CELL (i, j, k, solved->solver.cells) {
    gas_state w = solution_at(solved, i, j, k);
    const double row[] = {grid_centre(&solved->job.mesh, 0, i),
                          grid_centre(&solved->job.mesh, 1, j),
                          w.density,
                          w.velocity[0],
                          w.velocity[1],
                          w.pressure};
    for (int column = 0; column < COUNT_OF(row); column++) {
      assert_near(strtod(at, &at), row[column], 0);
      assert_int_equal(*at++, column < 5 ? ',' : '\n');
    }
  }
  assert_int_equal(*at, 0);
  free(text);
  solution_release(solved);
}

static double appended_value(const char *file, const char *name, int64_t index) {
  const char *offset = strstr(strstr(file, name), "offset=\"") + strlen("offset=\"");
  double value;
  memcpy(&value, strstr(file, "\n_") + 2 + strtol(offset, NULL, 10) + 8 + 8 * index, sizeof value);
  return value;
}

TEST(vtk_arrays_are_where_their_offsets_say) {
  solution *solved = solve_step();
  expect(0, STEP "--output $T/a.vti --output $T/a.vtu");
  for (int i = 0; i < 2; i++) {
    char *file = read_scratch(i ? "a.vtu" : "a.vti", NULL);
    assert_contains(file, i ? "NumberOfPoints=\"96\" NumberOfCells=\"75\"" : "WholeExtent=\"0 15 0 5 0 0\"");
    assert_near(appended_value(file, "Name=\"density\"", 17), solution_at(solved, 2, 1, 0).density, 0);
    assert_near(appended_value(file, "Name=\"velocity\"", 3 * 17 + 1),
                solution_at(solved, 2, 1, 0).velocity[1], 0);
    assert_near(appended_value(file, "Name=\"pressure\"", 74), solution_at(solved, 14, 4, 0).pressure, 0);
    if (i) assert_near(appended_value(file, "Name=\"points\"", 3 * 95L), 3, 1e-15);
    free(file);
  }
  solution_release(solved);
}

TEST(a_picture_keeps_the_domains_proportions) {
#ifndef HAVE_PNG
  skip_unless(false, "this build has no libpng");
#endif
  expect(0, STEP "--output $T/a.png && $E run sod --backend serial --output $T/line.png && $E run blast3d "
                 "--cells 9 --backend serial --output $T/slice.png");
  char *file = read_scratch("a.png", NULL);
  assert_memory_equal(file + 12, "IHDR\0\0\x03\xc0\0\0\x01\x40", 12); /* 960 by 320 */
  free(file);
}

TEST(parts_write_the_same_files_as_one) {
  expect(0, "R='$E run blast3d --cells 47x43x37 --steps 1 --backend serial'; eval $R --output $T/one.vti "
            "--output $T/one.csv &&"
            "eval $R --parts 6 --output $T/six.vti --output $T/six.csv --output \"'$T/a&b.pvti'\" && cmp "
            "$T/one.vti $T/six.vti && cmp $T/one.csv $T/six.csv");
  expect(0, "test $(grep -c 'Source=\"a&#38;b.part' \"$T/a&b.pvti\") = 6 && test -s \"$T/a&b.part5.vti\"");
}

TEST(each_frame_is_the_state_at_its_step) {
  expect(0, STEP "--every 3 --output $T/f.csv --output $T/f.vti && " STEP
                 "--every 3 --parts 2 --output $T/g.csv --output $T/g.pvti");
  static const int steps[] = {0, 3, 6, 7};
  for (int frame = 0; frame < COUNT_OF(steps); frame++)
    expect(0,
           STEP "--steps %d --output $T/h.csv && cmp $T/h.csv $T/f.000%d.csv && cmp $T/h.csv $T/g.000%d.csv",
           steps[frame], frame, frame);
  expect(0, "test $(cat $T/f.pvd $T/g.pvd | grep -c timestep) = 8 && test -s $T/g.0003.part1.vti");
}

TEST(a_failed_or_interrupted_write_leaves_the_old_file_and_nothing_else) {
  assert_contains(
      expect(
          2,
          "mkdir $T/d; echo old > $T/d/a.csv; ulimit -f 16; $E run sod --backend serial --output $T/d/a.csv")
          ->err,
      "cannot write");
  expect(0, "$E run bench2d --cells 1500 --steps 0 --backend serial --output $T/d/a.csv & "
            "until test -s $T/d/.eulermark* || ! grep -qx old $T/d/a.csv; do sleep 0.02; done; kill $!;"
            "for i in $(seq 500); do test \"$(ls -A $T/d)\" = a.csv && break; sleep 0.02; done; test \"$(ls "
            "-A $T/d)\" = a.csv && grep -x old $T/d/a.csv");
}

TEST(a_link_is_followed_and_a_pipe_is_not_replaced) {
  expect(0, "echo old > $T/real.csv; ln -s real.csv $T/link.csv; " STEP
            "--output $T/link.csv && test -L $T/link.csv && grep density $T/real.csv");
  expect(0, "mkfifo $T/pipe; cat $T/pipe > $T/piped & " STEP
            "--json $T/pipe; wait; test -p $T/pipe && grep digest $T/piped");
}

TEST(the_record_holds_the_totals_of_the_gas) {
  const json_t *entry = result_at(expect(0, "$E run forward-step --cells 15x5 --steps 0 --json -"), 0);
  assert_near(number_at(entry, "volume"), 2.52, 1e-14);
  assert_near(number_at(entry, "totals.mass"), 2.52 * 1.4, 1e-14);
  assert_near(number_at(entry, "totals.energy"), 2.52 * 8.8, 1e-13);
  assert_string_equal(text_at(entry, "verdict"), "unchecked");
  entry = result_at(expect(0, "$E run sod --end 0.123 --precision fp32 --backend serial --json -"), 0);
  assert_near(number_at(entry, "simulated_time"), 0.123, 0);
}

TEST(a_strange_name_stays_text) {
  const outcome *ran = expect(0, "F=$(printf \"$T/a <b>&\\\"\\377.ini\"); $E cases sod > \"$F\"; $E verify "
                                 "\"$F\" --backend serial --junit $T/j.xml --json -");
  assert_string_equal(text_at(result_at(ran, 0), "case"), "a <b>&\"?");
  expect(0, "grep 'name=\"a &#60;b&#62;&#38;&#34;? 400' $T/j.xml");
}

TEST(every_commands_record_fits_the_schema) {
  static const char *const commands[] = {"devices",
                                         "cases",
                                         "run sod --backend serial:1",
                                         "verify sod sound-wave --backend serial",
                                         "verify --self-test",
                                         "bench sod --backend serial --check none",
                                         "profile bench2d --cells 20 --repeats 2 --backend serial",
                                         "scale bench2d --cells 20 --repeats 2 --parts 2",
                                         "compare $T/6.json $T/6.json",
                                         "profile sod --arch sm_90"};
  skip_unless(succeeds("/usr/bin/python3 -c 'import jsonschema'"), "python3-jsonschema is not installed");
  for (int i = 0; i < COUNT_OF(commands); i++)
    expect(0, "$E %s --json $T/%d.json; test -s $T/%d.json", commands[i], i, i);
  expect(0, "/usr/bin/python3 -m jsonschema $(printf -- '-i %%s ' $T/?.json tests/data/record-format-1.json) "
            "docs/record.schema.json");
  expect(
      1,
      "sed 's/\"bitwise\"/\"failed\"/' $T/6.json | /usr/bin/python3 -m jsonschema docs/record.schema.json");
}

TEST(a_terminal_gets_a_progress_bar) {
  skip_unless(succeeds("command -v script"), "there is no `script` to make a terminal");
  expect(0, "script -qfc \"$E run forward-step --end 1e3 --backend serial\" $T/screen & "
            "for i in $(seq 3000); do grep -q ' left' $T/screen && break; sleep 0.02; done; kill $!; grep "
            "'%%, .* left' $T/screen");
}

RUN_TESTS(T(csv_gives_back_every_bit), T(vtk_arrays_are_where_their_offsets_say),
          T(a_picture_keeps_the_domains_proportions), T(parts_write_the_same_files_as_one),
          T(each_frame_is_the_state_at_its_step),
          T(a_failed_or_interrupted_write_leaves_the_old_file_and_nothing_else),
          T(a_link_is_followed_and_a_pipe_is_not_replaced), T(the_record_holds_the_totals_of_the_gas),
          T(a_strange_name_stays_text), T(every_commands_record_fits_the_schema),
          T(a_terminal_gets_a_progress_bar))
