/* A bundle is the record of `score`: its results, and under "score" the terms, the figure and a seal. */
#pragma once

#include "harness/output/record.h"
#include "harness/score/rules.h"

/* In millions of cell-steps a second, and a joule. NaN unless every result is bitwise, and has the measure.
 */
typedef struct {
  double speed, per_joule;
} score_figures;

score_figures bundle_figures(const json_t *record);

/* Adds "score" to a record that is otherwise whole. `arguments` ends with a null. */
void bundle_finish(json_t *record, const score_terms *terms, score_tier tier, char *const *arguments);

/* A checksum of what the bundle says, however its JSON is spelled. It is no signature. */
short_text bundle_seal(const json_t *record);

static inline const json_t *bundle_score(const json_t *record) { return json_object_get(record, "score"); }

/* Refuses a record that is no bundle, or one of another version of the score. */
bool bundle_terms(const json_t *record, score_terms *terms, failure *why);

/* Whether the bundle agrees with itself and with the rules. It solves nothing. */
void bundle_audit(const json_t *record, const score_terms *terms, check_log log);

/* Whether it holds the reference's digests, and an unmodified tier came from this build's sources. */
bool bundle_verify(const json_t *record, const score_terms *terms, check_log log, failure *why);

/* Such as "2 x NVIDIA H100 (cuda)". */
result_label bundle_system(const json_t *record);
