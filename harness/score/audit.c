/* The buyer's checks of a bundle. */
#include "harness/score/bundle.h"

#include "harness/input/source_facts.h"
#include "harness/score/recompute.h"

#include <inttypes.h>

static const json_t *result_of(const json_t *record, int item) {
  return json_array_get(json_object_get(record, "results"), (size_t)item);
}

static bool says(const json_t *object, const char *key, const char *text) {
  return strcmp(json_text_at(object, key), text) == 0;
}

/* The slack is for another libm. Two figures that are both absent agree. */
static bool agrees(double stated, double computed) {
  return fabs(stated - computed) <= 1e-12 * computed || (isnan(stated) && isnan(computed));
}

static void note(check_log log, const char *name, const char *fault, const char *otherwise) {
  check_outcome check = {.value = fault != NULL};
  TEXT_FORMAT(check.name, "%s", name);
  TEXT_FORMAT(check.detail, "%s", fault ? fault : otherwise);
  log.note(log.context, &check);
}

static short_text item_name(const score_item *item, const char *aspect) {
  short_text name;
  TEXT_FORMAT(name.text, "%s %s: %s", item->name, score_precision(item), aspect);
  return name;
}

/* NaN unless there are just the repeats that the rules ask for. */
static double median_seconds(const json_t *entry) {
  const json_t *samples = json_object_get(json_object_get(entry, "timing"), "samples");
  sample_set repeats = {SCORE_REPEATS};
  for (int i = 0; i < SCORE_REPEATS; i++)
    if (!((repeats.values[i] = json_number_value(json_array_get(samples, (size_t)i))) > 0)) return NAN;
  return json_array_size(samples) == SCORE_REPEATS ? estimate_of(&repeats).median : NAN;
}

static const char *result_fault(const json_t *entry, const score_item *item, const score_terms *terms) {
  double cells = (double)score_cells(item, score_side(item, terms)), seconds = median_seconds(entry);
  if (!says(entry, "case", item->name) || !says(entry, "precision", score_precision(item)))
    return "it is missing, or out of order";
  if (!says(entry, "verdict", "bitwise")) return "it did not verify bit for bit";
  if (!says(entry, "math", "strict") || !says(entry, "limiter", "minmod") ||
      !says(entry, "integrator", "rk2") || *json_text_at(entry, "reconstruction") ||
      json_number_at(entry, "steps") != item->steps || json_number_at(entry, "seed") != (double)terms->seed)
    return "its scheme, steps or seed are not the score's";
  if (json_number_at(entry, "cells") != cells) return "its size is not the one that the rules give";
  if (json_number_at(json_object_get(entry, "placement"), "devices") != terms->devices)
    return "it ran on another number of devices than the score states";
  if (isnan(seconds) ||
      !agrees(json_number_at(entry, "cell_steps_per_second"), cells * item->steps / seconds))
    return "its speed is not that of the median of its repeats";
  return NULL;
}

/* Stating less memory would shrink the cases into a cache. Other ranks may have had somewhat less free. */
static bool understates_memory(const json_t *record, const score_terms *terms) {
  const json_t *backends = json_object_get(json_object_get(record, "machine"), "backends"), *device;
  const char *backend = json_text_at(result_of(record, 0), "backend");
  if (terms->size != SIZE_FULL || strcmp(backend, "port") == 0) return false;
  size_t index;
  json_array_foreach (json_object_get(json_object_get(backends, backend), "devices"), index, device)
    if (json_number_at(device, "memory_bytes") <= 2 * terms->device_bytes) return false;
  return true;
}

static const char *terms_fault(const json_t *record, const score_terms *terms) {
  if (json_array_size(json_object_get(record, "results")) != SCORE_ITEM_COUNT)
    return "it does not hold one result for each case";
  for (int i = 0; i < SCORE_ITEM_COUNT; i++)
    if (says(result_of(record, i), "backend", "port") &&
        text_find(json_text_at(bundle_score(record), "tier"), TIER_NAMES) == TIER_UNMODIFIED)
      return "a port cannot be of the tier 'unmodified'";
  return understates_memory(record, terms) ? "the cases are sized for less memory than its devices have"
                                           : NULL;
}

void bundle_audit(const json_t *record, const score_terms *terms, check_log log) {
  const json_t *score = bundle_score(record);
  note(log, "the seal",
       says(score, "seal", bundle_seal(record).text) ? NULL : "the bundle was changed after the run",
       "intact");
  note(log, "the terms", terms_fault(record, terms), "within the rules");
  for (int i = 0; i < SCORE_ITEM_COUNT; i++) {
    const score_item *item = &SCORE_ITEMS[i];
    short_text found;
    TEXT_FORMAT(found.text, "%" PRId64 " cells, %.1f M cell-steps/s",
                score_cells(item, score_side(item, terms)),
                json_number_at(result_of(record, i), "cell_steps_per_second") / 1e6);
    note(log, item_name(item, "size and speed").text, result_fault(result_of(record, i), item, terms),
         found.text);
  }
  score_figures figures = bundle_figures(record);
  bool follows = agrees(json_number_at(score, "figure"), figures.speed) &&
                 agrees(json_number_at(score, "per_joule"), figures.per_joule);
  note(log, "the figure",
       isnan(figures.speed) ? "there is none, since not every result verified"
       : follows            ? NULL
                            : "it is not the weighted geometric mean of the results",
       "follows from the results");
}

bool bundle_verify(const json_t *record, const score_terms *terms, check_log log, failure *why) {
  const json_t *score = bundle_score(record);
  if (text_find(json_text_at(score, "tier"), TIER_NAMES) == TIER_UNMODIFIED)
    note(log, "the tier 'unmodified'",
         says(score, "sources", source_hash)
             ? NULL
             : "its sources are not those of this build: they were changed, or are of another release",
         "its sources have the hash of this build's");
  for (int i = 0; i < SCORE_ITEM_COUNT; i++) {
    const json_t *entry = result_of(record, i);
    recomputed truth;
    if (!score_recompute(&SCORE_ITEMS[i], terms, &truth, why)) return false;
    short_text digest, fault;
    TEXT_FORMAT(digest.text, "%016" PRIx64, truth.digest);
    TEXT_FORMAT(fault.text, "the reference gives the digest %s", digest.text);
    note(log, item_name(&SCORE_ITEMS[i], "every cell").text,
         !says(entry, "digest", digest.text)                     ? fault.text
         : json_number_at(entry, "simulated_time") != truth.time ? "the reference ends at another time"
                                                                 : NULL,
         digest.text);
  }
  return true;
}
