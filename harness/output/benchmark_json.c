#include "harness/output/benchmark_json.h"

/* An iteration is one run of the case, and an item is a cell-step. */
static json_t *describe_run(const json_t *entry, size_t family, size_t repeats, double seconds) {
  result_label name = record_label(entry);
  for (char *c = name.text; *c; c++)
    if (*c == ' ') *c = '/';
  return json_pack("{so so sI si ss sI si si sf sf ss sf}", "name", json_text(name.text), "run_name",
                   json_text(name.text), "family_index", (json_int_t)family, "per_family_instance_index", 0,
                   "run_type", "iteration", "repetitions", (json_int_t)repeats, "threads", 1, "iterations", 1,
                   "real_time", 1e3 * seconds, "cpu_time", 1e3 * seconds, "time_unit", "ms",
                   "items_per_second",
                   json_number_at(entry, "cells") * json_number_at(entry, "steps") / seconds);
}

json_t *benchmark_json_of(const json_t *record) {
  json_t *runs = json_array();
  const json_t *machine = json_object_get(record, "machine"), *entry, *sample;
  size_t family, repeat;
  json_array_foreach (json_object_get(record, "results"), family, entry) {
    const json_t *samples = json_object_get(json_object_get(entry, "timing"), "samples");
    json_array_foreach (samples, repeat, sample) {
      json_t *run = describe_run(entry, family, json_array_size(samples), json_number_value(sample));
      json_object_set_new(run, "repetition_index", json_integer((json_int_t)repeat));
      json_array_append_new(runs, run);
    }
  }
  return json_pack("{s{ss ss ss sO s[]} so}", "context", "date", json_text_at(record, "date"), "host_name",
                   json_text_at(machine, "host"), "executable", "eulermark", "num_cpus",
                   json_object_get(machine, "cores"), "caches", "benchmarks", runs);
}
