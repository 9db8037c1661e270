/* NVIDIA's own instruments, where they can be had: CUPTI for times and counters, NVTX to mark phases. */
#pragma once

#include "kernels/cuda/cupti_plugin.h"
#include "support/plugin.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) 0
#define nvtxRangePop() 0
#endif

typedef struct {
  const cupti_plugin *cupti;
  failure absent;
  bool in_phase, has_activity;
  counter_session *counting;
} vendor_tools;

static void tools_prepare(vendor_tools *tools, bool managed) {
  tools->cupti = plugin_load("profiler-cupti", "cupti_entry", 0, &tools->absent);
  if (tools->cupti) tools->cupti->prepare(managed);
}

static void tools_mark_phase(vendor_tools *tools, const char *name) {
  if (tools->in_phase) (void)nvtxRangePop();
  if (name) (void)nvtxRangePushA(name);
  tools->in_phase = name;
}

static void tools_start_timing(vendor_tools *tools) {
  tools->has_activity = tools->cupti && tools->cupti->start_activity(&tools->absent);
}

static void tools_stop_timing(vendor_tools *tools, const CUstream streams[QUEUES], time_span *spans,
                              int count, timing_notes *notes) {
  if (tools->has_activity && tools->cupti->stop_activity(streams, spans, count, notes, &tools->absent))
    TEXT_FORMAT(notes->source, "CUPTI activity records");
  else
    TEXT_FORMAT(notes->source, "CUDA events, since %s", tools->absent.message);
}

static bool tools_start_counting(vendor_tools *tools, int index, int launches, failure *why) {
  if (!tools->cupti) *why = tools->absent;
  return tools->cupti && tools->cupti->start_counting(index, launches, &tools->counting, why);
}

static bool tools_stop_counting(vendor_tools *tools, kernel_counters *counters, int launches, failure *why) {
  return tools->cupti->stop_counting(tools->counting, counters, launches, why);
}
