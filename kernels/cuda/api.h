/* The CUDA driver API under the names that kernels/gpu/runtime.c uses. */
#pragma once

#include "kernels/cuda/tools.h"

#include <cuda.h>
#include <string.h>

typedef CUresult gpu_result;
typedef CUstream gpu_stream;
typedef CUevent gpu_event;
typedef CUmodule gpu_module;
typedef CUfunction gpu_function;

#define GPU_OUT_OF_MEMORY CUDA_ERROR_OUT_OF_MEMORY
#define gpu_create_stream(stream) cuStreamCreate(stream, CU_STREAM_NON_BLOCKING)
#define gpu_destroy_stream cuStreamDestroy
#define gpu_finish_stream cuStreamSynchronize
#define gpu_destroy_event cuEventDestroy
#define gpu_record_event cuEventRecord
#define gpu_wait_for_event cuStreamWaitEvent
#define gpu_load_module cuModuleLoadData
#define gpu_unload_module cuModuleUnload
#define gpu_find_function cuModuleGetFunction
#define gpu_elapsed_milliseconds cuEventElapsedTime
#define gpu_memory_left cuMemGetInfo

static const char *gpu_error_text(CUresult code) {
  const char *text = NULL;
  cuGetErrorString(code, &text);
  return text ? text : "the CUDA driver is a stub";
}

static CUresult gpu_count_devices(int *count) {
  CUresult code = cuInit(0);
  return code ? code : cuDeviceGetCount(count);
}

static int attribute_of(CUdevice card, CUdevice_attribute attribute) {
  int value = 0;
  cuDeviceGetAttribute(&value, attribute, card);
  return value;
}

static CUresult gpu_describe(int index, device_info *info, unsigned char uuid[16]) {
  CUdevice card;
  CUuuid id;
  size_t memory = 0;
  int version = 0;
  CUresult code = cuDeviceGet(&card, index);
  if (!code) code = cuDeviceGetName(info->name, sizeof info->name, card);
  if (!code) code = cuDeviceTotalMem(&memory, card);
  if (!code) code = cuDriverGetVersion(&version);
  if (!code) code = cuDeviceGetUuid(&id, card);
  if (code) return code;
  memcpy(uuid, id.bytes, sizeof id.bytes);
  info->memory = (int64_t)memory;
  info->units = attribute_of(card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  info->group_limit = attribute_of(card, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  info->local_bytes = attribute_of(card, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  info->cache_bytes = attribute_of(card, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  TEXT_FORMAT(info->driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
  TEXT_FORMAT(info->architecture, "sm_%d%d", attribute_of(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
              attribute_of(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  return CUDA_SUCCESS;
}

/* Makes the device's primary context this thread's. */
static CUresult gpu_enter(int index) {
  CUdevice card;
  CUcontext context;
  CUresult code = cuDeviceGet(&card, index);
  if (!code) code = cuDevicePrimaryCtxRetain(&context, card);
  return code ? code : cuCtxSetCurrent(context);
}

static void gpu_leave(int index) {
  CUdevice card;
  if (cuDeviceGet(&card, index) == CUDA_SUCCESS) cuDevicePrimaryCtxRelease(card);
}

static bool gpu_can_start_early(int index) {
  CUdevice card;
  return !cuDeviceGet(&card, index) && attribute_of(card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 9;
}

static CUresult gpu_launch(CUfunction kernel, unsigned groups, unsigned items, CUstream stream,
                           void **arguments, bool early) {
  CUlaunchAttribute overlap = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
  CUlaunchConfig shape = {groups, 1, 1, items, 1, 1, 0, stream, &overlap, early};
  return cuLaunchKernelEx(&shape, kernel, arguments, NULL);
}

static CUresult gpu_create_event(CUevent *event, bool timed) {
  return cuEventCreate(event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING);
}

static CUresult gpu_allocate(memory_kind kind, size_t bytes, void **address) {
  if (kind == MEMORY_PINNED) return cuMemHostAlloc(address, bytes, CU_MEMHOSTALLOC_PORTABLE);
  CUdeviceptr pointer = 0;
  CUresult code = kind == MEMORY_MANAGED ? cuMemAllocManaged(&pointer, bytes, CU_MEM_ATTACH_GLOBAL)
                                         : cuMemAlloc(&pointer, bytes);
  memcpy(address, &pointer, sizeof *address);
  return code;
}

static CUresult gpu_release(memory_kind kind, void *address) {
  return kind == MEMORY_PINNED ? cuMemFreeHost(address) : cuMemFree((CUdeviceptr)address);
}

static CUresult gpu_copy(void *to, const void *from, size_t bytes, CUstream stream) {
  return cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, stream);
}

/* With peer access a copy goes straight between the cards; without, the driver stages it through the host. */
static void gpu_reach_peer(int index, const void *address, uint64_t *tried) {
  CUcontext owner;
  int peer;
  if (cuPointerGetAttribute(&peer, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, (CUdeviceptr)address) ||
      peer == index || *tried >> peer & 1)
    return;
  *tried |= 1UL << peer;
  if (!cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)address))
    cuCtxEnablePeerAccess(owner, 0);
}

static CUresult gpu_prefetch(const void *address, size_t bytes, int index, CUstream stream) {
#if CUDA_VERSION >= 13000
  return cuMemPrefetchAsync((CUdeviceptr)address, bytes, (CUmemLocation){CU_MEM_LOCATION_TYPE_DEVICE, index},
                            0, stream);
#else
  return cuMemPrefetchAsync((CUdeviceptr)address, bytes, index, stream);
#endif
}
