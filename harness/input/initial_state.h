/* The state at time zero. It is a function of the cell alone, so any part or window can make its own. */
#pragma once

#include "harness/input/cell_block.h"

/* Fills `block` with `count` cells of a box, from its `first`. The box may reach around a periodic side. */
void initial_state_fill(const setup *job, box cells, int64_t first, int64_t count, cell_block *block);

/* One cell of a block, centred at `place`. Its noise follows from the key. */
void initial_state_set(const setup *job, const double place[3], const int64_t noise_key[3], cell_block *block,
                       int64_t index);

bool initial_state_is_solid(const setup *job, const int64_t cell[3]);

bool initial_state_has_gas(const setup *job);

/* The region that holds a point: a solid if any does, else the last state. */
const region *region_at(const flow_case *flow, const double place[3]);

/* The state with the waves and the vortices as they are at `time`. */
gas_state with_smooth_flows(const setup *job, gas_state w, const double place[3], double time);

/* A state's scalar with the case's wave, which has drifted with that state until `time`. */
double scalar_in(const setup *job, const region *found, const double place[3], double time);

/* Whether the state is one noise pattern repeated, and nothing else. */
bool initial_state_repeats(const setup *job);
