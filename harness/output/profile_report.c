#include "harness/output/profile_report.h"

#include "harness/measure/meter.h"
#include "harness/output/table.h"

#include <inttypes.h>

typedef struct {
  const trial *plan;
  const result *found;
} subject;

static roofline_point point_of(const subject *of, const profile_row *row) {
  return roofline_of(row, of->found->has_limits ? &of->found->limits : NULL, of->plan->job.real_bytes);
}

static double share_of_steps(const subject *of, const profile_row *row) {
  return row->phase == PHASE_STEPS ? row->seconds / profile_step_seconds(&of->found->kernels) : NAN;
}

/* Negative and NaN both mean that there is no figure. */
static void add_figure(table_row *row, double value, int decimals, const char *unit) {
  if (value >= 0 && isfinite(value))
    row_add(row, "%.*f%s", decimals, value, unit);
  else
    row_add(row, "-");
}

static void time_row(const void *context, int index, table_row *row) {
  const subject *of = context;
  const profile_row *kernel = &of->found->kernels.rows[index];
  roofline_point point = point_of(of, kernel);
  row_add(row, "%s", PHASE_NAMES[kernel->phase]);
  row_add(row, "%s", kernel->resources.name);
  row_add(row, "%" PRId64, kernel->calls);
  row_add(row, "%s", text_of_seconds(kernel->seconds).text);
  add_figure(row, 100 * share_of_steps(of, kernel), 1, "%");
  row_add(row, "%s", kernel->bytes > 0 ? text_of_bytes(kernel->bytes).text : "-");
  add_figure(row, point.bytes_per_second / 1e9, 1, "");
  add_figure(row, point.flops_per_second / 1e9, 1, "");
  add_figure(row, point.intensity, 2, "");
  add_figure(row, 100 * point.share, 0, "%");
  row_add(row, "%s", point.limit ? point.limit : "-");
}

static bool has_resources(const profile_row *kernel) {
  return kernel->phase == PHASE_STEPS && kernel->resources.local_bytes >= 0;
}

static void resource_row(const void *context, int index, table_row *row) {
  const profile_row *kernel = &((const subject *)context)->found->kernels.rows[index];
  const kernel_resources *uses = &kernel->resources;
  if (!has_resources(kernel)) return;
  row_add(row, "%s", uses->name);
  const int figures[] = {uses->group_size, uses->registers, uses->spill_bytes, uses->private_bytes,
                         uses->local_bytes};
  for (int i = 0; i < COUNT_OF(figures); i++) add_figure(row, figures[i], 0, "");
  add_figure(row, 100 * uses->occupancy, 0, "%");
  row_add(row, "%s", *uses->occupancy_limit ? uses->occupancy_limit : "-");
}

static void counter_row(const void *context, int index, table_row *row) {
  const profile_row *kernel = &((const subject *)context)->found->kernels.rows[index];
  if (!kernel->is_counted) return;
  row_add(row, "%s", kernel->resources.name);
  add_figure(row, kernel->counted.dram_bytes / kernel->seconds / 1e9, 1, "");
  add_figure(row, kernel->counted.dram_bytes / kernel->bytes, 2, "");
  add_figure(row, kernel->counted.fp64_flops / kernel->seconds / 1e9, 1, "");
  add_figure(row, kernel->counted.fp32_flops / kernel->seconds / 1e9, 1, "");
  add_figure(row, 100 * kernel->counted.occupancy, 0, "%");
}

static void print_ceilings(const ceilings *limits, FILE *stream) {
  fprintf(stream, "ceilings: copy %.1f, triad %.1f, in place %.1f GB/s; ", limits->copy / 1e9,
          limits->triad / 1e9, limits->update / 1e9);
  if (!isnan(limits->fp64_flops)) fprintf(stream, "fp64 %.1f, ", limits->fp64_flops / 1e9);
  fprintf(stream, "fp32 %.1f GFLOP/s; launch %s", limits->fp32_flops / 1e9,
          text_of_seconds(limits->launch_seconds).text);
  if (!isnan(limits->to_device))
    fprintf(stream, "; to the device %.1f, to the host %.1f GB/s", limits->to_device / 1e9,
            limits->to_host / 1e9);
  fputc('\n', stream);
}

