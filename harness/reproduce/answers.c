#include "harness/reproduce/answers.h"

#include "harness/input/source_facts.h"
#include "harness/output/record.h"
#include "harness/reproduce/formula.h"

typedef struct {
  const json_t *table;
  const facilities *here;
  run_log log;
  json_t *made;  /* by command line: its "record", or the "kind" and "message" of its failure */
  json_t *lines; /* the record of SOURCE_RUN */

  json_t *reasons, *commands; /* of the row in hand */
  const json_t *first_record;
} inquiry;

static void add_once(json_t *list, json_t *text) {
  size_t index;
  const json_t *other;
  bool is_new = json_string_length(text) > 0;
  json_array_foreach (list, index, other) is_new = is_new && !json_equal(other, text);
  if (is_new) json_array_append(list, text);
  json_decref(text);
}

static const json_t *record_of(inquiry *self, const json_t *run, failure *why) {
  command_line line = table_run_line(run, self->here);
  add_once(self->commands, json_text(line.text));
  if (!json_object_get(self->made, line.text)) {
    json_t *record;
    fprintf(self->log.progress, "  %s\n", line.text);
    bool passed = table_run_perform(run, self->here, json_text_at(self->table, "folder"), &record, why);
    if (passed) *why = (failure){0};
    self->log.note(self->log.context, line.text, record, why);
    json_object_set_new_nocheck(
        self->made, line.text,
        passed ? json_pack("{sO}", "record", record)
               : json_pack("{si so}", "kind", why->kind, "message", json_text(why->message)));
    json_decref(record);
  }
  const json_t *made = json_object_get(self->made, line.text), *record = json_object_get(made, "record");
  if (!record)
    failure_set(why, (failure_kind)json_number_at(made, "kind"), "%s", json_text_at(made, "message"));
  return record;
}

static const json_t *run_named(const inquiry *self, const char *name) {
  return json_object_get(json_object_get(self->table, "runs"), name);
}

static const json_t *find_possible(void *context, const char *name, failure *why) {
  const inquiry *self = context;
  return table_run_is_possible(run_named(self, name), self->here, why) ? json_null() : NULL;
}

static const json_t *find_made(void *context, const char *name, failure *why) {
  inquiry *self = context;
  const json_t *run = run_named(self, name);
  if (!run) return self->lines;
  if (table_run_has_stand_in(run, self->here))
    add_once(self->reasons, json_string("A CPU stands in for the GPU."));
  if (self->here->quick && json_object_get(run, "quick"))
    add_once(self->reasons, json_string("It is scaled down by --quick."));
  const json_t *record = record_of(self, run, why);
  if (!self->first_record) self->first_record = record;
  return record;
}

static const json_t *first_result(const json_t *record) {
  return json_array_get(json_object_get(record, "results"), 0);
}

static double triad_of(const json_t *entry) {
  return json_number_at(json_object_get(entry, "ceilings"), "triad_bytes_per_second");
}

/* Of all the devices of a result. A run within the cache has not measured it, and a tiny profile does. */
static double bandwidth_of(inquiry *self, const json_t *entry) {
  const json_t *placement = json_object_get(entry, "placement"),
               *part = json_array_get(json_object_get(placement, "parts"), 0);
  if (!isnan(triad_of(entry))) return triad_of(entry);
  bool adds_up = json_is_true(json_object_get(placement, "gpu")) ||
                 json_number_at(entry, "parts") * json_number_at(entry, "ranks") == 1;
  if (!adds_up || text_find(json_text_at(part, "backend"), BACKEND_NAMES) <= TARGET_REFERENCE) return NAN;
  json_t *probe = json_pack("{so}", "command",
                            json_sprintf("profile bench2d --backend %s:%.0f --cells 64 --steps 1 --repeats 1",
                                         json_text_at(part, "backend"), json_number_at(part, "device")));
  failure unused;
  double bandwidth = triad_of(first_result(record_of(self, probe, &unused)));
  json_decref(probe);
  return bandwidth * json_number_at(placement, "devices");
}

