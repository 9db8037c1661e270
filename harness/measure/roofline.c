#include "harness/measure/profile.h"

#include <math.h>
#include <string.h>

/* The limit that binds is the one that would take longest alone. */
roofline_point roofline_of(const profile_row *row, const ceilings *limits, int real_bytes) {
  roofline_point point = {row->bytes > 0 ? row->bytes / row->seconds : NAN,
                          row->flops > 0 ? row->flops / row->seconds : NAN,
                          row->flops > 0 ? row->flops / row->bytes : NAN, NAN, NULL};
  if (!limits || row->kind == ROW_HOST) return point;
  bool is_copy = row->kind == ROW_COPY;
  double link = strcmp(row->resources.name, "host to device") == 0 ? limits->to_device : limits->to_host;
  const struct {
    const char *name;
    double seconds;
  } floors[] = {{is_copy ? "transfer" : "memory", row->bytes / (is_copy ? link : ceilings_bandwidth(limits))},
                {"arithmetic", row->flops / (real_bytes == 8 ? limits->fp64_flops : limits->fp32_flops)},
                {"launch", (double)row->calls * limits->launch_seconds}};
  int binding = 0;
  for (int i = 1; i < COUNT_OF(floors); i++)
    if (floors[i].seconds > floors[binding].seconds) binding = i;
  if (isnan(floors[binding].seconds)) return point;
  point.limit = floors[binding].name;
  point.share = fmax(floors[0].seconds, floors[1].seconds) / row->seconds;
  return point;
}

double profile_step_seconds(const profile *table) {
  double seconds = 0;
  for (int i = 0; i < table->row_count; i++)
    seconds += table->rows[i].phase == PHASE_STEPS ? table->rows[i].seconds : 0;
  return seconds;
}
