#include "tests/support/testing.h"

#include <sys/wait.h>
#include <unistd.h>

static char scratch[] = "/tmp/eulermark-test-XXXXXX";
static outcome last;

int open_scratch(void **unused) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  srand48(20090811);
  unsetenv("EULERMARK_PROFILE");
  /* Test programs run side by side, and threads that spin would starve one another. */
  return !mkdtemp(scratch) || setenv("T", scratch, true) || setenv("B", BUILD_FOLDER, true) ||
         setenv("E", BUILD_FOLDER "/eulermark", true) || setenv("OMP_WAIT_POLICY", "passive", true) ||
         setenv("EULERMARK_GROUPS", "", true);
}

static void forget_last(void) {
  free(last.out);
  free(last.err);
  json_decref(last.record);
  last = (outcome){0};
}

int close_scratch(void **unused) {
  forget_last();
  return system("rm -rf \"$T\"");
}

static FILE *open_in_scratch(const char *name, const char *mode) {
  char path[300];
  TEXT_FORMAT(path, "%s/%s", scratch, name);
  FILE *file = fopen(path, mode);
  if (!file) fail_msg("cannot open %s", path);
  return file;
}

void write_scratch(const char *name, const char *text) {
  FILE *file = open_in_scratch(name, "wb");
  fputs(text, file);
  fclose(file);
}

char *read_scratch(const char *name, size_t *size) {
  FILE *file = open_in_scratch(name, "rb");
  fseek(file, 0, SEEK_END);
  size_t length = (size_t)ftell(file);
  rewind(file);
  char *bytes = calloc(length + 1, 1);
  assert_int_equal(fread(bytes, 1, length, file), length);
  fclose(file);
  if (size) *size = length;
  return bytes;
}

static int run_quietly(const char *command) {
  char wrapped[4200];
  TEXT_FORMAT(wrapped, "(%s\n) </dev/null >\"$T/.out\" 2>\"$T/.err\"", command);
  int status = system(wrapped);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool succeeds(const char *command) { return run_quietly(command) == 0; }

const outcome *expect(int status, const char *format, ...) {
  char command[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(command, sizeof command, format, arguments);
  va_end(arguments);
  int found = run_quietly(command);
  forget_last();
  last.out = read_scratch(".out", NULL);
  last.err = read_scratch(".err", NULL);
  last.record = json_loads(last.out, 0, NULL);
  if (found != status) printf("%.3000s\n%.6000s\n", last.record ? "" : last.out, last.err);
  if (found != status) fail_msg("status %d, not %d, from: %s", found, status, command);
  return &last;
}

bool has_backend(const char *name) {
  char command[100];
  TEXT_FORMAT(command, "$E devices | grep -q '^%s:0'", name);
  return succeeds(command);
}

const json_t *result_at(const outcome *ran, size_t index) {
  const json_t *entry = json_array_get(json_object_get(ran->record, "results"), index);
  if (!entry) fail_msg("there is no result %zu in:\n%s", index, ran->out);
  return entry;
}

const json_t *member_at(const json_t *object, const char *path) {
  for (size_t length; *path; path += length + (path[length] == '.')) {
    length = strcspn(path, ".");
    short_text key;
    TEXT_FORMAT(key.text, "%.*s", (int)length, path);
    object = json_is_array(object) ? json_array_get(object, strtoul(path, NULL, 10))
                                   : json_object_get(object, key.text);
  }
  return object;
}

double number_at(const json_t *object, const char *path) {
  return json_is_number(member_at(object, path)) ? json_number_value(member_at(object, path)) : NAN;
}

const char *text_at(const json_t *object, const char *path) {
  return json_is_string(member_at(object, path)) ? json_string_value(member_at(object, path)) : "";
}

const json_t *kernel_named(const json_t *result, const char *name) {
  size_t index;
  const json_t *row;
  json_array_foreach (json_object_get(result, "kernels"), index, row)
    if (strcmp(text_at(row, "name"), name) == 0 && strcmp(text_at(row, "phase"), "steps") == 0) return row;
  fail_msg("there is no row for %s", name);
  return NULL;
}

void assert_verdicts(const outcome *ran, size_t count, const char *verdict) {
  assert_int_equal(json_array_size(json_object_get(ran->record, "results")), count);
  for (size_t i = 0; i < count; i++) assert_string_equal(text_at(result_at(ran, i), "verdict"), verdict);
}

void assert_one_digest(const outcome *ran, size_t count, short_text *digest) {
  assert_verdicts(ran, count, "bitwise");
  if (!*digest->text) TEXT_FORMAT(digest->text, "%s", text_at(result_at(ran, 0), "digest"));
  for (size_t i = 0; i < count; i++) assert_string_equal(text_at(result_at(ran, i), "digest"), digest->text);
}

void require_pass(void *count, const check_outcome *check) {
  if (!check_passed(check)) fail_msg("%s: %s", check->name, check->detail);
  ++*(int *)count;
}

int random_below(int limit) { return (int)(lrand48() % limit); }
double random_between(double low, double high) { return low + (high - low) * drand48(); }