/* NaN for words, a range or nothing. */
static double number_in(const json_t *row, const char *key) {
  double number;
  failure unused;
  return text_to_number(json_text_at(row, key), &number, &unused) ? number : NAN;
}

static double speed_up_of(const char *unit, double published, double measured) {
  static const char *const times[] = {"ns", "us", "ms", "s", "min", "h", NULL};
  return text_find(unit, times) >= 0   ? published / measured
         : text_has_suffix(unit, "/s") ? measured / published
                                       : NAN;
}

static bool measure(inquiry *self, const json_t *row, double *value, failure *why) {
  const char *formula = json_text_at(row, "measured"), *excuse = json_text_at(row, "unavailable");
  formula_result found = {NAN};
  if (*formula && (!formula_evaluate(formula, find_possible, self, &found, why) ||
                   !formula_evaluate(formula, find_made, self, &found, why)))
    return false;
  *value = found.value;
  if (isfinite(*value)) return true;
  if (*excuse) return FAIL(why, FAILURE_UNAVAILABLE, "%s", excuse);
  return *found.missing ? FAIL(why, FAILURE_UNAVAILABLE, "The record has no figure at %s.", found.missing)
                        : FAIL(why, FAILURE_UNAVAILABLE, "The formula has no finite value.");
}

static json_t *answer_row(inquiry *self, const json_t *row) {
  self->reasons = json_array();
  self->commands = json_array();
  self->first_record = NULL;
  add_once(self->reasons, json_string(json_text_at(self->table, "differs")));
  add_once(self->reasons, json_string(json_text_at(row, "differs")));
  double published = number_in(row, "published"), theirs = 1e9 * number_in(row, "bandwidth"), measured = NAN;
  failure why;
  bool answered = measure(self, row, &measured, &why);
  double ours = answered && theirs > 0 ? bandwidth_of(self, first_result(self->first_record)) : NAN;
  if (!answered) {
    json_array_clear(self->reasons);
    add_once(self->reasons, json_text(why.message));
  }
  const char *label = answered ? json_array_size(self->reasons) ? "analogue" : "same experiment"
                      : why.kind == FAILURE_UNAVAILABLE ? "not available here"
                                                        : "failed";
  const named_number figures[] = {{"published", published},
                                  {"measured", measured},
                                  {"speed_up", speed_up_of(json_text_at(row, "unit"), published, measured)},
                                  {"published_bytes_per_second", theirs},
                                  {"bytes_per_second", ours},
                                  {"expected_speed_up", ours / theirs}};
  json_t *answer = json_pack("{ss ss ss ss so so}", "name", json_text_at(row, "name"), "unit",
                             json_text_at(row, "unit"), "published_text", json_text_at(row, "published"),
                             "label", label, "reasons", self->reasons, "commands", self->commands);
  json_object_update_new(answer, json_of_numbers(figures, COUNT_OF(figures)));
  return answer;
}

json_t *table_answer(const json_t *table, const facilities *here, run_log log) {
  static const char *const copied[] = {"name", "title", "source", "hardware", "baseline", "note"};
  inquiry self = {table, here, log, json_object(), json_loads(source_lines, 0, NULL)};
  json_t *answers = json_object(), *rows = json_array();
  for (int i = 0; i < COUNT_OF(copied); i++)
    json_object_set_new(answers, copied[i], json_string(json_text_at(table, copied[i])));
  size_t index;
  const json_t *row;
  json_array_foreach (json_object_get(table, "rows"), index, row)
    json_array_append_new(rows, answer_row(&self, row));
  json_object_update_new(answers, json_pack("{sb so}", "quick", here->quick, "rows", rows));
  json_decref(self.made);
  json_decref(self.lines);
  return answers;
}
