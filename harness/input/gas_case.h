/* How a case file describes a gas. Both Euler solvers read it so. */
#pragma once

#include "harness/input/section.h"

extern const section_kind GAS_SECTIONS[];

void gas_case_start(flow_case *flow);
void gas_case_finish_pass(section *s, int pass);
