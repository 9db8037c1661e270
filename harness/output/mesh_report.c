#include "harness/output/mesh_report.h"

#include <inttypes.h>

static json_t *describe_mesh(const trial *plan, const result *found) {
  const mesh *cells = plan->job.elements;
  int64_t counts[CELL_SHAPES] = {0};
  for (int64_t cell = 0; cell < cells->cell_count; cell++) counts[cells->shapes[cell]]++;
  json_t *shapes = json_object(), *boundaries = json_object();
  for (int kind = 0; kind < CELL_SHAPES; kind++)
    if (counts[kind]) json_object_set_new(shapes, SHAPES[kind].name, json_integer(counts[kind]));
  for (const mesh_boundary *side = cells->boundaries; side < cells->boundaries + cells->boundary_count;
       side++) {
    json_t *name = json_text(side->name);
    if (side->faces) json_object_set_new(boundaries, json_string_value(name), json_integer(side->faces));
    json_decref(name);
  }
  const char *path = plan->job.flow.mesh_path;
  return json_pack("{so? si sI so so ss? so?}", "file", *path ? json_text(path) : NULL, "dimensions",
                   cells->dimensions, "nodes", (json_int_t)cells->node_count, "shapes", shapes, "boundaries",
                   boundaries, "partition", plan->cut.method, "allocated_bytes",
                   found->device_bytes ? json_integer(found->device_bytes) : NULL);
}

static json_t *describe_residuals(const result *found) {
  const residual_history *history = &found->residuals;
  json_t *pairs = json_array();
  for (int i = 0; i < history->count; i++)
    json_array_append_new(pairs,
                          json_pack("[If]", (json_int_t)history->entries[i].step, history->entries[i].value));
  if (history->converged && history->entries[history->count - 1].step < found->steps)
    json_array_append_new(pairs, json_pack("[If]", (json_int_t)found->steps, history->latest));
  return pairs;
}

static json_t *describe_forces(const result *found) {
  json_t *walls = json_object();
  for (const wall_force *wall = found->walls; wall < found->walls + found->wall_count; wall++) {
    const named_number figures[] = {{"x", wall->force[0]},
                                    {"y", wall->force[1]},
                                    {"z", wall->force[2]},
                                    {"lift", wall->lift},
                                    {"drag", wall->drag}};
    json_t *name = json_text(wall->name);
    json_object_set_new(walls, json_string_value(name), json_of_numbers(figures, COUNT_OF(figures)));
    json_decref(name);
  }
  return walls;
}

void mesh_add_to_record(json_t *entry, const trial *plan, const result *found) {
  if (plan->job.elements) json_object_set_new(entry, "mesh", describe_mesh(plan, found));
  if (found->wall_count > 0) json_object_set_new(entry, "forces", describe_forces(found));
  if (plan->job.flow.steady.wanted)
    json_object_update_new(entry, json_pack("{so sb}", "residuals", describe_residuals(found), "converged",
                                            found->residuals.converged));
}

void mesh_print(const trial *plan, const result *found, FILE *stream) {
  const residual_history *history = &found->residuals;
  if (history->count > 0)
    fprintf(stream, "    %s after %" PRId64 " steps: the residual is %.2e, and was at most %.2e\n",
            history->cycles      ? "steady but for a limit cycle"
            : history->converged ? "steady"
                                 : "NOT steady",
            found->steps, history->latest, history->largest);
  for (const wall_force *wall = found->walls; wall < found->walls + found->wall_count; wall++) {
    fprintf(stream, "    force on %s:", wall->name);
    for (int axis = 0; axis < plan->job.flow.dimensions; axis++) fprintf(stream, " %.6g", wall->force[axis]);
    if (isfinite(wall->drag)) fprintf(stream, "; CL %.5f, CD %.5f", wall->lift, wall->drag);
    fputc('\n', stream);
  }
}
