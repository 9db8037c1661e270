/* The OpenCL backend, on OpenCL 1.2. */
#include "kernels/device.h"
#include "support/host.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_KERNELS = 64, MOST_PINNED = 8 };

extern const char opencl_dialect_text[];

struct device {
  cl_device_id id;
  cl_context context;
  cl_command_queue queues[QUEUES];
  cl_program program;
  cl_kernel kernels[MOST_KERNELS];
  int kernel_count, pinned_count;
  struct {
    cl_mem buffer;
    void *mapped;
  } pinned[MOST_PINNED];
  cl_event *events; /* null unless calls are being timed */
  int event_count;
};

static bool succeeded(cl_int code, const char *call, failure *why) {
  if (code == CL_SUCCESS) return true;
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
      code == CL_INVALID_BUFFER_SIZE)
    return FAIL(why, FAILURE_INPUT, "too large for the memory: %s gave OpenCL error %d", call, code);
  return FAIL(why, FAILURE_CHECK, "%s gave OpenCL error %d", call, code);
}
#define CALL(function, ...) succeeded(function(__VA_ARGS__), #function, why)
#define QUERY(id, what, value) clGetDeviceInfo(id, what, sizeof(value), &(value), NULL)

/* GPUs come first, so that device 0 is not a CPU driver that happens to be installed beside one. */
static int search_platforms(cl_device_id ids[MOST_DEVICES]) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint platform_count = 0;
  if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return 0;
  int count = 0;
  for (int want_gpu = 1; want_gpu >= 0; want_gpu--)
    for (cl_uint platform = 0; platform < platform_count && platform < MOST_PLATFORMS; platform++) {
      cl_device_id found[MOST_DEVICES];
      cl_uint found_count = 0;
      if (clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, MOST_DEVICES, found, &found_count) !=
          CL_SUCCESS)
        continue;
      for (cl_uint i = 0; i < found_count && i < MOST_DEVICES && count < MOST_DEVICES; i++) {
        cl_device_type type = 0;
        QUERY(found[i], CL_DEVICE_TYPE, type);
        if (((type & CL_DEVICE_TYPE_CPU) == 0) == want_gpu) ids[count++] = found[i];
      }
    }
  return count;
}

/* PoCL 3 hands a second thread its devices before the first has finished setting them up. */
static int find_devices(cl_device_id ids[MOST_DEVICES]) {
  static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&one_at_a_time);
  int count = search_platforms(ids);
  pthread_mutex_unlock(&one_at_a_time);
  return count;
}

static bool has_exact_fp32(cl_device_id id) {
  const cl_device_fp_config needed = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | CL_FP_DENORM;
  cl_device_fp_config config = 0;
  QUERY(id, CL_DEVICE_SINGLE_FP_CONFIG, config);
  return (config & needed) == needed;
}

/* 90 for sm_90; 0 unless the card is NVIDIA's. */
static unsigned nvidia_capability(cl_device_id id) {
  cl_uint major = 0, minor = 0;
  QUERY(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major);
  QUERY(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor);
  return 10 * major + minor;
}

/* Only NVIDIA's own compiler is sure to take inline PTX. */
static bool has_ptx(cl_device_id id) {
  cl_platform_id platform = NULL;
  char name[256] = "";
  clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  return strcmp(name, "NVIDIA CUDA") == 0;
}

