#include "harness/cli/command.h"
#include "harness/cli/version.h"
#include "harness/output/benchmark_json.h"
#include "harness/output/field_file.h"
#include "harness/output/junit.h"
#include "support/safe_file.h"

#include <unistd.h>

static const struct {
  command_function *run;
  int fewest_operands, most_operands;
  bool must_check;
} COMMANDS[COMMAND_NONE] = {{command_devices, 0, 0, false},
                            {command_cases, 0, 1, false},
                            {command_run, 1, 1, false},
                            {command_verify, 0, MOST_OPERANDS, true},
                            {command_bench, 0, MOST_OPERANDS, true},
                            {command_profile, 1, 1, true},
                            {command_scale, 1, 1, true},
                            {command_score, 0, 0, true},
                            {command_reproduce, 0, MOST_OPERANDS, false},
                            {command_compare, 2, MOST_OPERANDS, true},
                            {command_report, 1, MOST_OPERANDS, false},
                            {command_tune, 0, MOST_OPERANDS, true}};

static bool is_standard_output(const char *path) { return path && strcmp(path, "-") == 0; }

static bool check_paths(const options *given, failure *why) {
  const char *files[] = {given->json, given->junit, given->benchmark_json, given->settings.timeline};
  for (int i = 0; i < COUNT_OF(files); i++)
    if (files[i] && !is_standard_output(files[i]) && !safe_file_check(files[i], why)) return false;
  const output_request *fields[] = {&given->settings.outputs, &given->settings.differences};
  for (int kind = 0; kind < 2 && given->command != COMMAND_REPORT; kind++)
    for (int i = 0; i < fields[kind]->count; i++)
      if (!field_file_check(fields[kind]->paths[i], kind == 0, why)) return false;
  return true;
}

static bool check_operands(const options *given, failure *why) {
  const char *name = COMMAND_NAMES[given->command];
  if (given->operand_count < COMMANDS[given->command].fewest_operands)
    return FAIL(why, FAILURE_INPUT, "'%s' needs %s; see eulermark %s --help", name,
                given->command == COMMAND_COMPARE  ? "two records"
                : given->command == COMMAND_REPORT ? "a record"
                                                   : "a case",
                name);
  int most = COMMANDS[given->command].most_operands;
  return given->operand_count <= most ||
         FAIL(why, FAILURE_INPUT, "'%s' does not expect '%s'", name, given->operands[most]);
}

/* Only the first rank speaks. A record on standard output has it alone: whatever else is printed, by a port
 * too, goes to standard error. */
static FILE *divide_streams(command_context *self) {
  const options *given = &self->given;
  self->out = world()->rank == 0 ? stdout : fopen("/dev/null", "w");
  if (!is_standard_output(given->json) && !is_standard_output(given->junit) &&
      !is_standard_output(given->benchmark_json))
    return stdout;
  FILE *for_record = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return for_record;
}

static bool write_records(command_context *self, FILE *standard_output, failure *why) {
  const options *given = &self->given;
  /* A bundle has described its machine, and is sealed. */
  if ((given->json || given->benchmark_json) && !json_object_get(self->record, "score"))
    record_describe_machine(self->record, &self->lab.catalog);
  json_t *timings = given->benchmark_json ? benchmark_json_of(self->record) : NULL;
  bool written = (!given->json || record_write(self->record, given->json, standard_output, why)) &&
                 (!given->junit || junit_write(self->record, given->junit, standard_output, why)) &&
                 (!timings || record_write(timings, given->benchmark_json, standard_output, why));
  json_decref(timings);
  return written;
}

static void list_absent_backends(const command_context *self) {
  if (self->place_count > 0 && !self->places->named) print_absent_backends(&self->lab.catalog, self->out);
}

static bool run_command(command_context *self, failure *why) {
  const options *given = &self->given;
  bool is_first = world()->rank == 0;
  if (!world_agree(check_operands(given, why) && (!is_first || check_paths(given, why)), why)) return false;
  FILE *standard_output = divide_streams(self);
  if (!self->out || !standard_output) return FAIL(why, FAILURE_INPUT, "cannot open the standard output");
  self->lab.catalog.options = given->settings.options;
  self->record = record_create(COMMAND_NAMES[given->command]);
  if (!COMMANDS[given->command].run(self, why)) return false;

  bool must_check = COMMANDS[given->command].must_check && !self->checks_nothing;
  if (must_check && self->ports_verified == 0 && self->failed == 0)
    command_note_check(
        self, &(check_outcome){"at least one result is checked", "no check ran", 0, 1, .is_least = true});
  if (must_check) list_absent_backends(self);
  if (must_check)
    fprintf(self->out, "\n%d passed, %d failed, %d skipped\n", self->passed, self->failed, self->skipped);
  fflush(self->out);
  if (!world_agree(!is_first || write_records(self, standard_output, why), why)) return false;
  why->kind = self->failed > 0            ? FAILURE_CHECK
              : self->named_target_absent ? FAILURE_UNAVAILABLE
                                          : FAILURE_NONE;
  return true;
}

static void merge_first(void *into, const void *from, size_t bytes) {}

int main(int argc, char **argv) {
  static command_context self;
  failure why = {0};
  safe_file_catch_signals();
  bool parsed = options_parse(argv + (argc > 0), &self.given, &why), is_first = world_launcher_rank() == 0;
  if (parsed && (self.given.wants_version || self.given.wants_help)) {
    if (is_first && self.given.wants_version)
      printf("eulermark %s (commit %s; %s)\n", EULERMARK_VERSION, build_commit, build_compiler);
    if (is_first && self.given.wants_help) print_help(self.given.command, stdout);
    return 0;
  }
  /* On a busy machine a thread that spins costs each launch a time slice, so only timed commands spin. */
  if (parsed && (self.given.command == COMMAND_RUN || self.given.command == COMMAND_VERIFY))
    setenv("OMP_WAIT_POLICY", "passive", false);
  /* Even bad usage starts MPI, so that no rank is killed before the first has said why. */
  failure starting;
  bool started = world_start(self.given.parts > 1 || self.given.place.count > 1, &starting);
  if (parsed && !started) why = starting;
  if (!(parsed && started && run_command(&self, &why)) && is_first)
    fprintf(stderr, "eulermark: %s\n", why.message);
  if ((fflush(stdout) != 0 || ferror(stdout)) && why.kind != FAILURE_INPUT) {
    perror("eulermark: cannot write the standard output");
    why.kind = FAILURE_INPUT;
  }
  if (started) world_merge(&why.kind, sizeof why.kind, merge_first);
  command_release(&self);
  world_stop();
  return (int)why.kind;
}
