/* What the CUDA backend needs of CUPTI. It is a plugin of its own, loaded only for a profile. */
#pragma once

#include "kernels/device.h"

#include <cuda.h>

typedef struct counter_session counter_session;

typedef struct {
  /* Called between cuInit and the first context, the only time that page migrations can be switched on. */
  void (*prepare)(bool managed);
  bool (*start_activity)(failure *why);
  /* Replaces the spans only if it has a record for every call on the streams. */
  bool (*stop_activity)(const CUstream streams[QUEUES], time_span *spans, int count, timing_notes *notes,
                        failure *why);
  bool (*start_counting)(int device_index, int launches, counter_session **opened, failure *why);
  bool (*stop_counting)(counter_session *opened, kernel_counters *counters, int launches, failure *why);
} cupti_plugin;

extern const cupti_plugin cupti_entry __attribute__((visibility("default")));

bool cupti_succeeded(int code, const char *call, failure *why);
#define CUPTI_CALL(function, ...) cupti_succeeded(function(__VA_ARGS__), #function, why)

bool counters_start(int device_index, int launches, counter_session **opened, failure *why);
bool counters_stop(counter_session *opened, kernel_counters *counters, int launches, failure *why);