static void print_notes(const result *found, FILE *stream) {
  const profile *table = &found->kernels;
  const timing_notes *notes = &table->notes;
  fprintf(stream, "\ntimes: %s%s", notes->source, table->is_cut_short ? ", of the first calls only" : "");
  if (found->repeats.count > 0)
    fprintf(stream, "; traced, the steps took %+.1f%%",
            100 * (table->traced_seconds / estimate_of(&found->repeats).median - 1));
  fputc('\n', stream);
  if (found->has_limits) print_ceilings(&found->limits, stream);
  if (notes->counts_migrations)
    fprintf(stream,
            "page migrations: %s to the device, %s to the host; %" PRId64 " device and %" PRId64
            " host faults\n",
            text_of_bytes((double)notes->bytes_to_device).text,
            text_of_bytes((double)notes->bytes_to_host).text, notes->device_faults, notes->host_faults);
  if (table->not_counted.kind) fprintf(stream, "no counters: %s\n", table->not_counted.message);
  if (found->power.absent.kind) fprintf(stream, "no energy: %s\n", found->power.absent.message);
  if (*found->power.source)
    fprintf(stream, "energy: %.3g J a cell-step, %.0f W (%s)\n", found->power.joules_per_cell_step,
            found->power.watts, found->power.source);
}

void profile_print(const trial *plan, const result *found, FILE *stream) {
  const subject of = {plan, found};
  const profile *table = &found->kernels;
  bool resources = false, counters = false, ran = found->has_state;
  if (table->row_count == 0 || found->verdict == VERDICT_FAILED) return;
  for (int i = 0; i < table->row_count; i++) {
    resources = resources || has_resources(&table->rows[i]);
    counters = counters || table->rows[i].is_counted;
  }
  const struct {
    bool wanted;
    const char *headings;
    void (*fill)(const void *context, int index, table_row *row);
  } tables[] = {
      {ran, "phase|kernel or copy|>calls|>time|>share|>bytes|>GB/s|>GFLOP/s|>flops/byte|>of roofline|limit",
       time_row},
      {resources, "kernel|>group|>registers|>spill B|>private B|>shared B|>occupancy|limited by",
       resource_row},
      {counters, "counted|>DRAM GB/s|>of modelled|>fp64 GFLOP/s|>fp32 GFLOP/s|>occupancy", counter_row}};
  for (int i = 0; i < COUNT_OF(tables); i++) {
    if (!tables[i].wanted) continue;
    fputc('\n', stream);
    table_print_all(tables[i].headings, table->row_count, tables[i].fill, &of, stream);
  }
  if (ran) print_notes(found, stream);
  fputc('\n', stream);
}

static json_t *count_or_null(int count) { return count >= 0 ? json_integer(count) : json_null(); }

