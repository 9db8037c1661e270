#include "harness/reproduce/table_run.h"

#include "harness/cli/options.h"
#include "harness/output/record.h"
#include "support/child.h"

#include <stdlib.h>
#include <unistd.h>

const char *const MPI_USES[] = {"optional", "needed", NULL};

enum { MOST_WORDS = 512 };

/* The words lie in `store`, or are the facilities' own. */
typedef struct {
  char *words[MOST_WORDS + 3], store[2 * MOST_WORDS];
  int count, used;
} word_list;

/* Blanks part the words, except within quotes. What does not fit is left out, and no line is that long. */
static void add_words(word_list *list, const char *text) {
  const int room = (int)sizeof list->store - 1;
  while (*(text += strspn(text, " \t")) && list->used < room && list->count < MOST_WORDS) {
    list->words[list->count++] = list->store + list->used;
    for (char quote = 0; *text && (quote || !strchr(" \t", *text)) && list->used < room; text++)
      if (quote ? *text == quote : *text == '"' || *text == '\'')
        quote = (char)(quote ? 0 : *text);
      else
        list->store[list->used++] = *text;
    list->used++;
  }
}

/* An option that `quick` gives again, from word `later` on, keeps only that value. */
static void drop_replaced(word_list *list, int first, int later) {
  for (int i = later - 2; i > first; i--)
    for (int j = later; j < list->count && i + 1 < later; j++)
      if (strncmp(list->words[i], "--", 2) == 0 && strcmp(list->words[i], list->words[j]) == 0 &&
          *list->words[i + 1] != '-') {
        memmove(list->words + i, list->words + i + 2, (size_t)(list->count - i) * sizeof *list->words);
        list->count -= 2;
        later -= 2;
        break;
      }
}

static void add_command(word_list *list, const json_t *run, const facilities *here) {
  int first = list->count;
  add_words(list, json_text_at(run, "command"));
  int later = list->count;
  if (here->quick) add_words(list, json_text_at(run, "quick"));
  drop_replaced(list, first, later);
  for (char **word = list->words + first; *word; word++) {
    /* As `scale` itself does, since threads would leave no core to scale over. */
    bool scales_threads =
        strcmp(list->words[first], "scale") == 0 && strcmp(here->backend.text, "openmp") == 0;
    if (strcmp(*word, "$GPU") == 0)
      *word = scales_threads ? "serial" : (char *)here->backend.text;
    else if (strcmp(*word, "$PORT") == 0)
      *word = (char *)here->port;
  }
}

static bool mentions(const json_t *run, const char *word) {
  return strstr(json_text_at(run, "command"), word) || strstr(json_text_at(run, "quick"), word);
}

bool table_run_check(const json_t *run, bool quick, failure *why) {
  static options parsed;
  word_list list = {0};
  const facilities any = {{"serial"}, .port = "port.so", .quick = quick};
  add_command(&list, run, &any);
  if (!options_parse(list.words, &parsed, why)) return false;
  if (parsed.command < COMMAND_RUN || parsed.command > COMMAND_SCALE || parsed.wants_help ||
      parsed.wants_version)
    return FAIL(why, FAILURE_INPUT, "a table's command is one of run, verify, bench, profile and scale");
  const trial_settings *settings = &parsed.settings;
  return !(parsed.json || parsed.junit || parsed.benchmark_json || settings->timeline ||
           settings->outputs.count || settings->outputs.watch || settings->differences.count) ||
         FAIL(why, FAILURE_INPUT, "a table's command may write no file, and draw nothing");
}

