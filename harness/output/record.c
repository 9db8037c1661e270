#include "harness/output/record.h"

#include "harness/cli/version.h"
#include "harness/measure/topology.h"
#include "harness/output/explain.h"
#include "harness/output/mesh_report.h"
#include "harness/output/profile_report.h"
#include "harness/run/kept_groups.h"
#include "harness/workloads/workload.h"
#include "support/host.h"
#include "support/plugin.h"
#include "support/safe_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

json_t *json_number_or_null(double value) { return isfinite(value) ? json_real(value) : json_null(); }

/* A file's name, or a port's message, can hold any bytes. */
json_t *json_text(const char *text) {
  json_t *valid = json_string(text);
  char *plain = valid ? NULL : strdup(text);
  if (!plain) return valid;
  for (char *c = plain; *c; c++)
    if (*c & 0x80) *c = '?';
  valid = json_string(plain);
  free(plain);
  return valid;
}

const char *json_text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

double json_number_at(const json_t *object, const char *key) {
  const json_t *number = json_object_get(object, key);
  return json_is_number(number) ? json_number_value(number) : NAN;
}

json_t *json_of_numbers(const named_number *numbers, int count) {
  json_t *object = json_object();
  for (int i = 0; i < count; i++)
    json_object_set_new(object, numbers[i].name, json_number_or_null(numbers[i].value));
  return object;
}

static json_t *hexadecimal(uint64_t value) { return json_sprintf("%016" PRIx64, value); }

static json_t *integers(const int64_t *values, int count) {
  json_t *array = json_array();
  for (int i = 0; i < count; i++) json_array_append_new(array, json_integer(values[i]));
  return array;
}

json_t *record_create(const char *command) {
  char date[32];
  struct tm now;
  strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &now));
  return json_pack("{si ss ss s{} s{ss ss ss ss} s[] s[]}", "format", RECORD_FORMAT, "command", command,
                   "date", date, "machine", "build", "version", EULERMARK_VERSION, "commit", build_commit,
                   "compiler", build_compiler, "flags", build_flags, "results", "checks");
}

static json_t *describe_device(const device_info *info) {
  return json_pack("{so ss so ss sb si sI sI sb}", "name", json_text(info->name), "uuid", info->uuid,
                   "driver", json_text(info->driver), "architecture", info->architecture, "gpu", info->is_gpu,
                   "units", info->units, "memory_bytes", (json_int_t)info->memory, "cache_bytes",
                   (json_int_t)info->cache_bytes, "fp64", info->has_fp64);
}

static json_t *describe_topology(void) {
  failure why = {.message = "hwloc could not read this machine"};
  topology found;
  const topology_plugin *hwloc = plugin_load("topology-hwloc", "topology_entry", 0, &why);
  if (!hwloc || !hwloc->describe(&found)) return json_pack("{so}", "reason", json_text(why.message));
  return json_pack("{si si si si so ss}", "packages", found.packages, "numa_nodes", found.numa_nodes, "cores",
                   found.cores, "hardware_threads", found.hardware_threads, "cache_bytes",
                   integers(found.cache_bytes, 3), "binding", found.binding);
}

void record_describe_machine(json_t *record, const device_catalog *catalog) {
  json_t *backends = json_object();
  for (int kind = 0; kind < TARGET_PORT; kind++) {
    const backend_devices *found = &catalog->backends[kind];
    if (!found->probed) continue;
    json_t *devices = json_array();
    for (int i = 0; i < found->count; i++)
      json_array_append_new(devices, describe_device(&found->devices[i]));
    json_object_set_new(backends, BACKEND_NAMES[kind],
                        json_pack("{so so?}", "devices", devices, "reason",
                                  found->count ? NULL : json_text(found->absent.message)));
  }
  struct utsname system = {0};
  uname(&system);
  json_object_update_new(json_object_get(record, "machine"),
                         json_pack("{so so so ss si si ss? so so}", "host", json_text(system.nodename),
                                   "system", json_sprintf("%s %s", system.sysname, system.release),
                                   "processor", json_text(host_processor_name().text), "architecture",
                                   system.machine, "cores", host_core_count(), "ranks", world()->ranks, "mpi",
                                   world_network() ? world()->library : NULL, "topology", describe_topology(),
                                   "backends", backends));
}

