#include "harness/cli/options.h"

#include "harness/output/explain.h"
#include "harness/output/field_file.h"
#include "harness/score/rules.h"

#include <sys/stat.h>

const char *const COMMAND_NAMES[] = {"devices", "cases",     "run",     "verify", "bench", "profile", "scale",
                                     "score",   "reproduce", "compare", "report", "tune",  NULL};

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Cuts the next item off a comma list; false when none is left. */
static bool next_item(const char **list, short_text *item) {
  if (!*list) return false;
  const char *start = *list + strspn(*list, " "), *comma = strchr(start, ',');
  TEXT_FORMAT(item->text, "%.*s", (int)strcspn(start, ","), start);
  *list = comma ? comma + 1 : NULL;
  return true;
}

static bool take_choices(const char *list, const char *const *names, choices *chosen, failure *why) {
  chosen->count = 0;
  for (short_text item; next_item(&list, &item);) {
    if (chosen->count == MOST_CHOICES) return FAIL(why, FAILURE_INPUT, "the list is too long");
    if (!text_choose(item.text, "value", names, &chosen->values[chosen->count++], why)) return false;
  }
  return true;
}

static bool take_targets(const char *list, bool weighted, placement *place, failure *why) {
  for (short_text item; next_item(&list, &item);) {
    if (place->count == MOST_LOCAL_PARTS)
      return FAIL(why, FAILURE_INPUT, "the list may hold at most %d entries", MOST_LOCAL_PARTS);
    if (!target_parse(item.text, weighted, &place->targets[place->count++], why)) return false;
    if ((place->targets[place->count - 1].weight > 0) != (place->targets[0].weight > 0))
      return FAIL(why, FAILURE_INPUT, "give a weight to every part, or to none");
  }
  place->named = true;
  return true;
}

static bool take_count(const char *text, int most, int *count, failure *why) {
  int64_t value;
  if (!text_to_integer(text, 1, most, &value, why)) return false;
  *count = (int)value;
  return true;
}

static bool take_shape(const char *text, int most, int counts[3], failure *why) {
  int64_t extents[3] = {0};
  int given;
  if (!text_to_extents(text, extents, &given, why)) return false;
  for (int axis = 0; axis < 3; axis++) {
    if (extents[axis] > most) return FAIL(why, FAILURE_INPUT, "no number may be above %d", most);
    counts[axis] = (int)extents[axis];
  }
  return true;
}

static bool take_amount(const char *text, double *amount, failure *why) {
  return text_to_number(text, amount, why) &&
         (*amount >= 0 || FAIL(why, FAILURE_INPUT, "it cannot be negative"));
}

static bool take_gibibytes(const char *text, double *bytes, failure *why) {
  if (!text_to_number(text, bytes, why)) return false;
  *bytes = floor(0x1p30 * *bytes);
  return (*bytes >= 1 && *bytes <= MOST_DEVICE_BYTES) ||
         FAIL(why, FAILURE_INPUT, "it must be above 0, and at most %.0f GiB", MOST_DEVICE_BYTES / 0x1p30);
}

static bool take_prices(const char *list, options *o, failure *why) {
  if (!text_to_numbers(list, MOST_OPERANDS, o->prices, &o->price_count, why)) return false;
  for (int i = 0; i < o->price_count; i++)
    if (!(o->prices[i] > 0))
      return FAIL(why, FAILURE_INPUT, "each price must be above 0; write them with no thousands separator");
  return true;
}

static bool take_path(const char *path, const char **paths, int *count, int most, failure *why) {
  if (*count == most) return FAIL(why, FAILURE_INPUT, "it may be given at most %d times", most);
  paths[(*count)++] = path;
  return true;
}

#define CHOOSE(names, member) (text_choose(value, "value", names, &choice, why) && ((member) = choice, true))
#define KEEP(member, kept) ((member) = (kept), true)

enum {
  IN_RUN = 1 << COMMAND_RUN,
  IN_VERIFY = 1 << COMMAND_VERIFY,
  IN_BENCH = 1 << COMMAND_BENCH,
  IN_PROFILE = 1 << COMMAND_PROFILE,
  IN_SCALE = 1 << COMMAND_SCALE,
  IN_SCORE = 1 << COMMAND_SCORE,
  IN_REPRODUCE = 1 << COMMAND_REPRODUCE,
  IN_COMPARE = 1 << COMMAND_COMPARE,
  IN_REPORT = 1 << COMMAND_REPORT,
  IN_TUNE = 1 << COMMAND_TUNE,
  TIMING = IN_BENCH | IN_PROFILE | IN_SCALE,
  SOLVING = IN_RUN | IN_VERIFY | TIMING,
  RUNNING = SOLVING | IN_SCORE,
  EVERY = (1 << COMMAND_NONE) - 1
};

