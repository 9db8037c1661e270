/* The commands that only list things: `devices` and `cases`. */
#include "harness/cli/command.h"

#include "harness/output/table.h"

#include <inttypes.h>

static void device_row(const void *context, int index, table_row *row) {
  int kind = index / MOST_DEVICES, device = index % MOST_DEVICES;
  const backend_devices *found = &((const device_catalog *)context)->backends[kind];
  const device_info *info = &found->devices[device];
  if (device >= found->count) return;
  row_add(row, "%s:%d", BACKEND_NAMES[kind], device);
  row_add(row, "%s", info->name);
  row_add(row, "%s", *info->architecture ? info->architecture : "plain C");
  row_add(row, "%d", info->units);
  row_add(row, "%s", text_of_bytes((double)info->memory).text);
  row_add(row, "%s", info->has_fp64 ? "yes" : "no");
  row_add(row, "%s", info->driver);
}

void print_absent_backends(const device_catalog *catalog, FILE *stream) {
  for (int kind = 0, absent = 0; kind < TARGET_PORT; kind++)
    if (catalog->backends[kind].probed && catalog->backends[kind].count == 0)
      fprintf(stream, "%s%s cannot run: %s\n", absent++ ? "" : "\n", BACKEND_NAMES[kind],
              catalog->backends[kind].absent.message);
}

bool command_devices(command_context *self, failure *why) {
  device_catalog *catalog = &self->lab.catalog;
  for (target_kind kind = 0; kind < TARGET_PORT; kind++) catalog_devices(catalog, kind);
  table_print_all("backend|device|kind|>units|>memory|fp64|driver", TARGET_PORT * MOST_DEVICES, device_row,
                  catalog, self->out);
  print_absent_backends(catalog, self->out);
  return true;
}

static void case_row(const void *flows, int index, table_row *row) {
  const flow_case *flow = (const flow_case *)flows + index;
  row_add(row, "%s", flow->name);
  row_add(row, "%s", text_of_extents(flow->cells, flow->dimensions).text);
  if (flow->steps >= 0)
    row_add(row, "%" PRId64 " steps", flow->steps);
  else if (flow->end >= 0)
    row_add(row, "t = %.4g", flow->end);
  else
    row_add(row, "converged");
  row_add(row, "%s", flow->description);
}

bool command_cases(command_context *self, failure *why) {
  if (self->given.operand_count > 0) {
    int found;
    return text_choose(self->given.operands[0], "built-in case", built_in_case_names, &found, why) &&
           fputs(built_in_case_texts[found], self->out) >= 0;
  }
  json_t *listed = json_array();
  json_object_set_new(self->record, "cases", listed);
  for (const char *const *name = built_in_case_names; *name; name++) {
    const flow_case *flow = command_load_case(self, *name, why);
    if (!flow) return false;
    json_array_append_new(listed, json_pack("{ss si ss}", "name", *name, "dimensions", flow->dimensions,
                                            "description", flow->description));
  }
  table_print_all("case|cells|end|description", self->flow_count, case_row, self->flows, self->out);
  return true;
}
