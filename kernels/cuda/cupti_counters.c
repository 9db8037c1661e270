/* Hardware counters for each kernel, from CUPTI's range profiler, which replays a kernel as often as it must.
 */
#include "kernels/cuda/cupti_plugin.h"

#include <cupti.h>
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <stdlib.h>

#define PARAMETERS(type, name, ...)                                                                          \
  type##_Params name = {.structSize = type##_Params_STRUCT_SIZE, __VA_ARGS__}
#define INSTRUCTIONS(kind) "smsp__sass_thread_inst_executed_op_" #kind "_pred_on.sum"

enum { DRAM_BYTES, DFMA, DADD, DMUL, FFMA, FADD, FMUL, WARPS_ACTIVE, METRICS };
static const char *metric_names[METRICS] = {
    "dram__bytes.sum",  INSTRUCTIONS(dfma),
    INSTRUCTIONS(dadd), INSTRUCTIONS(dmul),
    INSTRUCTIONS(ffma), INSTRUCTIONS(fadd),
    INSTRUCTIONS(fmul), "sm__warps_active.avg.pct_of_peak_sustained_active"};

struct counter_session {
  CUcontext context;
  CUpti_Profiler_Host_Object *host;
  CUpti_RangeProfiler_Object *profiler;
  uint8_t *availability, *configuration, *data;
  size_t configuration_bytes, data_bytes;
};

static bool allocate(uint8_t **image, size_t bytes, failure *why) {
  *image = calloc(bytes + 1, 1);
  return *image || FAIL(why, FAILURE_UNAVAILABLE, "out of memory");
}

static bool open_host(counter_session *self, int device_index, failure *why) {
  PARAMETERS(CUpti_Profiler_Initialize, initialise);
  PARAMETERS(CUpti_Device_GetChipName, chip, .deviceIndex = (size_t)device_index);
  PARAMETERS(CUpti_Profiler_GetCounterAvailability, available, .ctx = self->context);
  if (!CUPTI_CALL(cuptiProfilerInitialize, &initialise) || !CUPTI_CALL(cuptiDeviceGetChipName, &chip) ||
      !CUPTI_CALL(cuptiProfilerGetCounterAvailability, &available) ||
      !allocate(&self->availability, available.counterAvailabilityImageSize, why))
    return false;
  available.pCounterAvailabilityImage = self->availability;
  PARAMETERS(CUpti_Profiler_Host_Initialize, host, .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER,
             .pChipName = chip.pChipName, .pCounterAvailabilityImage = self->availability);
  bool opened = CUPTI_CALL(cuptiProfilerGetCounterAvailability, &available) &&
                CUPTI_CALL(cuptiProfilerHostInitialize, &host);
  self->host = host.pHostObject;
  return opened;
}

static bool configure_metrics(counter_session *self, failure *why) {
  PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics, add, .pHostObject = self->host,
             .ppMetricNames = metric_names, .numMetrics = METRICS);
  PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize, size, .pHostObject = self->host);
  if (!CUPTI_CALL(cuptiProfilerHostConfigAddMetrics, &add) ||
      !CUPTI_CALL(cuptiProfilerHostGetConfigImageSize, &size) ||
      !allocate(&self->configuration, self->configuration_bytes = size.configImageSize, why))
    return false;
  PARAMETERS(CUpti_Profiler_Host_GetConfigImage, image, .pHostObject = self->host,
             .configImageSize = self->configuration_bytes, .pConfigImage = self->configuration);
  return CUPTI_CALL(cuptiProfilerHostGetConfigImage, &image);
}

static bool start_profiler(counter_session *self, int launches, failure *why) {
  PARAMETERS(CUpti_RangeProfiler_Enable, enable, .ctx = self->context);
  if (!CUPTI_CALL(cuptiRangeProfilerEnable, &enable)) return false;
  self->profiler = enable.pRangeProfilerObject;
  PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize, size, .pRangeProfilerObject = self->profiler,
             .pMetricNames = metric_names, .numMetrics = METRICS, .maxNumOfRanges = (size_t)launches,
             .maxNumRangeTreeNodes = (uint32_t)launches);
  if (!CUPTI_CALL(cuptiRangeProfilerGetCounterDataSize, &size) ||
      !allocate(&self->data, self->data_bytes = size.counterDataSize, why))
    return false;

  PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize, clear, .pRangeProfilerObject = self->profiler,
             .counterDataSize = self->data_bytes, .pCounterData = self->data);
  PARAMETERS(CUpti_RangeProfiler_SetConfig, set, .pRangeProfilerObject = self->profiler,
             .configSize = self->configuration_bytes, .pConfig = self->configuration,
             .counterDataImageSize = self->data_bytes, .pCounterDataImage = self->data,
             .range = CUPTI_AutoRange, .replayMode = CUPTI_KernelReplay, .maxRangesPerPass = (size_t)launches,
             .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1);
  PARAMETERS(CUpti_RangeProfiler_Start, start, .pRangeProfilerObject = self->profiler);
  return CUPTI_CALL(cuptiRangeProfilerCounterDataImageInitialize, &clear) &&
         CUPTI_CALL(cuptiRangeProfilerSetConfig, &set) && CUPTI_CALL(cuptiRangeProfilerStart, &start);
}

static void release(counter_session *self) {
  PARAMETERS(CUpti_RangeProfiler_Disable, disable, .pRangeProfilerObject = self->profiler);
  PARAMETERS(CUpti_Profiler_Host_Deinitialize, close_host, .pHostObject = self->host);
  if (self->profiler) cuptiRangeProfilerDisable(&disable);
  if (self->host) cuptiProfilerHostDeinitialize(&close_host);
  free(self->availability);
  free(self->configuration);
  free(self->data);
  free(self);
}

bool counters_start(int device_index, int launches, counter_session **opened, failure *why) {
  counter_session *self = *opened = calloc(1, sizeof *self);
  if (!self) return FAIL(why, FAILURE_UNAVAILABLE, "out of memory");
  cuCtxGetCurrent(&self->context);
  if (open_host(self, device_index, why) && configure_metrics(self, why) &&
      start_profiler(self, launches, why))
    return true;
  release(self);
  return false;
}

bool counters_stop(counter_session *self, kernel_counters *counters, int launches, failure *why) {
  PARAMETERS(CUpti_RangeProfiler_Stop, stop, .pRangeProfilerObject = self->profiler);
  PARAMETERS(CUpti_RangeProfiler_DecodeData, decode, .pRangeProfilerObject = self->profiler);
  bool read = CUPTI_CALL(cuptiRangeProfilerStop, &stop) && CUPTI_CALL(cuptiRangeProfilerDecodeData, &decode);
  for (int range = 0; range < launches && read; range++) {
    double values[METRICS] = {0};
    PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues, evaluate, .pHostObject = self->host,
               .pCounterDataImage = self->data, .counterDataImageSize = self->data_bytes,
               .rangeIndex = (size_t)range, .ppMetricNames = metric_names, .numMetrics = METRICS,
               .pMetricValues = values);
    read = CUPTI_CALL(cuptiProfilerHostEvaluateToGpuValues, &evaluate);
    counters[range] =
        (kernel_counters){values[DRAM_BYTES], 2 * values[FFMA] + values[FADD] + values[FMUL],
                          2 * values[DFMA] + values[DADD] + values[DMUL], values[WARPS_ACTIVE] / 100};
  }
  release(self);
  return read;
}