/* identifier, name, value (empty for a switch), commands, help, and how `value` is taken into `o` */
#define OPTIONS(X)                                                                                           \
  X(BACKEND, "backend", "LIST", RUNNING | IN_REPRODUCE | IN_TUNE,                                            \
    "reference, serial, openmp, opencl, cuda, hip, each with an optional :DEVICE",                           \
    take_targets(value, false, &o->backends, why))                                                           \
  X(PORT, "port", "FILE.so", RUNNING | IN_REPRODUCE, "your own port",                                        \
    take_path(value, o->ports, &o->port_count, MOST_CHOICES, why))                                           \
  X(PARTS, "parts", "N", RUNNING, "parts in each rank, dealt out over the backend's devices",                \
    take_count(value, MOST_LOCAL_PARTS, &o->parts, why))                                                     \
  X(PLACE, "place", "LIST", SOLVING & ~IN_SCALE, "one run with a part on each BACKEND[:DEVICE][@WEIGHT]",    \
    take_targets(value, true, &o->place, why))                                                               \
  X(SPLIT, "split", "PX[xPY[xPZ]]", RUNNING & ~IN_SCALE,                                                     \
    "parts along each axis (default: the least surface)",                                                    \
    take_shape(value, 1 << 20, o->settings.split, why))                                                      \
  X(HALOS, "halos", "ROUTE", RUNNING, "auto, host, device: whether GPU halos pass through the host",         \
    CHOOSE(NAMES("auto", "host", "device"), o->settings.halos))                                              \
  X(PRECISION, "precision", "LIST", SOLVING | IN_TUNE, "fp64, fp32",                                         \
    take_choices(value, NAMES("fp64", "fp32"), &o->precisions, why))                                         \
  X(MATH, "math", "LIST", SOLVING, "strict, fast",                                                           \
    take_choices(value, NAMES("strict", "fast"), &o->maths, why))                                            \
  X(VARIANT, "variant", "LIST", RUNNING, "fused, staged",                                                    \
    take_choices(value, VARIANT_NAMES, &o->variants, why))                                                   \
  X(LIMITER, "limiter", "LIST", SOLVING | IN_TUNE, "minmod, vanleer, mc, first-order (default: the case's)", \
    take_choices(value, LIMITER_NAMES, &o->limiters, why))                                                   \
  X(INTEGRATOR, "integrator", "LIST", SOLVING | IN_TUNE,                                                     \
    "rk2, euler, rk3, rk4, hancock (default: the case's)",                                                   \
    take_choices(value, INTEGRATOR_NAMES, &o->integrators, why))                                             \
  X(RECONSTRUCTION, "reconstruction", "LIST", SOLVING,                                                       \
    "muscl; on triangles, tetrahedra and prisms also nxo3, nxo4",                                            \
    take_choices(value, RECONSTRUCTION_NAMES, &o->reconstructions, why))                                     \
  X(CELLS, "cells", "NX[xNY[xNZ]]", SOLVING | IN_TUNE, "the grid; one number serves every axis",             \
    text_to_extents(value, o->changes.cells, &o->changes.cell_counts, why))                                  \
  X(MESH, "mesh", "FILE", SOLVING, "a Gmsh or SU2 mesh, in place of the case's grid",                        \
    KEEP(o->changes.mesh_path, value))                                                                       \
  X(LAYOUT, "layout", "LIST", RUNNING,                                                                       \
    "blocks, curve, file, hierarchical, 2.5d: how a mesh's cells lie in memory",                             \
    take_choices(value, LAYOUT_NAMES, &o->layouts, why))                                                     \
  X(END, "end", "T", SOLVING, "stop at time T", take_amount(value, &o->changes.end, why))                    \
  X(STEPS, "steps", "N", SOLVING | IN_TUNE, "stop after exactly N steps",                                    \
    text_to_integer(value, 0, INT64_MAX / 8, &o->changes.steps, why))                                        \
  X(SEED, "seed", "N", RUNNING, "of a case's noise",                                                         \
    text_to_integer(value, 0, INT64_MAX, &o->changes.seed, why))                                             \
  X(THREADS, "threads", "N", RUNNING | IN_TUNE, "for each openmp part",                                      \
    take_count(value, 4096, &o->settings.options.threads, why))                                              \
  X(ISA, "isa", "LEVEL", RUNNING, "base, v3, v4: the highest x86-64 level to use",                           \
    CHOOSE(ISA_NAMES, o->settings.options.isa))                                                              \
  X(GROUP, "group", "W[xH[xDEPTH]]", RUNNING,                                                                \
    "a GPU group or a CPU tile of the fused kernel, and the layers it marches",                              \
    take_shape(value, 1 << 16, o->settings.group, why))                                                      \
  X(MEMORY, "memory", "KIND", RUNNING, "device, managed, prefetch: where CUDA and HIP keep the arrays",      \
    CHOOSE(MEMORY_NAMES, o->settings.arrays))                                                                \
  X(OUTPUT, "output", "PATH", IN_RUN | IN_REPORT,                                                            \
    ".csv, .vti, .pvti, .vtu or .png, and may be repeated; for report, a folder",                            \
    take_path(value, o->settings.outputs.paths, &o->settings.outputs.count, MOST_OUTPUTS, why))              \
  X(EVERY_STEPS, "every", "N", IN_RUN, "write, record or draw a frame every N steps",                        \
    text_to_integer(value, 1, INT64_MAX / 8, &o->settings.outputs.every, why))                               \
  X(WATCH, "watch", "", IN_RUN, "draw the field in the terminal as it evolves",                              \
    KEEP(o->settings.outputs.watch, true))                                                                   \
  X(FULL, "full", "", IN_VERIFY, "every precision, variant, limiter and integrator", KEEP(o->full, true))    \
  X(SELF_TEST, "self-test", "", IN_VERIFY, "plant faults, and show that each is caught",                     \
    KEEP(o->self_test, true))                                                                                \
  X(CHECK, "check", "METHOD", IN_VERIFY | TIMING, "auto, reference, tiling, relay, cones, lockstep, none",   \
    CHOOSE(CHECK_NAMES, o->settings.check))                                                                  \
  X(DIFFERENCE, "difference", "FILE", IN_VERIFY | IN_BENCH,                                                  \
    "write a mismatch as .png, .vti or .csv; may be repeated",                                               \
    take_path(value, o->settings.differences.paths, &o->settings.differences.count, MOST_OUTPUTS, why))      \
  X(REPEATS, "repeats", "N", TIMING | IN_TUNE, "timed repeats (default: until the interval is within 1%)",   \
    take_count(value, MOST_SAMPLES, &o->settings.repeats, why))                                              \
  X(BUDGET, "budget", "SECONDS", TIMING | IN_TUNE, "stop repeating after this long (default 2)",             \
    take_amount(value, &o->settings.budget, why))                                                            \
  X(SWEEP, "sweep", "", IN_BENCH, "every size, from launch-bound up to a full device or to --cells",         \
    KEEP(o->sweep, true))                                                                                    \
  X(ARCH, "arch", "NAME", IN_PROFILE, "only compile, for sm_90, gfx90a or the like; it needs no GPU",        \
    KEEP(o->architecture, value))                                                                            \
  X(QUICK, "quick", "", IN_SCORE | IN_REPRODUCE, "small sizes, which are labelled as such",                  \
    KEEP(o->quick, true))                                                                                    \
  X(TIER, "tier", "TIER", IN_SCORE, "unmodified, ported, optimised (default with --port: ported)",           \
    CHOOSE(TIER_NAMES, o->tier))                                                                             \
  X(DEVICE_MEMORY, "device-memory", "GIB", IN_SCORE,                                                         \
    "size the cases for this much, as for a port's GPU (default: the device's)",                             \
    take_gibibytes(value, &o->device_bytes, why))                                                            \
  X(BUNDLE, "check", "BUNDLE", IN_SCORE, "recompute a bundle's figure and digests; it needs no GPU",         \
    KEEP(o->bundle, value))                                                                                  \
  X(LIST_TABLES, "list", "", IN_REPRODUCE, "list the built-in tables, or print one to start your own from",  \
    KEEP(o->list, true))                                                                                     \
  X(LAUNCHER, "launcher", "COMMAND", IN_REPRODUCE, "starts the runs that use MPI, such as 'mpirun -n 4'",    \
    KEEP(o->launcher, value))                                                                                \
  X(PRICE, "price", "LIST", IN_COMPARE, "the price of each bundle's system, in their order",                 \
    take_prices(value, o, why))                                                                              \
  X(THRESHOLD, "threshold", "PERCENT", IN_COMPARE,                                                           \
    "the slowdown that fails (default: 3 on a GPU, 30 on a CPU)", take_amount(value, &o->threshold, why))    \
  X(TRACE, "trace", "FILE", SOLVING & ~IN_SCALE, "write a timeline that Perfetto opens",                     \
    KEEP(o->settings.timeline, value))                                                                       \
  X(BENCHMARK_JSON, "benchmark-json", "FILE", IN_BENCH, "write the timings in Google Benchmark's format",    \
    KEEP(o->benchmark_json, value))                                                                          \
  X(TIMEOUT, "timeout", "SECONDS", RUNNING, "the limit for each result (default: from its size)",            \
    take_amount(value, &o->settings.timeout, why))                                                           \
  X(JSON, "json", "FILE", EVERY, "write the record; - is standard output", KEEP(o->json, value))             \
  X(JUNIT, "junit", "FILE", RUNNING | IN_REPRODUCE | IN_COMPARE, "write JUnit XML", KEEP(o->junit, value))