static json_t *describe_key(const trial *plan) {
  const setup *job = &plan->job;
  const target *first = &plan->targets[0];
  const flow_case *flow = &job->flow;
  bool any_backend = false;
  for (int i = 0; i < plan->local_parts; i++)
    any_backend = any_backend || target_is_backend(&plan->targets[i]);
  return json_pack(
      "{so ss so so? si ss so? ss ss ss? ss? ss? ss? ss? sI so si si ss}", "case", json_text(flow->name),
      "workload", job->kind->name, "case_hash", hexadecimal(job->hash), "seed",
      flow->roughness.amplitude > 0 ? json_integer(flow->roughness.seed) : NULL, "scheme_version",
      job->kind->scheme_version, "backend", explain_placement(plan).text, "port",
      first->kind == TARGET_PORT ? json_text(*first->port_name ? first->port_name : first->path) : NULL,
      "precision", job->real_bytes == 8 ? "fp64" : "fp32", "math", job->fast_math ? "fast" : "strict",
      "variant", any_backend ? VARIANT_NAMES[plan->settings.variant] : NULL, "layout",
      any_backend && job->kind->has_layouts ? LAYOUT_NAMES[plan->settings.layout] : NULL, "limiter",
      job->kind->has_schemes ? LIMITER_NAMES[flow->limiter] : NULL, "integrator",
      job->kind->has_schemes ? INTEGRATOR_NAMES[flow->integrator - 1] : NULL, "reconstruction",
      flow->reconstruction != RECONSTRUCTION_MUSCL ? RECONSTRUCTION_NAMES[flow->reconstruction] : NULL,
      "cells", (json_int_t)job->cells, "grid",
      job->elements ? integers(&job->cells, 1) : integers(job->mesh.cells, job->mesh.dimensions), "parts",
      plan->local_parts, "ranks", plan->ranks, "memory",
      first->info.has_groups ? MEMORY_NAMES[plan->settings.arrays] : "host");
}

static json_t *describe_totals(const result *found) {
  json_t *totals = json_object();
  for (const named_total *total = found->totals; total < found->totals + found->total_count; total++)
    json_object_set_new(totals, total->name, json_number_or_null(total->value));
  return totals;
}

static json_t *describe_errors(const result *found) {
  static const char *const names[ERROR_QUANTITIES] = {"density", "velocity", "pressure"};
  json_t *errors = json_object();
  for (int quantity = 0; quantity < ERROR_QUANTITIES; quantity++) {
    error_norms norms = found->errors[quantity];
    json_object_set_new(errors, names[quantity],
                        json_pack("{so so so}", "l1", json_number_or_null(norms.l1), "l2",
                                  json_number_or_null(norms.l2), "maximum",
                                  json_number_or_null(norms.maximum)));
  }
  return errors;
}

static json_t *describe_mismatch(const trial *plan, const mismatch *first) {
  int dimensions = plan->job.points.dimensions;
  return json_pack("{sI sb so? so? so so? so so so sI ss? so}", "step", (json_int_t)first->step, "is_first",
                   first->at_first_step, "stage", first->stage ? json_integer(first->stage) : NULL, "kernel",
                   first->stage ? json_text(first->kernel) : NULL, "field", json_text(first->field), "cell",
                   first->has_cell ? integers(first->cell, dimensions) : NULL, "expected",
                   json_sprintf("%.17g", first->expected), "found", json_sprintf("%.17g", first->value),
                   "ulps",
                   json_number_or_null(ulps_between(first->expected, first->value, plan->job.real_bytes)),
                   "cells_differing", (json_int_t)first->extent.differing, "cluster",
                   first->extent.differing ? comparison_cluster(&first->extent) : NULL, "replay",
                   json_text(explain_replay(plan, first).text));
}

static json_t *describe_timing(const result *found, double cell_steps) {
  estimate seconds = estimate_of(&found->repeats);
  json_t *samples = json_array();
  for (int i = 0; i < found->repeats.count; i++)
    json_array_append_new(samples, json_real(found->repeats.values[i]));
  return json_pack("{sf s[ff] sf sb so sf sf}", "seconds", seconds.median, "interval",
                   cell_steps / seconds.high, cell_steps / seconds.low, "confidence", seconds.confidence,
                   "noisy", estimate_is_noisy(seconds), "samples", samples, "exchange_seconds",
                   found->exchange_seconds, "reduce_seconds", found->reduce_seconds);
}

static json_t *describe_placement(const trial *plan) {
  json_t *parts = json_array(), *identities = json_array();
  for (int i = 0; i < plan->devices->count; i++)
    json_array_append_new(identities, json_text(plan->devices->identities[i].text));
  for (int i = 0; i < plan->local_parts; i++) {
    const target *place = &plan->targets[i];
    instance part;
    device_choice choice = trial_choice(plan, i);
    instance_outline(&part, &plan->job, &plan->cut, i);
    json_array_append_new(
        parts, json_pack("{ss si ss ss si sI so?}", "backend", target_name(place), "device", place->index,
                         "uuid", place->info.uuid, "architecture", place->info.architecture, "units",
                         place->info.units, "cells", (json_int_t)box_size(part.cells), "device_bytes",
                         target_is_backend(place)
                             ? json_integer(plan->job.kind->tuned->bytes(&part.problem, &choice))
                             : NULL));
  }
  return json_pack("{s[iii] ss sb si sb so so}", "split", plan->cut.counts[0], plan->cut.counts[1],
                   plan->cut.counts[2], "halos", plan->direct_halos ? "device" : "host", "gpu",
                   plan->targets[0].info.is_gpu, "devices", plan->devices->count, "shares_gpu",
                   explain_shares_gpu(plan), "parts", parts, "identities", identities);
}

