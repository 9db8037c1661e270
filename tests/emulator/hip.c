/* Stands in for HIP and hipRTC on the AMD platform. Their own headers check each signature. */
#include "kernels/hip/headers.h"
#include "tests/emulator/machine.h"

#include <stdlib.h>

#define RTC(name) hiprtc##name
#if HIP_VERSION_MAJOR >= 7
#define OPTION_LIST const char *const *
#else
#define OPTION_LIST const char **
#endif
#define GET_IMAGE_SIZE hiprtcGetCodeSize
#define GET_IMAGE hiprtcGetCode
#include "tests/emulator/runtime_compiler.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* clang-format off */
hipError_t hipInit(unsigned flags) SUCCEEDS_IF(flags == 0)
hipError_t hipGetDeviceCount(int *count) DOES(*count = CARDS)
hipError_t hipDriverGetVersion(int *version) DOES(*version = HIP_VERSION)
hipError_t hipDeviceGetUuid(hipUUID *id, hipDevice_t card) DOES(*id = (hipUUID){{(char)(1 + card)}})
hipError_t hipGetDeviceProperties(hipDeviceProp_t *card, int index)
  DOES(*card = (hipDeviceProp_t){.name = "emulated GPU", .gcnArchName = "gfx90a", .totalGlobalMem = CARD_BYTES,
       .multiProcessorCount = CARD_UNITS, .maxThreadsPerBlock = GROUP_LIMIT, .sharedMemPerBlock = SHARED_BYTES})
hipError_t hipSetDevice(int index) SUCCEEDS_IF((current_card = index) < CARDS)
hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) SUCCEEDS_IF(peer != current_card)
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *found, const void *address) DOES(found->device = card_of(address))
hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) SUCCEEDS_IF((*stream = malloc(1)))
hipError_t hipStreamDestroy(hipStream_t stream) DOES(free(stream))
hipError_t hipStreamSynchronize(hipStream_t stream) SUCCEEDS_IF(stream)
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) SUCCEEDS_IF(stream && *(uint64_t *)event)
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) SUCCEEDS_IF((*event = calloc(1, 8)))
hipError_t hipEventDestroy(hipEvent_t event) DOES(free(event))
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) DOES(*(uint64_t *)event = nanoseconds())
hipError_t hipEventElapsedTime(float *time, hipEvent_t a, hipEvent_t b) DOES(*time = 1e-6F * (float)(*(int64_t *)b - *(int64_t *)a))
hipError_t hipMemGetInfo(size_t *left, size_t *total) DOES(*left = *total = CARD_BYTES)
hipError_t hipMalloc(void **address, size_t bytes) SUCCEEDS_IF((*address = card_allocate(bytes, false)))
hipError_t hipHostMalloc(void **address, size_t bytes, unsigned flags) SUCCEEDS_IF((*address = card_allocate(bytes, true)))
hipError_t hipFree(void *address) SUCCEEDS_IF(!address || card_free(address))
hipError_t hipHostFree(void *address) SUCCEEDS_IF(card_free(address))
hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream)
  SUCCEEDS_IF(kind == hipMemcpyDefault && card_copy(to, from, bytes))
hipError_t hipModuleLoadData(hipModule_t *module, const void *image) SUCCEEDS_IF((*module = module_load(image)))
hipError_t hipModuleUnload(hipModule_t module) SUCCEEDS_IF(module)
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
  SUCCEEDS_IF((*function = module_function(module, name)))
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned groups, unsigned rows, unsigned layers, unsigned items,
                                 unsigned high, unsigned deep, unsigned shared, hipStream_t stream, void **arguments, void **extra)
  SUCCEEDS_IF(rows * layers * high * deep == 1 && card_launch(function, groups, items, arguments))
    /* clang-format on */
    /* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
