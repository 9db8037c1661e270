/* What the structured and the unstructured Euler workloads share. */
#pragma once

#include "harness/workloads/workload.h"

/* Checks the scheme and the states, and names the fields. The case's dimensions are known by now. */
bool gas_prepare(setup *job, failure *why);

/* Adds the states, the smooth flows and the viscosity to a hash. */
void gas_hash_states(const flow_case *flow, uint64_t *hash);
void gas_hash_shape(const shape *where, uint64_t *hash);
void gas_hash_wall(const eulermark_wall *wall, uint64_t *hash);

/* The step that a state allows in a cell of these widths; infinite for NO_STATE. */
double gas_stable_step(const flow_case *flow, int state, const double widths[3]);
double gas_expected_steps(const flow_case *flow, const double widths[3]);

/* One cell of a survey. Sums are of its values times `weight`. */
void gas_survey_cell(const setup *job, const double u[MOST_FIELDS], const int64_t cell[3], double weight,
                     survey *found);
void gas_survey_errors(const setup *job, const double u[MOST_FIELDS], gas_state truth, double weight,
                       survey *found);

/* `unit` is the volume of a weight of 1, and the weights add up to `weights`. */
void gas_summarise(const setup *job, const survey *state, double unit, double weights, result *found);

void gas_field_scales(const setup *job, double scales[MOST_FIELDS]);
void gas_present(const setup *job, double values[MOST_FIELDS]);

/* Whether density or pressure changes by more than `factor` between two cells of a state. */
bool gas_is_steep(const setup *job, const cell_block *state, int64_t one, int64_t other, double factor);