static device_info describe(cl_device_id id) {
  cl_device_type type = 0;
  cl_device_fp_config fp64 = 0;
  cl_uint units = 1;
  size_t group_limit = 1;
  cl_ulong local = 0, memory = 0, largest = 0, cache = 0;
  char name[1024] = "", driver[1024] = "";
  QUERY(id, CL_DEVICE_TYPE, type);
  QUERY(id, CL_DEVICE_DOUBLE_FP_CONFIG, fp64);
  QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, units);
  QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, group_limit);
  QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, local);
  QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, memory);
  QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest);
  QUERY(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cache);
  QUERY(id, CL_DEVICE_NAME, name);
  QUERY(id, CL_DRIVER_VERSION, driver);
  device_info info = {.is_gpu = !(type & CL_DEVICE_TYPE_CPU),
                      .has_groups = true,
                      .has_fp64 = fp64 != 0,
                      .has_exact_fp32 = has_exact_fp32(id),
                      .units = (int)units,
                      .group_limit = (int)group_limit,
                      .local_bytes = (int)least_index((int64_t)local, 1 << 20),
                      .memory = (int64_t)memory,
                      .largest_buffer = (int64_t)largest,
                      .cache_bytes = (int64_t)cache};
  unsigned char uuid[CL_UUID_SIZE_KHR];
  if (info.is_gpu && QUERY(id, CL_DEVICE_UUID_KHR, uuid) == CL_SUCCESS) device_set_uuid(&info, uuid);
  if (!info.is_gpu) info.memory = least_index(info.memory, host_available_memory());
  TEXT_FORMAT(info.name, "%s", name);
  TEXT_FORMAT(info.driver, "%s", driver);
  TEXT_FORMAT(info.architecture, "%s", info.is_gpu ? "GPU" : "CPU");
  if (has_ptx(id)) TEXT_FORMAT(info.architecture, "sm_%u", nvidia_capability(id));
  return info;
}

static bool list(const device_options *options, device_info infos[MOST_DEVICES], int *count, failure *why) {
  cl_device_id ids[MOST_DEVICES];
  *count = find_devices(ids);
  for (int i = 0; i < *count; i++) infos[i] = describe(ids[i]);
  return *count > 0 || FAIL(why, FAILURE_UNAVAILABLE, "no OpenCL platform has a device");
}