json_t *record_add_result(json_t *record, const trial *plan, const result *found) {
  bool timed = result_has_speed(found), ran = found->has_state;
  double cell_steps = (double)plan->job.cells * (double)found->steps;
  json_t *entry = describe_key(plan);
  json_object_update_new(
      entry, json_pack("{so ss so? sI so? so? so? so? so? s[]}", "device", json_text(found->device),
                       "verdict", VERDICT_NAMES[found->verdict], "reason",
                       found->verdict <= VERDICT_SKIPPED ? json_text(found->why.message) : NULL, "steps",
                       (json_int_t)found->steps, "simulated_time", json_number_or_null(found->time), "volume",
                       ran ? json_number_or_null(found->volume) : NULL, "digest",
                       ran ? hexadecimal(found->digest) : NULL, "cell_steps_per_second",
                       timed ? json_number_or_null(cell_steps / estimate_of(&found->repeats).median) : NULL,
                       "totals", ran ? describe_totals(found) : NULL, "kernels"));
  json_object_set_new(entry, "group", json_string(text_of_group(plan->settings.group).text));
  if (found->coverage > 0)
    json_object_set_new(entry, "check",
                        json_pack("{ss sf so? so?}", "method", CHECK_NAMES[plan->method], "coverage",
                                  found->coverage, "tolerance",
                                  plan->tolerant ? json_real(found->tolerance) : NULL, "tolerance_used",
                                  plan->tolerant ? json_number_or_null(found->tolerance_used) : NULL));
  if (found->has_errors) json_object_set_new(entry, "errors", describe_errors(found));
  if (found->first.found) json_object_set_new(entry, "mismatch", describe_mismatch(plan, &found->first));
  if (timed) json_object_set_new(entry, "timing", describe_timing(found, cell_steps));
  if (ran)
    json_object_update_new(entry,
                           json_pack("{sf sf so}", "setup_seconds", found->setup_seconds, "read_seconds",
                                     found->read_seconds, "placement", describe_placement(plan)));
  if (ran) mesh_add_to_record(entry, plan, found);
  profile_add_to_record(entry, plan, found);
  if (ran && plan->settings.outputs.previews)
    preview_move_to_record(plan->settings.outputs.previews, found->digest, json_text_at(entry, "digest"),
                           record);
  json_array_append_new(json_object_get(record, "results"), entry);
  return entry;
}

void record_add_check(json_t *record, const check_outcome *check) {
  const char *outcome = check->skipped ? "skipped" : check_passed(check) ? "passed" : "failed";
  json_t *refinement =
      check->cells[0] > 0
          ? json_pack("{s[ff] s[oo]}", "cells", check->cells[0], check->cells[1], "errors",
                      json_number_or_null(check->errors[0]), json_number_or_null(check->errors[1]))
          : NULL;
  json_array_append_new(json_object_get(record, "checks"),
                        json_pack("{so ss so so so so*}", "name", json_text(check->name), "verdict", outcome,
                                  "value", json_number_or_null(check->value),
                                  check->is_least ? "least" : "most", json_number_or_null(check->bound),
                                  "detail", json_text(check->detail), "refinement", refinement));
}

bool record_write(const json_t *record, const char *path, FILE *standard_output, failure *why) {
  safe_file file;
  if (!safe_file_open_or_use(&file, path, standard_output, why)) return false;
  json_dumpf(record, file.stream, JSON_INDENT(1));
  fputc('\n', file.stream);
  return safe_file_close(&file, true, why);
}

result_label record_label(const json_t *entry) {
  static const char *const keys[] = {"backend", "port",           "precision", "math",       "variant",
                                     "layout",  "reconstruction", "limiter",   "integrator", "architecture"};
  result_label label;
  TEXT_FORMAT(label.text, "%s", json_text_at(entry, "case"));
  size_t axis;
  const json_t *extent;
  json_array_foreach (json_object_get(entry, "grid"), axis, extent)
    TEXT_APPEND(label.text, "%c%lld", axis ? 'x' : ' ', json_integer_value(extent));
  for (int i = 0; i < COUNT_OF(keys); i++)
    if (*json_text_at(entry, keys[i])) TEXT_APPEND(label.text, " %s", json_text_at(entry, keys[i]));
  if (text_find(json_text_at(entry, "memory"), MEMORY_NAMES) > 0)
    TEXT_APPEND(label.text, " %s", json_text_at(entry, "memory"));
  if (json_number_at(entry, "parts") > 1)
    TEXT_APPEND(label.text, " %.0f parts", json_number_at(entry, "parts"));
  if (json_number_at(entry, "ranks") > 1)
    TEXT_APPEND(label.text, " %.0f ranks", json_number_at(entry, "ranks"));
  return label;
}