#define AS_IDENTIFIER(identifier, ...) OPTION_##identifier,
#define AS_NAME(identifier, name, ...) name,
#define AS_FORM(identifier, name, value, commands, help, take) {value, commands, help},
#define AS_CASE(identifier, name, value, commands, help, take)                                               \
  case OPTION_##identifier: return take;

enum { OPTIONS(AS_IDENTIFIER) };
static const char *const OPTION_NAMES[] = {OPTIONS(AS_NAME) NULL};
static const struct {
  const char *value;
  int commands;
  const char *help;
} FORMS[] = {OPTIONS(AS_FORM)};

static bool take_option(int option, const char *value, options *o, failure *why) {
  int choice;
  switch (option) { OPTIONS(AS_CASE) }
  return false;
}

void options_print_flags(command_name command, FILE *stream) {
  for (int option = 0; option < COUNT_OF(FORMS); option++) {
    if (command != COMMAND_NONE && !(FORMS[option].commands >> command & 1)) continue;
    short_text flag;
    TEXT_FORMAT(flag.text, "--%s %s", OPTION_NAMES[option], FORMS[option].value);
    fprintf(stream, "  %-23s %s\n", flag.text, FORMS[option].help);
  }
}

/* Two commands may each have an option of one name. */
static int find_option(const char *name, command_name command) {
  int first = text_find(name, OPTION_NAMES);
  for (int option = first; option >= 0 && OPTION_NAMES[option]; option++)
    if (strcmp(OPTION_NAMES[option], OPTION_NAMES[first]) == 0 && FORMS[option].commands >> command & 1)
      return option;
  return first;
}

