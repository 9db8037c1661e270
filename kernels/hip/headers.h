/* HIP's headers, on either platform. */
#pragma once

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <hip/hip_version.h>

#if CUDA_VERSION >= 13000 && HIP_VERSION_MAJOR < 7
/* Older HIP headers wrap members and calls that CUDA 13 changed. The backend uses only the prefetch; the rest
 * just have to compile, so each lost member takes the name of one that CUDA still has and HIP has not. */
#define clockRate maxSurface1D
#define memoryClockRate maxSurfaceCubemap
#define computeMode asyncEngineCount
#define kernelExecTimeoutEnabled streamPrioritiesSupported
#define cooperativeMultiDeviceLaunch unifiedAddressing
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(address, bytes, device, stream)                                                 \
  (cudaMemPrefetchAsync)(address, bytes, (struct cudaMemLocation){cudaMemLocationTypeDevice, device}, 0,     \
                         stream)
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#endif
#endif

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
