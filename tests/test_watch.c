/* `run --watch`, and the previews in a record. */
#include "tests/support/testing.h"

#define STEP "$E run forward-step --cells 60x20 --steps 9 --backend serial "

static int count_of(const char *text, const char *part) {
  int count = 0;
  for (const char *at = text; (at = strstr(at, part)); at++) count++;
  return count;
}

/* What a terminal of 41 columns and 20 rows is sent. */
static const char *in_terminal(const char *command) {
  skip_unless(succeeds("command -v script"), "there is no `script` to make a terminal");
  return expect(0,
                "unset NO_COLOR COLORTERM; TERM=xterm script -qec \"stty cols 41 rows 20; %s\" /dev/null "
                "</dev/null",
                command)
      ->out;
}

TEST(a_pipe_gets_the_first_and_last_states_as_plain_text) {
  const char *text = expect(0, STEP "--watch")->out;
  assert_int_equal(count_of(text, "\033"), 0);
  assert_int_equal(count_of(text, ", density "), 2);
  /* The gas is uniform at first, and the step is blank. */
  assert_contains(
      text,
      "\n++++++++++++++++                                                               \nstep 0, t = 0");
  assert_contains(text, "@");
  assert_int_equal(count_of(expect(0, STEP "--watch --every 4")->out, ", density "), 4);
  assert_contains(expect(0, "$E run sod --backend serial --watch")->out, "\n*****");
}

TEST(a_terminal_is_redrawn_in_place_in_the_colours_that_it_has) {
  const char *text = in_terminal(STEP "--watch --every 4");
  assert_int_equal(count_of(text, "\033[8A"), 3); /* 3 by 1 in 40 columns is 7 rows, and a caption */
  assert_int_equal(count_of(text, "\033[0m\r\n"), 4 * 7);
  assert_true(strstr(text, "\033[48;5;") && !strstr(text, "\033[48;2;"));
  assert_contains(in_terminal("COLORTERM=truecolor " STEP "--watch"), "\033[48;2;72;72;72m");
  assert_int_equal(count_of(in_terminal("NO_COLOR=1 " STEP "--watch"), "\033[48;"), 0);
}

TEST(watching_changes_no_bit_and_leaves_standard_output_to_the_record) {
  in_terminal(STEP "--watch --parts 3 --output $T/watched.csv");
  const outcome *ran = expect(0, STEP "--watch --output $T/a.csv --json - && cmp $T/a.csv $T/watched.csv");
  assert_non_null(ran->record);
  assert_contains(ran->err, "step 9, t = ");
}

static json_t *previews_of(const outcome *ran) { return json_object_get(ran->record, "previews"); }

static const json_t *first_preview(const outcome *ran) {
  return json_object_get(previews_of(ran), text_at(result_at(ran, 0), "digest"));
}

TEST(a_record_has_one_preview_for_each_state_and_none_for_a_timing) {
  const outcome *ran = expect(
      0, "$E verify sod --cells 3 --steps 0 --backend serial,reference --precision fp64,fp32 --json -");
  assert_int_equal(json_object_size(previews_of(ran)), 2);
  const json_t *density = json_array_get(member_at(first_preview(ran), "lines"), 0);
  assert_string_equal(text_at(density, "values.levels"), "//8BAAEA"); /* 65535, 1, 1 */
  assert_near(number_at(density, "values.least"), 0.125, 0);
  assert_true(json_equal(member_at(density, "values"), member_at(density, "exact")));
  assert_null(previews_of(expect(0, "$E bench sod --cells 9 --repeats 1 --backend serial --json -")));
}

TEST(a_long_series_is_thinned_evenly) {
  const outcome *ran = expect(0, "$E run sod --cells 20 --steps 201 --every 1 --backend serial --json -");
  const json_t *frames = member_at(first_preview(ran), "frames"), *frame;
  size_t index;
  assert_int_equal(json_array_size(frames), 52);
  json_array_foreach (frames, index, frame)
    assert_near(number_at(frame, "step"), fmin(4.0 * (double)index, 201), 0);
}

TEST(parts_give_the_same_preview_as_one) {
#ifndef HAVE_PNG
  skip_unless(false, "this build has no libpng");
#endif
  static const char run[] =
      "$E run blast3d --cells 13x900x5 --steps 2 --every 1 --backend serial --json - --parts %d";
  json_t *one = json_incref(previews_of(expect(0, run, 1)));
  const outcome *ran = expect(0, run, 6);
  assert_true(json_equal(one, previews_of(ran)));
  assert_memory_equal(text_at(json_array_get(member_at(first_preview(ran), "frames"), 2), "png"),
                      "iVBORw0KGgo", 11);
  json_decref(one);
}

RUN_TESTS(T(a_pipe_gets_the_first_and_last_states_as_plain_text),
          T(a_terminal_is_redrawn_in_place_in_the_colours_that_it_has),
          T(watching_changes_no_bit_and_leaves_standard_output_to_the_record),
          T(a_record_has_one_preview_for_each_state_and_none_for_a_timing),
          T(a_long_series_is_thinned_evenly), T(parts_give_the_same_preview_as_one))
