/* `compare`: a regression gate on one machine, or ratios between two. Bundles go on to ranking.c. */
#include "harness/cli/command.h"

#include "harness/input/record_file.h"

/* All that decides a result, and what it ran on. */
static const char *const KEY[] = {"case",         "case_hash", "seed",          "scheme_version", "backend",
                                  "port",         "precision", "math",          "variant",        "limiter",
                                  "integrator",   "grid",      "parts",         "ranks",          "memory",
                                  "architecture", "layout",    "reconstruction"};

/* A tool that has rewritten a record may give 1.0 for 1, and an older record lacks what is now null. */
static bool same_value(const json_t *x, const json_t *y) {
  if (!x || !y) return x == y || json_is_null(x ? x : y);
  if (json_is_integer(x) != json_is_integer(y) && json_is_number(x) && json_is_number(y))
    return json_number_value(x) == json_number_value(y);
  if (!json_is_array(x) || json_array_size(x) != json_array_size(y)) return x == y || json_equal(x, y);
  for (size_t i = 0; i < json_array_size(x); i++)
    if (!same_value(json_array_get(x, i), json_array_get(y, i))) return false;
  return true;
}

static bool same_member(const json_t *a, const json_t *b, const char *name) {
  return same_value(json_object_get(a, name), json_object_get(b, name));
}

static bool same_key(const json_t *a, const json_t *b, bool any_backend) {
  for (int i = 0; i < COUNT_OF(KEY); i++)
    if (!same_member(a, b, KEY[i]) && !(any_backend && strcmp(KEY[i], "backend") == 0)) return false;
  return true;
}

static bool ran_on_gpu(const json_t *entry) {
  return json_is_true(json_object_get(json_object_get(entry, "placement"), "gpu"));
}

/* Takes the match out of `candidates`, so that two devices of one backend pair off in order. Another
 * backend's result matches only on other hardware, so that a GPU which has gone missing still fails the gate.
 */
static json_t *take_match(const json_t *old, json_t *candidates, bool any_backend, bool same_host) {
  size_t index;
  json_t *candidate;
  json_array_foreach (candidates, index, candidate) {
    bool is_another_gpu = ran_on_gpu(old) && ran_on_gpu(candidate) && !same_member(old, candidate, "device");
    if (!same_key(old, candidate, any_backend && (!same_host || is_another_gpu))) continue;
    json_array_remove(candidates, index);
    return candidate;
  }
  return NULL;
}

static bool has_verdict(const json_t *entry, const char *verdict) {
  return strcmp(json_text_at(entry, "verdict"), verdict) == 0;
}
static bool is_verified(const json_t *entry) {
  return has_verdict(entry, "bitwise") || has_verdict(entry, "tolerance");
}

/* An interval that does not hold the speed says nothing of it. */
static estimate speed_of(const json_t *entry) {
  const json_t *timing = json_object_get(entry, "timing"), *interval = json_object_get(timing, "interval");
  double speed = is_verified(entry) ? json_number_at(entry, "cell_steps_per_second") : NAN;
  double low = json_number_value(json_array_get(interval, 0)),
         high = json_number_value(json_array_get(interval, 1));
  return low > 0 && low <= speed && speed <= high ? (estimate){speed, low, high}
                                                  : (estimate){speed, speed, speed};
}

/* Noise only ever slows a repeat, so the fastest says most about the code. */
typedef struct {
  double gain;  /* its speed over the median's */
  double doubt; /* how far behind it the next one is */
} peak;

static peak peak_of(const json_t *entry) {
  const json_t *timing = json_object_get(entry, "timing"), *sample;
  double first = INFINITY, second = INFINITY;
  size_t index;
  json_array_foreach (json_object_get(timing, "samples"), index, sample) {
    second = fmin(second, fmax(first, json_number_value(sample)));
    first = fmin(first, json_number_value(sample));
  }
  double gain = json_number_at(timing, "seconds") / first;
  return first > 0 && gain >= 1 ? (peak){gain, isfinite(second) ? 1 - first / second : 0} : (peak){1, 0};
}

static const char *new_spill(const json_t *old, const json_t *new) {
  size_t i, j;
  const json_t *before, *after;
  json_array_foreach (json_object_get(new, "kernels"), i, after)
    json_array_foreach (json_object_get(old, "kernels"), j, before)
      if (same_member(before, after, "name") &&
          json_number_at(after, "spill_bytes") > json_number_at(before, "spill_bytes"))
        return json_text_at(after, "name");
  return NULL;
}

/* A host that others share drifts between runs by more than its repeats show; a GPU does not. */
static double threshold_for(const command_context *self, const json_t *entry) {
  if (self->given.threshold >= 0) return self->given.threshold / 100;
  return ran_on_gpu(entry) ? 0.03 : 0.3;
}

