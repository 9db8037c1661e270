/* `tune`, and the groups that it keeps. */
#include "tests/support/testing.h"

#define KEPT "EULERMARK_GROUPS=\"$T/new folder/groups.json\" $E "
#define RUN "run bench2d --cells 40 --steps 2 --backend serial --json -"

TEST(each_group_is_verified_and_the_choice_serves_later_runs) {
  const outcome *ran =
      expect(0, KEPT "tune bench2d --cells 40 --steps 2 --repeats 1 --backend serial --json -");
  assert_verdicts(ran, 6, "bitwise");
  size_t index;
  const json_t *entry, *chosen = result_at(ran, 0);
  double default_speed = number_at(chosen, "cell_steps_per_second");
  json_array_foreach (member_at(ran->record, "results"), index, entry) {
    double speed = number_at(entry, "cell_steps_per_second");
    if (0.98 * speed > default_speed && speed > number_at(chosen, "cell_steps_per_second")) chosen = entry;
  }
  short_text group, digest;
  TEXT_FORMAT(group.text, "%s", text_at(chosen, "group"));
  TEXT_FORMAT(digest.text, "%s", text_at(chosen, "digest"));
  entry = result_at(expect(0, KEPT RUN), 0);
  assert_string_equal(text_at(entry, "group"), group.text);
  assert_string_equal(text_at(entry, "digest"), digest.text);
}

TEST(a_kept_group_holds_for_its_own_scheme_and_yields_to_the_option) {
  const json_t *entry = result_at(expect(0, "$E " RUN), 0);
  expect(0,
         "mkdir -p \"$T/new folder\"; echo '{\"serial, %s, 2D, fp64, runge-kutta\": \"17\"}' >\"$T/new "
         "folder/groups.json\"",
         text_at(entry, "device"));
  assert_string_equal(text_at(result_at(expect(0, KEPT RUN), 0), "group"), "17");
  assert_string_equal(text_at(result_at(expect(0, KEPT RUN " --group 9x1x3"), 0), "group"), "9x1x3");
  assert_string_equal(text_at(result_at(expect(0, KEPT RUN " --precision fp32"), 0), "group"), "default");
}

TEST(bad_input_is_named) {
  assert_contains(expect(2, "printf '{\\n\"a' >$T/cut.json; EULERMARK_GROUPS=$T/cut.json $E " RUN)->err,
                  "cut.json:2");
  assert_contains(expect(2, KEPT "tune sod --backend reference")->err, "not as the reference");
}

RUN_TESTS(T(each_group_is_verified_and_the_choice_serves_later_runs),
          T(a_kept_group_holds_for_its_own_scheme_and_yields_to_the_option), T(bad_input_is_named))