bool table_run_is_possible(const json_t *run, const facilities *here, failure *why) {
  long gpus = strtol(json_text_at(run, "gpus"), NULL, 10);
  if (text_find(json_text_at(run, "mpi"), MPI_USES) == MPI_NEEDED && !here->launcher)
    return FAIL(why, FAILURE_UNAVAILABLE, "It needs MPI: give --launcher, such as 'mpirun -n 4'.");
  if (gpus > 0 && here->gpus == 0) return FAIL(why, FAILURE_UNAVAILABLE, "It needs a GPU.");
  if (gpus > here->gpus)
    return FAIL(why, FAILURE_UNAVAILABLE, "It needs %ld GPUs, and %s has %d.", gpus, here->backend.text,
                here->gpus);
  return *here->port || !mentions(run, "$PORT") ||
         FAIL(why, FAILURE_UNAVAILABLE, "It needs a port: give --port, such as the openacc.so of examples/.");
}

bool table_run_has_stand_in(const json_t *run, const facilities *here) {
  return here->gpus == 0 && mentions(run, "$GPU");
}

static void list_words(word_list *list, const json_t *run, const facilities *here, char *program) {
  if (here->launcher && json_object_get(run, "mpi")) add_words(list, here->launcher);
  list->words[list->count++] = program;
  add_command(list, run, here);
}

command_line table_run_line(const json_t *run, const facilities *here) {
  word_list list = {0};
  command_line line = {""};
  list_words(&list, run, here, "eulermark");
  for (int i = 0; i < list.count; i++) {
    if (i > 0) TEXT_APPEND(line.text, " ");
    text_append_quoted(line.text, sizeof line.text, list.words[i]);
  }
  return line;
}

static const char *first_reason(const json_t *record, const char *verdict) {
  static const char *const lists[][2] = {{"results", "reason"}, {"checks", "detail"}};
  size_t index;
  const json_t *entry;
  for (int i = 0; i < COUNT_OF(lists); i++)
    json_array_foreach (json_object_get(record, lists[i][0]), index, entry)
      if (strcmp(json_text_at(entry, "verdict"), verdict) == 0) return json_text_at(entry, lists[i][1]);
  return NULL;
}

static bool has_failed_result(const json_t *record) {
  size_t index;
  const json_t *entry;
  json_array_foreach (json_object_get(record, "results"), index, entry)
    if (strcmp(json_text_at(entry, "verdict"), "failed") == 0) return true;
  return false;
}

/* A run that was skipped, or that does not fit, is this machine's limit and nobody's fault. */
static bool judge(int status, const json_t *record, FILE *errors, failure *why) {
  const char *skipped = first_reason(record, "skipped"), *failed = first_reason(record, "failed");
  if (record && status == 0) return true;
  if (skipped && !has_failed_result(record)) return FAIL(why, FAILURE_UNAVAILABLE, "%s", skipped);
  if (failed) return FAIL(why, FAILURE_CHECK, "%s", failed);
  static const char prefix[] = "eulermark: ";
  char line[sizeof why->message];
  failure_set(why, FAILURE_CHECK, "it ended with status %d, and left no record", status);
  for (bool first = true; fgets(line, sizeof line, errors);) {
    bool is_ours = strncmp(line, prefix, strlen(prefix)) == 0;
    line[strcspn(line, "\n")] = 0;
    if (is_ours)
      return FAIL(why, strstr(line, "too large for the memory") ? FAILURE_UNAVAILABLE : FAILURE_CHECK, "%s",
                  line + strlen(prefix));
    if (first && line[strspn(line, "- ")]) TEXT_APPEND(why->message, ": %s", line);
    first = first && !line[strspn(line, "- ")];
  }
  return false;
}

bool table_run_perform(const json_t *run, const facilities *here, const char *folder, json_t **record,
                       failure *why) {
  char program[PATH_MAX] = "";
  word_list list = {0};
  *record = NULL;
  if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
    return FAIL(why, FAILURE_CHECK, "the program cannot find its own file");
  list_words(&list, run, here, program);
  add_words(&list, "--json -");
  child_output output;
  bool passed = child_run(list.words, folder, &output, why);
  if (passed) *record = json_loadf(output.standard, 0, NULL);
  passed = passed && judge(output.status, *record, output.errors, why);
  child_release(&output);
  return passed;
}
