/* Stands in for the CUDA driver, NVRTC, CUPTI's activity records and NVML. Their own headers check each
 * signature. */
#include "tests/emulator/machine.h"

#include <cuda.h>
#include <cupti.h>
#include <cupti_profiler_target.h>
#include <nvrtc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define RTC(name) nvrtc##name
#define OPTION_LIST const char *const *
#define GET_IMAGE_SIZE nvrtcGetCUBINSize
#define GET_IMAGE nvrtcGetCUBIN
#include "tests/emulator/runtime_compiler.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr) */

static char contexts[CARDS];
static atomic_uint streams_made, calls_made, records_kept, records_given;
static struct kept_record {
  CUpti_ActivityKernel10 kernel;
  CUpti_ActivityMemcpy6 copy;
} records[1 << 14];
static bool recording;
static CUpti_BuffersCallbackRequestFunc ask_for_buffer;
static CUpti_BuffersCallbackCompleteFunc return_buffer;

/* So that a test can tell CUPTI's times from the events', every call takes exactly a millisecond. */
static bool record_call(bool is_kernel, CUstream stream) {
  uint64_t start = nanoseconds(), end = start + 1000000;
  uint32_t id = (uint32_t)(uintptr_t)stream, call = ++calls_made;
  if (!recording) return true;
  struct kept_record *record = &records[records_kept++];
  if (is_kernel)
    record->kernel = (CUpti_ActivityKernel10){CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .start = start,
                                              .end = end, .streamId = id, .correlationId = call};
  else
    record->copy = (CUpti_ActivityMemcpy6){CUPTI_ACTIVITY_KIND_MEMCPY, .start = start, .end = end,
                                           .streamId = id, .correlationId = call};
  return true;
}

static int attribute_value(CUdevice_attribute attribute) {
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return CARD_UNITS;
  case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return GROUP_LIMIT;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK: return SHARED_BYTES;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return 9;
  default: return 0;
  }
}

/* clang-format off */
CUresult cuInit(unsigned flags) SUCCEEDS_IF(flags == 0)
CUresult cuGetErrorString(CUresult error, const char **text) DOES(*text = "an emulated error")
CUresult cuDriverGetVersion(int *version) DOES(*version = CUDA_VERSION)
CUresult cuDeviceGetCount(int *count) DOES(*count = CARDS)
CUresult cuDeviceGet(CUdevice *card, int index) SUCCEEDS_IF((*card = index) < CARDS)
CUresult cuDeviceGetName(char *name, int size, CUdevice card) DOES(snprintf(name, (size_t)size, "emulated GPU"))
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice card) DOES(*bytes = CARD_BYTES)
CUresult cuDeviceGetUuid(CUuuid *id, CUdevice card) DOES(*id = (CUuuid){{(char)(1 + card)}})
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice card) DOES(*value = attribute_value(which))
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice card) DOES(*context = (CUcontext)&contexts[card])
CUresult cuDevicePrimaryCtxRelease(CUdevice card) DOES(current_card = -1)
CUresult cuCtxSetCurrent(CUcontext context) DOES(current_card = (int)((char *)context - contexts))
CUresult cuCtxGetCurrent(CUcontext *context) DOES(*context = (CUcontext)&contexts[current_card])
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) SUCCEEDS_IF((char *)peer != &contexts[current_card])
CUresult cuPointerGetAttribute(void *value, CUpointer_attribute which, CUdeviceptr address)
  DOES(if (which == CU_POINTER_ATTRIBUTE_CONTEXT) *(char **)value = &contexts[card_of((void *)address)];
       else *(int *)value = card_of((void *)address))
