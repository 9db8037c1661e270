/* `compare` on bundles: offers ranked by speed, by joule and by cost. */
#include "harness/cli/command.h"

#include "harness/output/table.h"
#include "harness/score/bundle.h"

enum { BY_SPEED, BY_JOULE, BY_COST, MEASURES };

typedef struct {
  const char *path;
  const json_t *record;
  score_terms terms;
  double values[MEASURES]; /* more is better; NaN where there is none */
  check_outcome audit;
} offer;

typedef struct {
  offer offers[MOST_OPERANDS];
  int count;
} tender;

static void keep_first_fault(void *context, const check_outcome *check) {
  check_outcome *audit = context;
  if (check_passed(check) || audit->value > 0) return;
  audit->value = 1;
  TEXT_FORMAT(audit->detail, "%s: %s", check->name, check->detail);
}

static bool same_problem(const score_terms *a, const score_terms *b) {
  return a->size == b->size && (a->size != SIZE_CUSTOM || a->device_bytes == b->device_bytes);
}

static bool add_offer(tender *all, const options *given, const json_t *record, failure *why) {
  int number = all->count++;
  offer *bid = &all->offers[number];
  *bid = (offer){given->operands[number], record, .audit.detail = "agrees with itself and with the rules"};
  if (!bundle_terms(record, &bid->terms, why)) return FAIL_WITHIN(why, "%s", bid->path);
  if (!same_problem(&bid->terms, &all->offers->terms))
    return FAIL(why, FAILURE_INPUT,
                "%s is of a %s size and %s of a%s %s size, so their figures do not compare",
                all->offers->path, SIZE_NAMES[all->offers->terms.size], bid->path,
                bid->terms.size == all->offers->terms.size ? "nother" : "", SIZE_NAMES[bid->terms.size]);
  TEXT_FORMAT(bid->audit.name, "%s", bid->path);
  bundle_audit(record, &bid->terms, (check_log){keep_first_fault, &bid->audit});
  score_figures figures = check_passed(&bid->audit) ? bundle_figures(record) : (score_figures){NAN, NAN};
  bid->values[BY_SPEED] = figures.speed;
  bid->values[BY_JOULE] = figures.per_joule;
  bid->values[BY_COST] = given->price_count ? 1000 * figures.speed / given->prices[number] : NAN;
  return true;
}

/* Equals share a rank. Zero is none. */
static int rank_of(const tender *all, const offer *bid, int measure) {
  int rank = !isnan(bid->values[measure]);
  for (int i = 0; i < all->count; i++) rank += all->offers[i].values[measure] > bid->values[measure];
  return rank;
}

/* The fastest comes first, and those that did not hold last. */
static const offer *offer_in_place(const tender *all, int place) {
  for (int rank = 1;; rank = (rank + 1) % (all->count + 1))
    for (const offer *bid = all->offers; bid < all->offers + all->count; bid++)
      if (rank_of(all, bid, BY_SPEED) == rank && place-- == 0) return bid;
}

static const char *tier_of(const offer *bid) {
  return TIER_NAMES[text_find(json_text_at(bundle_score(bid->record), "tier"), TIER_NAMES)];
}

static void offer_row(const void *all, int place, table_row *row) {
  const offer *bid = offer_in_place(all, place);
  row_add(row, "%s", bid->path);
  row_add(row, "%s", bundle_system(bid->record).text);
  row_add(row, "%s", tier_of(bid));
  for (int measure = 0; measure < MEASURES; measure++) {
    int rank = rank_of(all, bid, measure);
    row_add(row, !rank ? "-" : measure == BY_SPEED ? "%.1f" : "%.4g", bid->values[measure]);
    row_add(row, rank ? "#%d" : "-", rank);
  }
}

static json_t *describe_offer(const tender *all, const offer *bid, const options *given) {
  static const char *const names[MEASURES][2] = {
      {"figure", "speed_rank"}, {"per_joule", "joule_rank"}, {"per_thousand", "cost_rank"}};
  json_t *entry = json_pack("{so so ss ss so?}", "bundle", json_text(bid->path), "system",
                            json_text(bundle_system(bid->record).text), "tier", tier_of(bid), "size",
                            SIZE_NAMES[bid->terms.size], "price",
                            given->price_count ? json_real(given->prices[bid - all->offers]) : NULL);
  for (int measure = 0; measure < MEASURES; measure++) {
    int rank = rank_of(all, bid, measure);
    json_object_set_new(entry, names[measure][0], json_number_or_null(bid->values[measure]));
    json_object_set_new(entry, names[measure][1], rank ? json_integer(rank) : json_null());
  }
  return entry;
}

bool rank_bundles(command_context *self, json_t *const *records, failure *why) {
  static tender all;
  const options *given = &self->given;
  if (given->price_count && given->price_count != given->operand_count)
    return FAIL(why, FAILURE_INPUT,
                "--price: %d prices for %d bundles; write them with no thousands separator",
                given->price_count, given->operand_count);
  if (given->threshold >= 0)
    return FAIL(why, FAILURE_INPUT, "bundles are ranked, so --threshold does not apply");
  for (all.count = 0; all.count < given->operand_count;)
    if (!add_offer(&all, given, records[all.count], why)) return false;

  json_t *ranking = json_array();
  json_object_set_new(self->record, "ranking", ranking);
  for (int place = 0; place < all.count; place++) {
    const offer *bid = offer_in_place(&all, place);
    command_note_check(self, &bid->audit);
    json_array_append_new(ranking, describe_offer(&all, bid, given));
  }
  self->ports_verified = self->passed;
  fprintf(self->out, "\nScore %d, %s size\n", SCORE_VERSION, SIZE_NAMES[all.offers->terms.size]);
  table_print_all("bundle|system|tier|>M cell-steps/s|rank|>M cell-steps/J|rank|>score for 1000 spent|rank",
                  all.count, offer_row, &all, self->out);
  fputs("\nThis recomputed no digest: run score --check on each bundle.\n", self->out);
  return true;
}
