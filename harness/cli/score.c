/* `score`: the vendor's run, and with --check the buyer's check of its bundle. */
#include "harness/cli/command.h"

#include "harness/input/record_file.h"
#include "harness/score/bundle.h"

#include <inttypes.h>

static void print_score(const json_t *record, const score_terms *terms, FILE *stream) {
  static const char *const caveats[] = {
      [SIZE_FULL] = "",
      [SIZE_QUICK] = "QUICK size: a trial of the set-up, and no figure for a tender.\n",
      [SIZE_CUSTOM] = "CUSTOM size: it compares only with runs that were given the same --device-memory.\n"};
  const json_t *score = bundle_score(record);
  score_figures figures = bundle_figures(record);
  fprintf(stream, "\nScore %d, %s size, %s: %.1f M cell-steps/s", SCORE_VERSION, SIZE_NAMES[terms->size],
          TIER_NAMES[text_find(json_text_at(score, "tier"), TIER_NAMES)], figures.speed);
  if (!isnan(figures.per_joule)) fprintf(stream, ", %.3g M cell-steps/J", figures.per_joule);
  fprintf(stream, "\non %s, each with %s; seed %" PRId64 "\n%s", bundle_system(record).text,
          text_of_bytes(terms->device_bytes).text, terms->seed, caveats[terms->size]);
}

static bool check_bundle(command_context *self, const json_t *record, failure *why) {
  const check_log log = {command_note_check, self};
  const int64_t seed = self->given.changes.seed;
  score_terms terms;
  if (!bundle_terms(record, &terms, why)) return FAIL_WITHIN(why, "%s", self->given.bundle);
  bundle_audit(record, &terms, log);
  check_outcome asked = {"the seed", .value = terms.seed != seed};
  TEXT_FORMAT(asked.detail, "%" PRId64 " was asked for, and %" PRId64 " was run", seed, terms.seed);
  if (seed >= 0) command_note_check(self, &asked);
  /* Only now are the sizes known to be sane. */
  if (self->failed == 0 && !bundle_verify(record, &terms, log, why)) return false;
  self->ports_verified = self->passed;
  if (self->failed > 0) return fputs("\nThe bundle does not hold, so it has no score.\n", self->out) >= 0;
  print_score(record, &terms, self->out);
  fputs(
      "The digests are the reference's. The timings, the energy and the machine rest on the vendor's word.\n",
      self->out);
  return true;
}

/* Asks the devices that the run will use for their memory. A port's device is not known to the harness. */
static bool settle_terms(command_context *self, score_terms *terms, failure *why) {
  const options *given = &self->given;
  placement place = *self->places;
  double bytes = MOST_DEVICE_BYTES;
  bool found = true, is_port = place.targets[0].kind == TARGET_PORT;
  for (int i = 0; i < place.count && found; i++) {
    found = target_resolve(&self->lab.catalog, world()->node_rank * place.count + i, &place.targets[i], why);
    bytes = fmin(bytes, (double)place.targets[i].info.memory);
  }
  if (!world_agree(found, why)) return false;
  world_merge(&bytes, sizeof bytes, merge_minimum);
  device_census(place.targets, place.count, &self->lab.devices);
  bool is_stated = given->device_bytes > 0;
  *terms = (score_terms){given->quick            ? SIZE_QUICK
                         : is_stated && !is_port ? SIZE_CUSTOM
                                                 : SIZE_FULL,
                         is_stated ? given->device_bytes : bytes, self->lab.devices.count,
                         given->changes.seed >= 0 ? given->changes.seed : 1};
  return true;
}

static bool add_items(command_context *self, const score_terms *terms, failure *why) {
  for (const score_item *item = SCORE_ITEMS; item < SCORE_ITEMS + SCORE_ITEM_COUNT; item++) {
    if (!command_load_case(self, item->name, why)) return false;
    flow_case *flow = &self->flows[self->flow_count - 1];
    experiment request = command_experiment(self, flow, TRIAL_BENCH);
    request.changes = score_pose(item, score_side(item, terms), terms->seed, flow);
    request.settings.repeats = SCORE_REPEATS;
    if (!command_add_matrix(self, request, why)) return false;
  }
  return self->experiment_count == SCORE_ITEM_COUNT ||
         FAIL(why, FAILURE_INPUT, "'score' takes one backend or port, one variant and one layout");
}

static bool run_score(command_context *self, failure *why) {
  const options *given = &self->given;
  score_terms terms;
  if (!command_choose_places(self, false, why) || !settle_terms(self, &terms, why) ||
      !add_items(self, &terms, why))
    return false;
  if (!given->json) fputs("No bundle will be written; --json FILE writes one.\n", self->out);
  if (!command_run_experiments(self, NULL, why)) return false;

  score_tier tier = given->tier >= 0    ? (score_tier)given->tier
                    : given->port_count ? TIER_PORTED
                                        : TIER_UNMODIFIED;
  record_describe_machine(self->record, &self->lab.catalog);
  bundle_finish(self->record, &terms, tier, given->arguments);
  if (!isnan(bundle_figures(self->record).speed))
    print_score(self->record, &terms, self->out);
  else
    command_note_check(
        self, &(check_outcome){"every result is bitwise", "so there is no score", 0, 1, .is_least = true});
  return true;
}

bool command_score(command_context *self, failure *why) {
  if (!self->given.bundle) return run_score(self, why);
  json_t *record = record_read(self->given.bundle, why);
  bool checked = record && check_bundle(self, record, why);
  json_decref(record);
  return checked;
}