CUresult cuStreamCreate(CUstream *stream, unsigned flags) DOES(*stream = (CUstream)(uintptr_t)++streams_made)
CUresult cuStreamDestroy(CUstream stream) SUCCEEDS_IF(stream)
CUresult cuStreamSynchronize(CUstream stream) SUCCEEDS_IF(stream)
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) SUCCEEDS_IF(stream && *(uint64_t *)event)
CUresult cuEventCreate(CUevent *event, unsigned flags) SUCCEEDS_IF((*event = calloc(1, 8)))
CUresult cuEventDestroy(CUevent event) DOES(free(event))
CUresult cuEventRecord(CUevent event, CUstream stream) DOES(*(uint64_t *)event = nanoseconds())
CUresult cuEventElapsedTime(float *time, CUevent a, CUevent b) DOES(*time = 1e-6F * (float)(*(int64_t *)b - *(int64_t *)a))
CUresult cuMemGetInfo(size_t *left, size_t *total) DOES(*left = *total = CARD_BYTES)
CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) SUCCEEDS_IF((*address = (CUdeviceptr)card_allocate(bytes, false)))
CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags)
  SUCCEEDS_IF((*address = (CUdeviceptr)card_allocate(bytes, true)))
CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags) SUCCEEDS_IF((*address = card_allocate(bytes, true)))
CUresult cuMemFree(CUdeviceptr address) SUCCEEDS_IF(card_free((void *)address))
CUresult cuMemFreeHost(void *address) SUCCEEDS_IF(card_free(address))
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
  SUCCEEDS_IF(card_copy((void *)to, (void *)from, bytes) && record_call(false, stream))
#if CUDA_VERSION >= 13000
CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation to, unsigned flags, CUstream stream)
  SUCCEEDS_IF(card_of((char *)address + bytes - 1) == to.id)
#else
CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUdevice to, CUstream stream)
  SUCCEEDS_IF(card_of((char *)address + bytes - 1) == to)
#endif
CUresult cuModuleLoadData(CUmodule *module, const void *image) SUCCEEDS_IF((*module = module_load(image)))
CUresult cuModuleUnload(CUmodule module) SUCCEEDS_IF(module)
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
  SUCCEEDS_IF((*function = module_function(module, name)))
CUresult cuLaunchKernelEx(const CUlaunchConfig *shape, CUfunction function, void **arguments, void **extra)
  SUCCEEDS_IF(shape->gridDimY * shape->gridDimZ * shape->blockDimY * shape->blockDimZ == 1 &&
              card_launch(function, shape->gridDimX, shape->blockDimX, arguments) && record_call(true, shape->hStream))

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *given) { return CUPTI_ERROR_INSUFFICIENT_PRIVILEGES; }
CUptiResult cuptiActivityConfigureUnifiedMemoryCounter(CUpti_ActivityUnifiedMemoryCounterConfig *counters, uint32_t count)
  { return CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED; }
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) DOES(recording = true)
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) DOES(recording = false)
CUptiResult cuptiGetStreamIdEx(CUcontext context, CUstream stream, uint8_t own, uint32_t *id) DOES(*id = (uint32_t)(uintptr_t)stream)
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc ask, CUpti_BuffersCallbackCompleteFunc give)
  DOES(ask_for_buffer = ask, return_buffer = give)
    /* clang-format on */

    /* The buffer goes back unfilled: the records come from the table. */
    CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  uint8_t *buffer;
  size_t size, most;
  ask_for_buffer(&buffer, &size, &most);
  return_buffer(NULL, 0, buffer, size, records_kept - records_given);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, CUpti_Activity **record) {
  if (records_given == records_kept) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  struct kept_record *next = &records[records_given++];
  *record = next->kernel.kind ? (void *)&next->kernel : (void *)&next->copy;
  return CUPTI_SUCCESS;
}

/* A card that draws 250 W, held down by its power cap. */
/* clang-format off */
int nvmlInit_v2(void) { return 0; }
int nvmlDeviceGetHandleByUUID(const char *uuid, void **card) { *card = contexts; return strcmp(uuid + 6, "000000-0000-0000-0000-000000000000"); }
int nvmlDeviceGetTotalEnergyConsumption(void *card, unsigned long long *millijoules) DOES(*millijoules = nanoseconds() / 4000)
int nvmlDeviceGetClockInfo(void *card, int domain, unsigned *megahertz) DOES(*megahertz = 1000 * domain)
int nvmlDeviceGetCurrentClocksEventReasons(void *card, unsigned long long *reasons) DOES(*reasons = 4)
    /* clang-format on */
    /* NOLINTEND(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr) */