static bool open_device(int index, const device_options *options, device **opened, failure *why) {
  cl_device_id ids[MOST_DEVICES];
  if (index >= find_devices(ids))
    return FAIL(why, FAILURE_UNAVAILABLE, "there is no OpenCL device %d", index);
  device *self = *opened = host_allocate(sizeof *self, why);
  if (!self) return false;
  cl_int code;
  *self = (device){.id = ids[index], .context = clCreateContext(NULL, 1, &ids[index], NULL, NULL, &code)};
  for (int queue = 0; queue < QUEUES && code == CL_SUCCESS; queue++)
    self->queues[queue] =
        clCreateCommandQueue(self->context, self->id, options->timed ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
  return succeeded(code, "opening the device", why);
}

static void drop_events(device *self) {
  for (; self->event_count > 0; self->event_count--)
    if (self->events[self->event_count - 1]) clReleaseEvent(self->events[self->event_count - 1]);
  free(self->events);
  self->events = NULL;
}

static cl_event *next_event(device *self) {
  return self->events && self->event_count < MOST_TIMED_CALLS ? &self->events[self->event_count++] : NULL;
}

static void close_device(device *self) {
  drop_events(self);
  for (int i = 0; i < self->kernel_count; i++) clReleaseKernel(self->kernels[i]);
  if (self->program) clReleaseProgram(self->program);
  for (int queue = 0; queue < QUEUES; queue++)
    if (self->queues[queue]) clReleaseCommandQueue(self->queues[queue]);
  if (self->context) clReleaseContext(self->context);
  free(self);
}

static bool allocate(device *self, memory_kind kind, int64_t bytes, void **handle, failure *why) {
  if (kind == MEMORY_MANAGED) return FAIL(why, FAILURE_UNAVAILABLE, "OpenCL 1.2 has no managed memory");
  if (kind == MEMORY_PINNED && self->pinned_count == MOST_PINNED)
    return FAIL(why, FAILURE_CHECK, "too many pinned buffers");
  cl_int code;
  cl_mem buffer = clCreateBuffer(self->context, kind == MEMORY_PINNED ? CL_MEM_ALLOC_HOST_PTR : 0,
                                 (size_t)bytes, NULL, &code);
  *handle = buffer;
  if (!succeeded(code, "clCreateBuffer", why)) return false;
  if (kind == MEMORY_DEVICE) return true;

  /* Drivers pin such a buffer, and copy quickly to and from its mapping. */
  *handle = clEnqueueMapBuffer(self->queues[QUEUE_TRANSFER], buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                               (size_t)bytes, 0, NULL, NULL, &code);
  if (code != CL_SUCCESS) clReleaseMemObject(buffer);
  if (!succeeded(code, "clEnqueueMapBuffer", why)) return false;
  self->pinned[self->pinned_count].buffer = buffer;
  self->pinned[self->pinned_count++].mapped = *handle;
  return true;
}

static void release(device *self, memory_kind kind, void *handle) {
  if (kind == MEMORY_DEVICE) clReleaseMemObject(handle);
  for (int i = 0; kind == MEMORY_PINNED && i < self->pinned_count; i++) {
    if (self->pinned[i].mapped != handle) continue;
    clEnqueueUnmapMemObject(self->queues[QUEUE_TRANSFER], self->pinned[i].buffer, handle, 0, NULL, NULL);
    clFinish(self->queues[QUEUE_TRANSFER]);
    clReleaseMemObject(self->pinned[i].buffer);
    self->pinned[i] = self->pinned[--self->pinned_count];
  }
}

static bool copy(device *self, queue_name name, copy_direction direction, device_buffer to,
                 device_buffer from, int64_t bytes, failure *why) {
  cl_command_queue queue = self->queues[name];
  if (direction == COPY_TO_DEVICE)
    return CALL(clEnqueueWriteBuffer, queue, to.handle, CL_FALSE, to.offset, bytes, buffer_address(from), 0,
                NULL, next_event(self));
  if (direction == COPY_TO_HOST)
    return CALL(clEnqueueReadBuffer, queue, from.handle, CL_FALSE, from.offset, bytes, buffer_address(to), 0,
                NULL, next_event(self));
  return CALL(clEnqueueCopyBuffer, queue, from.handle, to.handle, from.offset, to.offset, bytes, 0, NULL,
              next_event(self));
}

static bool report_build_log(device *self, failure *why) {
  size_t size = 0;
  clGetProgramBuildInfo(self->program, self->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log) clGetProgramBuildInfo(self->program, self->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  failure_set(why, FAILURE_CHECK, "the kernels did not compile: %s", log ? log : "");
  free(log);
  return false;
}

static bool build(device *self, const kernel_source *source, failure *why) {
  const char *texts[] = {source->definitions, opencl_dialect_text, source->text};
  char options[200] = "-cl-std=CL1.2 -w";
  /* Not -cl-fast-relaxed-math, which would drop the test for cells outside the physical range. */
  if (source->fast_math) TEXT_APPEND(options, " -cl-mad-enable -cl-no-signed-zeros");
  if (!source->fast_math && has_exact_fp32(self->id))
    TEXT_APPEND(options, " -cl-fp32-correctly-rounded-divide-sqrt");
  if (source->real_bytes == 4) TEXT_APPEND(options, " -cl-single-precision-constant");
  if (has_ptx(self->id)) TEXT_APPEND(options, " -DHAS_PTX");
  if (has_ptx(self->id) && source->most_registers > 0)
    TEXT_APPEND(options, " -cl-nv-maxrregcount=%d", source->most_registers);
  cl_int code;
  self->program = clCreateProgramWithSource(self->context, COUNT_OF(texts), texts, NULL, &code);
  if (!succeeded(code, "clCreateProgramWithSource", why)) return false;
  code = clBuildProgram(self->program, 1, &self->id, options, NULL, NULL);
  return code == CL_BUILD_PROGRAM_FAILURE ? report_build_log(self, why)
                                          : succeeded(code, "clBuildProgram", why);
}

static bool find_kernel(device *self, const char *name, void **kernel, failure *why) {
  if (self->kernel_count == MOST_KERNELS) return FAIL(why, FAILURE_CHECK, "too many kernels");
  cl_int code;
  *kernel = clCreateKernel(self->program, name, &code);
  if (code == CL_SUCCESS) self->kernels[self->kernel_count++] = *kernel;
  return succeeded(code, "clCreateKernel", why);
}

static bool launch_kernel(device *self, void *kernel, const kernel_launch *launch, failure *why) {
  enum { TILING, PARAMETERS, OFFSETS, FIRST_BUFFER };
  cl_long offsets[MOST_BUFFERS] = {0};
  for (int i = 0; i < MOST_BUFFERS; i++) {
    device_buffer buffer = i < launch->buffer_count ? launch->buffers[i] : (device_buffer){0};
    offsets[i] = buffer.offset;
    if (!CALL(clSetKernelArg, kernel, FIRST_BUFFER + i, sizeof(cl_mem),
              buffer.handle ? &buffer.handle : NULL))
      return false;
  }
  size_t group = launch->group_size, items = group * tile_count(launch->tiles);
  return CALL(clSetKernelArg, kernel, TILING, sizeof launch->tiles, &launch->tiles) &&
         CALL(clSetKernelArg, kernel, PARAMETERS, launch->parameter_bytes, launch->parameters) &&
         CALL(clSetKernelArg, kernel, OFFSETS, sizeof offsets, offsets) &&
         CALL(clEnqueueNDRangeKernel, self->queues[QUEUE_COMPUTE], kernel, 1, NULL, &items, &group, 0, NULL,
              next_event(self));
}

static bool join(device *self, queue_name queue, failure *why) {
  cl_command_queue other = self->queues[!queue];
  cl_event marker;
  if (!CALL(clEnqueueMarkerWithWaitList, other, 0, NULL, &marker)) return false;
  bool joined =
      CALL(clFlush, other) && CALL(clEnqueueBarrierWithWaitList, self->queues[queue], 1, &marker, NULL);
  clReleaseEvent(marker);
  return joined;
}

/* The other queue is flushed so that it works during the wait. */
static bool finish(device *self, queue_name queue, failure *why) {
  return CALL(clFlush, self->queues[!queue]) && CALL(clFinish, self->queues[queue]);
}

static bool start_timing(device *self, failure *why) {
  self->events = calloc(MOST_TIMED_CALLS, sizeof(cl_event));
  return self->events || FAIL(why, FAILURE_INPUT, "out of memory");
}

static bool stop_timing(device *self, time_span *spans, int count, timing_notes *notes, failure *why) {
  bool read = true;
  cl_ulong origin = 0, start, end;
  for (int i = 0; i < count && read; i++) {
    read = CALL(clGetEventProfilingInfo, self->events[i], CL_PROFILING_COMMAND_START, sizeof start, &start,
                NULL) &&
           CALL(clGetEventProfilingInfo, self->events[i], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    if (read && i == 0) origin = start;
    if (read)
      spans[i] =
          (time_span){1e-9 * (double)(int64_t)(start - origin), 1e-9 * (double)(int64_t)(end - origin)};
  }
  drop_events(self);
  TEXT_FORMAT(notes->source, "OpenCL events");
  return read;
}

/* OpenCL tells nothing of registers. */
static void describe_kernel(device *self, void *kernel, kernel_resources *resources) {
  cl_ulong bytes;
  if (!clGetKernelWorkGroupInfo(kernel, self->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL))
    resources->local_bytes = (int)bytes;
  if (!clGetKernelWorkGroupInfo(kernel, self->id, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes, &bytes, NULL))
    resources->private_bytes = (int)bytes;
}

const backend backend_entry = {.version = BACKEND_VERSION,
                               .list = list,
                               .open = open_device,
                               .close = close_device,
                               .allocate = allocate,
                               .release = release,
                               .copy = copy,
                               .build = build,
                               .find_kernel = find_kernel,
                               .launch = launch_kernel,
                               .join = join,
                               .finish = finish,
                               .start_timing = start_timing,
                               .stop_timing = stop_timing,
                               .describe_kernel = describe_kernel};