static const char *judge(const command_context *self, const json_t *old, const json_t *new, bool same_machine,
                         check_outcome *check) {
  if (!new) return "it is missing from the new record";
  if (has_verdict(new, "failed") || has_verdict(new, "skipped"))
    return json_text_at(new, "reason")[0] ? json_text_at(new, "reason") : "it did not pass";
  if (is_verified(old) && !is_verified(new)) return "it is no longer checked";
  bool has_fixed_bits = !has_verdict(old, "tolerance") && !has_verdict(new, "tolerance") &&
                        strcmp(json_text_at(old, "math"), "fast") != 0;
  if (has_fixed_bits && *json_text_at(old, "digest") && !same_member(old, new, "digest"))
    return "its digest has changed";
  const char *spilled = same_machine ? new_spill(old, new) : NULL;
  if (spilled) TEXT_FORMAT(check->detail, "kernel %s", spilled);
  if (spilled) return "a new spill";

  estimate before = speed_of(old), after = speed_of(new);
  if (isnan(before.median)) return NULL;
  if (isnan(after.median)) return "it has no speed any more";
  double ratio = after.median / before.median, threshold = threshold_for(self, old);
  TEXT_FORMAT(check->detail, "x%.3f (%.3f to %.3f): %.4g to %.4g M cell-steps/s", ratio,
              after.low / before.high, after.high / before.low, before.median / 1e6, after.median / 1e6);
  json_array_append_new(json_object_get(self->record, "ratios"),
                        json_pack("{so so s[oo]}", "name", json_text(check->name), "ratio",
                                  json_number_or_null(ratio), "interval",
                                  json_number_or_null(after.low / before.high),
                                  json_number_or_null(after.high / before.low)));
  peak old_peak = peak_of(old), new_peak = peak_of(new);
  bool slower =
      ratio < 1 && ratio * new_peak.gain / old_peak.gain < 1 - threshold - old_peak.doubt - new_peak.doubt;
  return same_machine && slower ? "slower" : NULL;
}

static bool is_same_machine(const json_t *old, const json_t *new) {
  const json_t *before = json_object_get(old, "machine"), *after = json_object_get(new, "machine");
  return same_member(before, after, "processor") && same_member(before, after, "cores");
}

static void compare_records(command_context *self, const json_t *old, const json_t *new) {
  json_t *candidates = json_copy(json_object_get(new, "results"));
  const json_t *entry;
  size_t index;
  bool same_host = is_same_machine(old, new);
  if (!same_host)
    fputs("The records are of different machines: speeds are compared, and not judged.\n", self->out);
  json_object_set_new(self->record, "ratios", json_array());
  json_t *matches = json_array();
  json_array_foreach (json_object_get(old, "results"), index, entry) {
    json_t *match = has_verdict(entry, "skipped") ? NULL : take_match(entry, candidates, false, same_host);
    json_array_append(matches, match ? match : json_null());
  }
  json_array_foreach (json_object_get(old, "results"), index, entry) {
    if (has_verdict(entry, "skipped")) continue;
    const json_t *match = json_array_get(matches, index);
    if (json_is_null(match)) match = take_match(entry, candidates, true, same_host);
    check_outcome check = {0};
    TEXT_FORMAT(check.name, "%s", record_label(entry).text);
    const char *fault = judge(self, entry, match, same_host && same_member(entry, match, "device"), &check);
    if (match && !same_member(entry, match, "device"))
      TEXT_APPEND(check.detail, ", on %s against %s", json_text_at(match, "device"),
                  json_text_at(entry, "device"));
    if (fault) TEXT_APPEND(check.detail, "%s%s", *check.detail ? ": " : "", fault);
    check.value = fault != NULL;
    command_note_check(self, &check);
    self->ports_verified++;
  }
  json_array_foreach (candidates, index, entry) {
    check_outcome check = {
        .detail = "it is only in the new record", .value = 1, .skipped = !has_verdict(entry, "failed")};
    TEXT_FORMAT(check.name, "%s", record_label(entry).text);
    command_note_check(self, &check);
  }
  json_decref(candidates);
  json_decref(matches);
}

bool command_compare(command_context *self, failure *why) {
  const options *given = &self->given;
  json_t *records[MOST_OPERANDS] = {0};
  int count = 0, bundles = 0;
  for (; count < given->operand_count && (records[count] = record_read(given->operands[count], why)); count++)
    bundles += json_object_get(records[count], "score") != NULL;
  bool compared = count == given->operand_count;
  if (compared && (bundles == count || count > 2 || given->price_count))
    compared = rank_bundles(self, records, why);
  else if (compared)
    compare_records(self, records[0], records[1]);
  for (int i = 0; i < count; i++) json_decref(records[i]);
  return compared;
}
