/* `reproduce`: published tables, measured again here. */
#include "harness/cli/command.h"

#include "harness/reproduce/answers.h"
#include "harness/reproduce/table_file.h"

#include <errno.h>
#include <stdlib.h>

static bool find_facilities(command_context *self, facilities *here, failure *why) {
  const options *given = &self->given;
  device_catalog *catalog = &self->lab.catalog;
  *here = (facilities){.launcher = given->launcher, .quick = given->quick};
  if (given->port_count && !realpath(given->ports[0], here->port))
    return FAIL(why, FAILURE_INPUT, "%s: %s", given->ports[0], strerror(errno));
  target chosen =
      given->backends.count ? given->backends.targets[0] : (target){catalog_best(catalog), -1, .weight = 0};
  bool is_one_device = chosen.index >= 0;
  if (!target_resolve(catalog, 0, &chosen, why)) return FAIL_WITHIN(why, "%s", target_name(&chosen));
  TEXT_FORMAT(here->backend.text, "%s", target_name(&chosen));
  if (is_one_device) TEXT_APPEND(here->backend.text, ":%d", chosen.index);
  const backend_devices *found = catalog_devices(catalog, chosen.kind);
  for (int i = 0; i < found->count; i++)
    here->gpus += found->devices[i].is_gpu && (!is_one_device || i == chosen.index);
  return true;
}

/* The runs' results go into this record, so that `report` and `compare` can use them. */
static void note_run(void *context, const char *line, const json_t *record, const failure *outcome) {
  command_context *self = context;
  check_outcome check = {.value = outcome->kind != FAILURE_NONE,
                         .skipped = outcome->kind == FAILURE_UNAVAILABLE};
  TEXT_FORMAT(check.name, "%s", line);
  TEXT_FORMAT(check.detail, "%s", outcome->message);
  if (outcome->kind)
    command_note_check(self, &check);
  else
    record_add_check(self->record, &check);
  json_array_extend(json_object_get(self->record, "results"), json_object_get(record, "results"));
}

static bool reproduce_all(command_context *self, const json_t *tables, failure *why) {
  facilities here;
  if (!find_facilities(self, &here, why)) return false;
  json_t *answered = json_array();
  json_object_set_new(self->record, "tables", answered);
  size_t index;
  const json_t *table;
  json_array_foreach (tables, index, table) {
    fprintf(self->out, "%s%s: %s\n", index ? "\n" : "", json_text_at(table, "name"),
            json_text_at(table, "title"));
    json_t *answers = table_answer(table, &here, (run_log){note_run, self, self->out});
    answers_print(answers, self->out);
    json_array_append_new(answered, answers);
  }
  return true;
}

static bool list_tables(const command_context *self, const json_t *tables, failure *why) {
  size_t index;
  const json_t *table;
  int found;
  json_array_foreach (tables, index, table)
    if (self->given.operand_count == 0)
      fprintf(self->out, "%-18s  %s\n", json_text_at(table, "name"), json_text_at(table, "title"));
    else if (text_choose(json_text_at(table, "name"), "built-in table", built_in_table_names, &found, why))
      fputs(built_in_table_texts[found], self->out);
    else
      return false;
  return true;
}

bool command_reproduce(command_context *self, failure *why) {
  const options *given = &self->given;
  if (world()->ranks > 1)
    return FAIL(why, FAILURE_INPUT,
                "'reproduce' starts its own ranks: run it alone, with --launcher 'mpirun -n %d'",
                world()->ranks);
  json_t *tables = json_array();
  bool loaded = true;
  for (int i = 0;
       loaded && (given->operand_count ? i < given->operand_count : built_in_table_names[i] != NULL); i++)
    loaded = json_array_append_new(
                 tables,
                 table_load(given->operand_count ? given->operands[i] : built_in_table_names[i], why)) == 0;
  bool done = loaded && (given->list ? list_tables(self, tables, why) : reproduce_all(self, tables, why));
  json_decref(tables);
  return done;
}
