/* Published and measured side by side, with the reasons for the labels as numbered notes. */
#include "harness/reproduce/answers.h"

#include "harness/output/record.h"
#include "harness/output/table.h"

typedef struct {
  const json_t *rows;
  bool has_speed_ups;
  json_t *notes; /* each reason's number, in the order of their first use */
} sheet;

static void add_figure(table_row *row, const char *prefix, double value) {
  if (isnan(value))
    row_add(row, "-");
  else
    row_add(row, fabs(value) >= 100 && fabs(value) < 1e12 ? "%s%.0f" : "%s%.3g", prefix, value);
}

static void answer_row(const void *context, int index, table_row *row) {
  const sheet *page = context;
  const json_t *answer = json_array_get(page->rows, (size_t)index), *reason;
  const char *published = json_text_at(answer, "published_text");
  row_add(row, "%s", json_text_at(answer, "name"));
  row_add(row, "%s", *published ? published : "-");
  add_figure(row, "", json_number_at(answer, "measured"));
  row_add(row, "%s", json_text_at(answer, "unit"));
  if (page->has_speed_ups) {
    add_figure(row, "x", json_number_at(answer, "speed_up"));
    add_figure(row, "x", json_number_at(answer, "expected_speed_up"));
  }
  short_text marks = {""};
  size_t place;
  json_array_foreach (json_object_get(answer, "reasons"), place, reason) {
    const char *text = json_string_value(reason);
    if (!json_object_get(page->notes, text))
      json_object_set_new(page->notes, text, json_integer((json_int_t)json_object_size(page->notes) + 1));
    TEXT_APPEND(marks.text, " [%.0f]", json_number_at(page->notes, text));
  }
  row_add(row, "%s%s", json_text_at(answer, "label"), marks.text);
}

void answers_print(const json_t *answers, FILE *stream) {
  static const char *const about[] = {"source", "hardware", "baseline", "note"};
  sheet page = {json_object_get(answers, "rows"), false, json_object()};
  size_t index;
  const json_t *answer;
  json_array_foreach (page.rows, index, answer)
    page.has_speed_ups |=
        json_number_at(answer, "speed_up") > 0 || json_number_at(answer, "expected_speed_up") > 0;
  fputc('\n', stream);
  for (int i = 0; i < COUNT_OF(about); i++)
    if (*json_text_at(answers, about[i]))
      fprintf(stream, "%-8s  %s\n", about[i], json_text_at(answers, about[i]));
  fputc('\n', stream);
  table_print_all(page.has_speed_ups ? "row|>published|>measured|unit|>speed-up|>by bandwidth|label"
                                     : "row|>published|>measured|unit|label",
                  (int)json_array_size(page.rows), answer_row, &page, stream);
  fputc('\n', stream);
  const char *text;
  const json_t *number;
  json_object_foreach (page.notes, text, number)
    fprintf(stream, "[%lld] %s\n", json_integer_value(number), text);
  json_decref(page.notes);
}
