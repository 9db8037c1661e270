/* HIP under the names that kernels/gpu/runtime.c uses. */
#pragma once

#include "kernels/device.h"
#include "kernels/hip/headers.h"
#include "support/text.h"

#include <string.h>

typedef hipError_t gpu_result;
typedef hipStream_t gpu_stream;
typedef hipEvent_t gpu_event;
typedef hipModule_t gpu_module;
typedef hipFunction_t gpu_function;

#define GPU_OUT_OF_MEMORY hipErrorOutOfMemory
#define gpu_error_text hipGetErrorString
#define gpu_count_devices hipGetDeviceCount
#define gpu_create_stream(stream) hipStreamCreateWithFlags(stream, hipStreamNonBlocking)
#define gpu_destroy_stream (void)hipStreamDestroy
#define gpu_finish_stream hipStreamSynchronize
#define gpu_destroy_event (void)hipEventDestroy
#define gpu_record_event hipEventRecord
#define gpu_wait_for_event hipStreamWaitEvent
#define gpu_load_module hipModuleLoadData
#define gpu_unload_module (void)hipModuleUnload
#define gpu_find_function hipModuleGetFunction
#define gpu_can_start_early(index) false
#define gpu_launch(kernel, groups, items, stream, arguments, early)                                          \
  hipModuleLaunchKernel(kernel, groups, 1, 1, items, 1, 1, 0, stream, arguments, NULL)
#define gpu_elapsed_milliseconds hipEventElapsedTime
#define gpu_memory_left hipMemGetInfo
#define gpu_prefetch hipMemPrefetchAsync
#define gpu_leave(index) (void)(index)

static hipError_t gpu_describe(int index, device_info *info, unsigned char uuid[16]) {
  hipDeviceProp_t card;
  hipUUID id = {0};
  int version = 0;
  hipError_t code = hipGetDeviceProperties(&card, index);
  if (!code) code = hipDriverGetVersion(&version);
  if (!code) code = hipInit(0);
  if (!code) code = hipDeviceGetUuid(&id, index);
  if (code) return code;
  memcpy(uuid, id.bytes, sizeof id.bytes);
  info->memory = (int64_t)card.totalGlobalMem;
  info->units = card.multiProcessorCount;
  info->group_limit = card.maxThreadsPerBlock;
  info->local_bytes = (int)card.sharedMemPerBlock;
  info->cache_bytes = card.l2CacheSize;
  TEXT_FORMAT(info->name, "%s", card.name);
  TEXT_FORMAT(info->driver, "HIP %d.%d, driver %d", HIP_VERSION_MAJOR, HIP_VERSION_MINOR, version);
#ifdef __HIP_PLATFORM_AMD__
  TEXT_FORMAT(info->architecture, "%s", card.gcnArchName);
#else
  TEXT_FORMAT(info->architecture, "sm_%d%d", card.major, card.minor);
#endif
  return hipSuccess;
}

/* On NVIDIA the module calls need a context, which freeing nothing creates. */
static hipError_t gpu_enter(int index) {
  hipError_t code = hipSetDevice(index);
  return code ? code : hipFree(NULL);
}

static hipError_t gpu_create_event(hipEvent_t *event, bool timed) {
  return hipEventCreateWithFlags(event, timed ? hipEventDefault : hipEventDisableTiming);
}

static hipError_t gpu_allocate(memory_kind kind, size_t bytes, void **address) {
  if (kind == MEMORY_PINNED) return hipHostMalloc(address, bytes, hipHostMallocPortable);
  return kind == MEMORY_MANAGED ? hipMallocManaged(address, bytes, hipMemAttachGlobal)
                                : hipMalloc(address, bytes);
}

static hipError_t gpu_release(memory_kind kind, void *address) {
  return kind == MEMORY_PINNED ? hipHostFree(address) : hipFree(address);
}

static hipError_t gpu_copy(void *to, const void *from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream);
}

/* With peer access a copy goes straight between the cards; without, the runtime stages it through the host.
 */
static void gpu_reach_peer(int index, const void *address, uint64_t *tried) {
  hipPointerAttribute_t owner;
  if (hipPointerGetAttributes(&owner, address) || owner.device == index || *tried >> owner.device & 1) return;
  *tried |= 1UL << owner.device;
  (void)hipDeviceEnablePeerAccess(owner.device, 0);
}

/* HIP is timed by its events alone. */
typedef int vendor_tools;
#define tools_prepare(tools, managed) (void)0
#define tools_mark_phase(tools, name) (void)0
#define tools_start_timing(tools) (void)0
#define tools_stop_timing(tools, streams, spans, count, notes) TEXT_FORMAT((notes)->source, "HIP events")
#define tools_start_counting(tools, index, count, why)                                                       \
  FAIL(why, FAILURE_UNAVAILABLE, "counters are read only on the cuda backend")
#define tools_stop_counting(tools, counters, count, why) tools_start_counting(tools, 0, count, why)
