#include "harness/score/bundle.h"

#include "harness/input/source_facts.h"

#include <inttypes.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

score_figures bundle_figures(const json_t *record) {
  double speeds[SCORE_ITEM_COUNT], per_joule[SCORE_ITEM_COUNT];
  for (int i = 0; i < SCORE_ITEM_COUNT; i++) {
    const json_t *entry = json_array_get(json_object_get(record, "results"), (size_t)i);
    double million = strcmp(json_text_at(entry, "verdict"), "bitwise") == 0 ? 1e6 : NAN,
           joules = json_number_at(json_object_get(entry, "power"), "joules_per_cell_step");
    speeds[i] = json_number_at(entry, "cell_steps_per_second") / million;
    per_joule[i] = joules > 0 ? 1 / (joules * million) : NAN;
  }
  return (score_figures){score_mean(speeds), score_mean(per_joule)};
}

static uint64_t hash_text(const char *text, uint64_t seed) {
  return XXH3_64bits_withSeed(text, strlen(text), seed);
}

/* Members add up in any order, and 1 is 1.0. Jansson has bounded the depth. */
static uint64_t hash_value(const json_t *value, uint64_t seed) { // NOLINT(misc-no-recursion)
  const char *key;
  const json_t *inner;
  size_t index;
  double number = json_number_value(value) + 0.0;
  if (json_is_number(value)) return XXH3_64bits_withSeed(&number, sizeof number, seed);
  if (json_is_string(value)) return hash_text(json_string_value(value), seed);
  uint64_t sum = value ? json_typeof(value) : 0;
  json_array_foreach (value, index, inner) sum = hash_value(inner, sum);
  json_object_foreach ((json_t *)value, key, inner)
    if (strcmp(key, "seal") != 0) sum += hash_value(inner, hash_text(key, 0));
  return XXH3_64bits_withSeed(&sum, sizeof sum, seed);
}

short_text bundle_seal(const json_t *record) {
  static const char *const sealed[] = {"date", "machine", "build", "results", "score"};
  uint64_t hash = 0;
  for (int i = 0; i < COUNT_OF(sealed); i++) hash = hash_value(json_object_get(record, sealed[i]), hash);
  short_text seal;
  TEXT_FORMAT(seal.text, "%016" PRIx64, hash);
  return seal;
}

/* Only these, since the rest of an environment may hold secrets. */
static json_t *describe_environment(void) {
  static const char *const names[] = {
      "OMP_NUM_THREADS",     "OMP_PROC_BIND",        "OMP_PLACES", "CUDA_VISIBLE_DEVICES",
      "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HSA_XNACK",  "LD_PRELOAD"};
  json_t *environment = json_object();
  for (int i = 0; i < COUNT_OF(names); i++) {
    const char *value = getenv(names[i]);
    if (value) json_object_set_new(environment, names[i], json_text(value));
  }
  return environment;
}

void bundle_finish(json_t *record, const score_terms *terms, score_tier tier, char *const *arguments) {
  json_t *words = json_array(), *weights = json_array();
  for (; *arguments; arguments++) json_array_append_new(words, json_text(*arguments));
  for (int i = 0; i < SCORE_ITEM_COUNT; i++)
    json_array_append_new(weights, json_integer(SCORE_ITEMS[i].weight));
  score_figures figures = bundle_figures(record);
  json_t *score = json_pack(
      "{si ss ss so so sI si sI so ss so so}", "version", SCORE_VERSION, "size", SIZE_NAMES[terms->size],
      "tier", TIER_NAMES[tier], "figure", json_number_or_null(figures.speed), "per_joule",
      json_number_or_null(figures.per_joule), "device_bytes", (json_int_t)terms->device_bytes, "devices",
      terms->devices, "seed", (json_int_t)terms->seed, "weights", weights, "sources", source_hash,
      "arguments", words, "environment", describe_environment());
  json_object_set_new(record, "score", score);
  json_object_set_new(score, "seal", json_string(bundle_seal(record).text));
}

static bool is_whole_within(double value, double least, double most) {
  return value >= least && value <= most && value == floor(value);
}

bool bundle_terms(const json_t *record, score_terms *terms, failure *why) {
  const json_t *score = bundle_score(record), *seed = json_object_get(score, "seed");
  if (!json_is_object(score))
    return FAIL(why, FAILURE_INPUT, "it is a record, but not a bundle from 'score'");
  if (json_number_at(score, "version") != SCORE_VERSION)
    return FAIL(why, FAILURE_INPUT, "its score is of version %g, and this eulermark has version %d",
                json_number_at(score, "version"), SCORE_VERSION);
  int size = text_find(json_text_at(score, "size"), SIZE_NAMES);
  double bytes = json_number_at(score, "device_bytes"), devices = json_number_at(score, "devices");
  const char *bad = size < 0                                                 ? "size"
                    : text_find(json_text_at(score, "tier"), TIER_NAMES) < 0 ? "tier"
                    : !is_whole_within(bytes, 1, MOST_DEVICE_BYTES)          ? "device_bytes"
                    : !is_whole_within(devices, 1, MOST_IDENTITIES)          ? "devices"
                    : !is_whole_within(json_number_at(score, "seed"), 0, 0x1p63) ||
                            (json_is_real(seed) && json_real_value(seed) > 0x1p53)
                        ? "seed"
                        : NULL;
  if (bad) return FAIL(why, FAILURE_INPUT, "the score's '%s' is missing or out of range", bad);
  *terms = (score_terms){size, bytes, (int)devices,
                         json_is_integer(seed) ? json_integer_value(seed) : (int64_t)json_real_value(seed)};
  return true;
}

result_label bundle_system(const json_t *record) {
  const json_t *first = json_array_get(json_object_get(record, "results"), 0);
  const char *port = json_text_at(first, "port");
  result_label label;
  TEXT_FORMAT(label.text, "%.0f x %s (%s)", json_number_at(bundle_score(record), "devices"),
              json_text_at(first, "device"), *port ? port : json_text_at(first, "backend"));
  /* These are a stranger's words, on their way to a terminal. */
  for (char *c = label.text; *c; c++)
    if ((unsigned char)*c < ' ') *c = '?';
  return label;
}
