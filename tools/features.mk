# Finds the optional libraries. WITHOUT="cuda mpi" leaves features out by name, and WITHOUT=all every one.
CUDA ?= $(or $(CUDA_HOME),$(patsubst %/bin/nvcc,%,$(shell command -v nvcc)),/usr/local/cuda)
ROCM ?= $(or $(ROCM_PATH),/opt/rocm)
MPICC ?= mpicc

CUDA_LIBRARIES := $(wildcard $(CUDA)/lib64 $(CUDA)/extras/CUPTI/lib64 $(CUDA)/targets/*/lib)
CUDA_CFLAGS := $(addprefix -isystem ,$(filter-out /usr/include,$(wildcard $(CUDA)/include $(CUDA)/extras/CUPTI/include)))
CUDA_LDFLAGS := $(foreach folder,$(CUDA_LIBRARIES),-L$(folder) -L$(folder)/stubs -Wl,-rpath,$(folder))
ROCM_CFLAGS := $(addprefix -isystem ,$(wildcard $(ROCM)/include))
ROCM_LDFLAGS := $(foreach folder,$(wildcard $(ROCM)/lib),-L$(folder) -Wl,-rpath,$(folder))
MPI_FLAGS := $(wordlist 2,99,$(shell $(MPICC) -show 2>/dev/null))

has_library = $(filter /%,$(shell $(CC) -print-file-name=lib$(1).so)) $(wildcard $(ROCM)/lib/lib$(1).so)

# For each feature: a header that proves it, its compiler and linker flags, and what to say when it is absent.
png_HEADER := png.h
png_LIBS := -lpng
png_NEEDS := PNG output, which needs libpng-dev

openmp_HEADER := omp.h
openmp_CFLAGS := -fopenmp
openmp_LIBS := -fopenmp
openmp_NEEDS := the openmp backend, which needs OpenMP in the compiler (libomp-dev for clang)

opencl_HEADER := CL/cl.h
opencl_CFLAGS := -DCL_TARGET_OPENCL_VERSION=120
opencl_LIBS := $(if $(strip $(call has_library,OpenCL)),,$(CUDA_LDFLAGS)) -lOpenCL
opencl_NEEDS := the opencl backend, which needs ocl-icd-opencl-dev

cuda_HEADER := nvrtc.h
cuda_CFLAGS := $(CUDA_CFLAGS)
cuda_LIBS := $(CUDA_LDFLAGS) -lnvrtc
cuda_NEEDS := the cuda backend, which needs the CUDA toolkit (set CUDA=its folder)

cupti_HEADER := cupti_range_profiler.h
cupti_CFLAGS := $(CUDA_CFLAGS) -isystem kernels/cuda/shim
cupti_LIBS := $(CUDA_LDFLAGS) -lcupti -lcuda
cupti_NEEDS := CUPTI times and counters, which need the CUDA toolkit 12.6 or later

hip-amd_HEADER := hip/hiprtc.h
hip-amd_CFLAGS := $(ROCM_CFLAGS) -DUSE_HIP -D__HIP_PLATFORM_AMD__
hip-amd_LIBS := $(ROCM_LDFLAGS) -lamdhip64 $(if $(strip $(call has_library,hiprtc)),-lhiprtc) -lamd_comgr
hip-amd_NEEDS := the hip backend for AMD, which needs libamdhip64-dev and libamd-comgr-dev (or set ROCM=its folder)

hip-nvidia_HEADER := kernels/hip/headers.h
hip-nvidia_CFLAGS := $(ROCM_CFLAGS) $(CUDA_CFLAGS) -DUSE_HIP -D__HIP_PLATFORM_NVIDIA__
hip-nvidia_LIBS := $(CUDA_LDFLAGS) -lcudart_static -lnvrtc -lcuda -lrt -lstdc++
hip-nvidia_NEEDS := the hip backend for NVIDIA, which needs both the HIP headers and the CUDA toolkit

mpi_HEADER := mpi.h
mpi_CFLAGS := $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_FLAGS)))
mpi_LIBS := $(filter -L% -l% -Wl%,$(MPI_FLAGS))
mpi_NEEDS := runs across ranks, which need libopenmpi-dev or libmpich-dev (set MPICC=its mpicc)

hwloc_HEADER := hwloc.h
hwloc_LIBS := -lhwloc
hwloc_NEEDS := caches and binding in the record, which need libhwloc-dev

metis_HEADER := metis.h
metis_LIBS := -lmetis
metis_NEEDS := cuts of meshes by METIS, which need libmetis-dev

FEATURES := png openmp opencl cuda cupti hip-amd hip-nvidia mpi hwloc metis
builds = $(shell echo 'int main(void) { return 0; }' | $(CC) -I. -w $(CPPFLAGS) $($(1)_CFLAGS) -include $($(1)_HEADER) -xc - \
  -o /dev/null $(LDFLAGS) $($(1)_LIBS) 2>/dev/null && echo $(1))
FOUND := $(foreach feature,$(if $(filter all,$(WITHOUT)),,$(filter-out $(WITHOUT),$(FEATURES))),$(call builds,$(feature)))
LEFT_OUT := $(filter-out $(FOUND),$(FEATURES))
with = $(if $(filter $(1),$(FOUND)),$(2))