/* Takes "--name value" or "--name=value", and moves `at` past what it used. */
static bool parse_option(char ***at, options *parsed, failure *why) {
  const char *word = **at, *value = strchr(word, '=');
  short_text name;
  TEXT_FORMAT(name.text, "%.*s", (int)strcspn(word, "="), word);
  int option = find_option(name.text, parsed->command);
  if (option < 0)
    return FAIL(why, FAILURE_INPUT, "unknown option '%s'; the nearest is '--%s'", name.text,
                text_nearest(name.text, OPTION_NAMES));
  if (parsed->command == COMMAND_NONE)
    return FAIL(why, FAILURE_INPUT, "the command comes before %s; see eulermark --help", name.text);
  if (!(FORMS[option].commands >> parsed->command & 1))
    return FAIL(why, FAILURE_INPUT, "%s is not an option of '%s'", name.text, COMMAND_NAMES[parsed->command]);
  if (value && !*FORMS[option].value) return FAIL(why, FAILURE_INPUT, "%s takes no value", name.text);
  if (value)
    value++;
  else if (*FORMS[option].value)
    value = *++*at;
  if (*FORMS[option].value && (!value || !*value || strncmp(value, "--", 2) == 0))
    return FAIL(why, FAILURE_INPUT, "%s needs a value: %s", name.text, FORMS[option].value);
  return take_option(option, value ? value : "", parsed, why) || FAIL_WITHIN(why, "%s", name.text);
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/* A case file or an old record must not be lost under an output either. */
static bool names_a_file_twice(const options *o) {
  const char *names[4 + MOST_OUTPUTS] = {o->json, o->junit, o->benchmark_json, o->settings.timeline};
  memcpy(names + 4, o->settings.outputs.paths, sizeof o->settings.outputs.paths);
  for (int i = 0; i < COUNT_OF(names); i++) {
    for (int j = 0; names[i] && j < i; j++)
      if (names[j] && strcmp(names[i], names[j]) == 0) return true;
    for (int j = 0; names[i] && j < o->operand_count; j++)
      if (is_same_file(names[i], o->operands[j])) return true;
    if (names[i] && o->bundle && is_same_file(names[i], o->bundle)) return true;
    if (names[i] && o->changes.mesh_path && is_same_file(names[i], o->changes.mesh_path)) return true;
  }
  return false;
}

static bool check_together(const options *o, failure *why) {
  const struct {
    bool clash;
    const char *message;
  } rules[] = {
      {o->changes.end >= 0 && o->changes.steps >= 0, "give --end or --steps, not both"},
      {o->changes.mesh_path && o->changes.cell_counts, "give --cells or --mesh, not both"},
      {o->place.count && (o->backends.count || o->port_count),
       "--place names the backends itself; leave out --backend and --port"},
      {o->place.count && o->parts && o->parts != o->place.count, "--parts must match the length of --place"},
      {o->settings.outputs.every && !o->settings.outputs.count && !o->json && !o->settings.outputs.watch,
       "--every needs --output, --json or --watch"},
      {o->command == COMMAND_REPORT && o->settings.outputs.count != 1, "'report' needs one --output DIR"},
      {names_a_file_twice(o), "an output has the name of another output, or of an input"},
      {o->architecture && (o->place.count || o->port_count || o->parts),
       "--arch takes no port, placement or parts"},
      {o->settings.timeline && strcmp(o->settings.timeline, "-") == 0, "--trace needs a file"},
      {o->bundle && (o->quick || o->tier >= 0 || o->device_bytes > 0 || o->backends.count || o->port_count ||
                     o->parts),
       "--check takes the size, the tier and the devices from the bundle"},
      {o->quick && o->device_bytes > 0, "give --quick or --device-memory, not both"},
      {o->tier == TIER_UNMODIFIED && o->port_count, "a port cannot be of the tier 'unmodified'"},
      {o->command == COMMAND_REPRODUCE && (o->backends.count > 1 || o->port_count > 1),
       "'reproduce' takes one backend and one port"},
      {o->self_test && (o->operand_count || o->full || o->port_count || o->place.count),
       "--self-test takes no case, port, placement or --full"},
  };
  for (int i = 0; i < COUNT_OF(rules); i++)
    if (rules[i].clash) return FAIL(why, FAILURE_INPUT, "%s", rules[i].message);
  return true;
}

static bool parse_word(const char *word, options *parsed, failure *why) {
  int command;
  if (parsed->command != COMMAND_NONE)
    return take_path(word, parsed->operands, &parsed->operand_count, MOST_OPERANDS, why) ||
           FAIL(why, FAILURE_INPUT, "a command takes at most %d cases, tables or records", MOST_OPERANDS);
  if (strcmp(word, "help") == 0) return KEEP(parsed->wants_help, true);
  return text_choose(word, "command", COMMAND_NAMES, &command, why) && KEEP(parsed->command, command);
}

bool options_parse(char **arguments, options *parsed, failure *why) {
  *parsed = (options){.arguments = arguments,
                      .command = COMMAND_NONE,
                      .tier = -1,
                      .changes = NO_OVERRIDES,
                      .threshold = -1,
                      .settings = {.options.isa = ISA_V4, .check = CHECK_AUTO, .budget = 2}};
  bool options_ended = false;
  for (char **at = arguments; *at; at++) {
    const char *word = *at;
    if (options_ended || word[0] != '-') {
      if (!parse_word(word, parsed, why)) return false;
    } else if (strcmp(word, "--") == 0)
      options_ended = true;
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
      parsed->wants_help = true;
    else if (strcmp(word, "--version") == 0)
      parsed->wants_version = true;
    else if (!parse_option(&at, parsed, why))
      return false;
  }
  if (parsed->wants_help || parsed->wants_version) return true;
  return parsed->command != COMMAND_NONE
             ? check_together(parsed, why)
             : FAIL(why, FAILURE_INPUT, "no command is given; see eulermark --help");
}
