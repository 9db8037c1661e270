#pragma once

#include "harness/output/record.h"

/* A record's verified timings in Google Benchmark's JSON, which its compare.py reads. */
json_t *benchmark_json_of(const json_t *record);