static json_t *describe_row(const subject *of, const profile_row *row) {
  static const char *const kinds[] = {"kernel", "copy", "host"};
  const kernel_resources *uses = &row->resources;
  const kernel_counters *counted = &row->counted;
  roofline_point point = point_of(of, row);
  double ran = row->calls > 0 ? 1 : NAN;
  json_t *entry = json_pack(
      "{ss ss ss sI ss? ss? so?}", "name", uses->name, "kind", kinds[row->kind], "phase",
      PHASE_NAMES[row->phase], "calls", (json_int_t)row->calls, "limit", point.limit, "occupancy_limit",
      *uses->occupancy_limit ? uses->occupancy_limit : NULL, "counted",
      row->is_counted ? json_pack("{so so so so}", "dram_bytes", json_number_or_null(counted->dram_bytes),
                                  "fp32_flops", json_number_or_null(counted->fp32_flops), "fp64_flops",
                                  json_number_or_null(counted->fp64_flops), "occupancy",
                                  json_number_or_null(counted->occupancy))
                      : NULL);
  const named_number figures[] = {{"seconds", ran * row->seconds},
                                  {"share", share_of_steps(of, row)},
                                  {"modelled_bytes", row->kind == ROW_HOST ? NAN : ran * row->bytes},
                                  {"modelled_flops", row->kind == ROW_KERNEL ? ran * row->flops : NAN},
                                  {"bytes_per_second", point.bytes_per_second},
                                  {"flops_per_second", point.flops_per_second},
                                  {"flops_per_byte", point.intensity},
                                  {"roofline_share", point.share},
                                  {"occupancy", uses->occupancy >= 0 ? uses->occupancy : NAN}};
  json_object_update_new(entry, json_of_numbers(figures, COUNT_OF(figures)));
  json_object_update_new(entry, json_pack("{so so so so so so}", "group_size",
                                          count_or_null(row->kind == ROW_KERNEL ? uses->group_size : -1),
                                          "registers", count_or_null(uses->registers), "scalar_registers",
                                          count_or_null(uses->scalar_registers), "spill_bytes",
                                          count_or_null(uses->spill_bytes), "private_bytes",
                                          count_or_null(uses->private_bytes), "shared_bytes",
                                          count_or_null(uses->local_bytes)));
  return entry;
}

static json_t *describe_trace(const profile *table) {
  const timing_notes *notes = &table->notes;
  json_t *migrations =
      !notes->counts_migrations
          ? NULL
          : json_pack("{sI sI sI sI}", "bytes_to_device", (json_int_t)notes->bytes_to_device, "bytes_to_host",
                      (json_int_t)notes->bytes_to_host, "device_faults", (json_int_t)notes->device_faults,
                      "host_faults", (json_int_t)notes->host_faults);
  return json_pack("{so sf sb so? so?}", "source", json_text(notes->source), "seconds", table->traced_seconds,
                   "complete", !table->is_cut_short, "no_counters",
                   table->not_counted.kind ? json_text(table->not_counted.message) : NULL, "migrations",
                   migrations);
}

static json_t *describe_power(const power_reading *power) {
  double known = power->absent.kind ? NAN : 1;
  const named_number figures[] = {{"joules_per_cell_step", known * power->joules_per_cell_step},
                                  {"watts", known * power->watts},
                                  {"core_megahertz", known * power->core_megahertz},
                                  {"memory_megahertz", known * power->memory_megahertz}};
  json_t *entry = json_of_numbers(figures, COUNT_OF(figures));
  json_object_update_new(entry,
                         json_pack("{ss? ss so?}", "source", *power->source ? power->source : NULL,
                                   "throttling", meter_throttling(power->throttle_reasons).text, "reason",
                                   power->absent.kind ? json_text(power->absent.message) : NULL));
  return entry;
}

void profile_add_to_record(json_t *entry, const trial *plan, const result *found) {
  const subject of = {plan, found};
  const ceilings *limits = &found->limits;
  const named_number figures[] = {
      {"copy_bytes_per_second", limits->copy},       {"triad_bytes_per_second", limits->triad},
      {"in_place_bytes_per_second", limits->update}, {"fp64_flops_per_second", limits->fp64_flops},
      {"fp32_flops_per_second", limits->fp32_flops}, {"to_device_bytes_per_second", limits->to_device},
      {"to_host_bytes_per_second", limits->to_host}, {"launch_seconds", limits->launch_seconds}};
  if (found->has_limits) json_object_set_new(entry, "ceilings", json_of_numbers(figures, COUNT_OF(figures)));
  if (found->verdict == VERDICT_FAILED) return;
  for (int i = 0; i < found->kernels.row_count; i++)
    json_array_append_new(json_object_get(entry, "kernels"), describe_row(&of, &found->kernels.rows[i]));
  if (found->has_state && found->kernels.row_count > 0)
    json_object_set_new(entry, "trace", describe_trace(&found->kernels));
  if (result_has_speed(found)) json_object_set_new(entry, "power", describe_power(&found->power));
}
