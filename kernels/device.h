/* The backend interface. A backend is a shared object that defines `backend_entry`; it knows no workload.
 * Workloads call it through kernels/session.h. */
#pragma once

#include "kernels/tiling.h"
#include "support/text.h"

#define BACKEND_VERSION 1
#define MOST_DEVICES 16
#define MOST_TIMED_CALLS 65536 /* later ones go untimed */

typedef enum { ISA_BASE, ISA_V3, ISA_V4, ISA_LEVELS } isa_level;
typedef enum { MEMORY_DEVICE, MEMORY_PINNED, MEMORY_MANAGED } memory_kind;
typedef enum { QUEUE_COMPUTE, QUEUE_TRANSFER, QUEUES } queue_name;
typedef enum { COPY_TO_DEVICE, COPY_TO_HOST, COPY_BETWEEN_DEVICES } copy_direction;

typedef struct {
  char name[128], uuid[48], driver[96], architecture[48];
  bool is_gpu;        /* false for OpenCL on a CPU */
  bool has_groups;    /* runs kernel text in groups, asynchronously; else native kernels in tasks */
  bool has_addresses; /* a handle is a device address, which peers and a GPU-aware MPI can use */
  bool has_fp64, has_exact_fp32;
  int units;                      /* threads or multiprocessors */
  int group_limit, local_bytes;   /* of one group */
  int64_t memory, largest_buffer; /* bytes */
  int64_t cache_bytes;            /* the last level */
} device_info;

typedef struct {
  int threads;  /* 0: as the environment says */
  int isa;      /* the highest isa_level to use */
  bool timed;   /* `start_timing` may be called */
  bool managed; /* managed memory will be used */
} device_options;

/* For host memory, pinned memory included, the handle is its address. */
typedef struct {
  void *handle;
  int64_t offset; /* bytes */
} device_buffer;

typedef struct {
  box cells;
  const void *parameters;
  void *const *buffers;
  void *scratch;
} native_task;

typedef struct {
  const char *name; /* null ends a table */
  void (*run)(const native_task *task);
  int64_t scratch_bytes;
} native_kernel;

/* A table of native kernels, which enters itself in a list when the program starts. */
typedef struct native_program {
  const char *name, *flavour; /* such as "euler" and "v3_strict" */
  int dimensions, real_bytes;
  const native_kernel *kernels;
  struct native_program *next;
} native_program;

void native_program_add(native_program *program);

/* One program in both forms: text for the backends that compile at run time, tables for the others. */
typedef struct {
  char definitions[2048];
  const char *text;
  const native_kernel *native[ISA_LEVELS]; /* null where that level was not built */
  int real_bytes;
  bool fast_math;
  int most_registers; /* of an item, for a compiler that kernels cannot tell; 0: any */
} kernel_source;

typedef struct {
  tiling tiles;
  int group_size;
  const void *parameters;
  size_t parameter_bytes;
  const device_buffer *buffers;
  int buffer_count;
  int64_t indices; /* cells, faces or values: how much work it is */
} kernel_launch;

/* What the compiler gave a kernel; negative where it does not tell. */
typedef struct {
  char name[48];
  int group_size;
  int registers, scalar_registers;
  int spill_bytes, private_bytes; /* of one item */
  int local_bytes;                /* of one group */
  double occupancy;               /* the most that fits, as a share of a multiprocessor's warps */
  char occupancy_limit[32];
} kernel_resources;

/* Seconds, on any one clock. */
typedef struct {
  double start, end;
} time_span;

typedef struct {
  char source[160]; /* of the times */
  bool counts_migrations;
  int64_t bytes_to_device, bytes_to_host, device_faults, host_faults; /* of managed memory */
} timing_notes;

/* A fused multiply-add is two flops. */
typedef struct {
  double dram_bytes, fp32_flops, fp64_flops, occupancy;
} kernel_counters;

typedef struct device device;

typedef struct {
  int version;
  bool (*list)(const device_options *options, device_info infos[MOST_DEVICES], int *count, failure *why);
  /* `close` follows whenever `*opened` is set. */
  bool (*open)(int index, const device_options *options, device **opened, failure *why);
  void (*close)(device *self);

  bool (*allocate)(device *self, memory_kind kind, int64_t bytes, void **handle, failure *why);
  void (*release)(device *self, memory_kind kind, void *handle);
  /* Copies and launches may return before they are done; each queue keeps its order. */
  bool (*copy)(device *self, queue_name queue, copy_direction direction, device_buffer to, device_buffer from,
               int64_t bytes, failure *why);

  /* A device holds one program. */
  bool (*build)(device *self, const kernel_source *source, failure *why);
  bool (*find_kernel)(device *self, const char *name, void **kernel, failure *why);
  bool (*launch)(device *self, void *kernel, const kernel_launch *launch, failure *why);

  /* Makes `queue` wait for all that the other queue holds now. */
  bool (*join)(device *self, queue_name queue, failure *why);
  bool (*finish)(device *self, queue_name queue, failure *why);

  /* The rest may be null. A backend that finishes each call before it returns is timed from outside.
   * `stop_timing` gives a span for each copy and launch since the start, in order, with both queues idle. */
  bool (*start_timing)(device *self, failure *why);
  bool (*stop_timing)(device *self, time_span *spans, int count, timing_notes *notes, failure *why);
  /* Hardware counters for each of the next `count` launches, which run many times slower. */
  bool (*start_counting)(device *self, int count, failure *why);
  bool (*stop_counting)(device *self, kernel_counters *counters, int count, failure *why);
  void (*describe_kernel)(device *self, void *kernel, kernel_resources *resources);
  bool (*prefetch)(device *self, device_buffer managed, int64_t bytes, failure *why);
  void (*mark_phase)(device *self, const char *name); /* for outside profilers */
} backend;

extern const backend backend_entry __attribute__((visibility("default")));

/* A GPU compiler is a shared object of its own too, so that it works with no driver and no device. */
typedef struct {
  int version;
  /* Fills in each of `kernels`, which come with their names and group sizes. */
  bool (*resources)(const kernel_source *source, const char *architecture, kernel_resources *kernels,
                    int count, failure *why);
} compiler;

extern const compiler compiler_entry __attribute__((visibility("default")));

static inline void *buffer_address(device_buffer buffer) {
  return buffer.handle ? (char *)buffer.handle + buffer.offset : NULL;
}

static inline device_buffer buffer_at(device_buffer buffer, int64_t bytes) {
  return (device_buffer){buffer.handle, buffer.offset + bytes};
}

static inline device_buffer host_buffer(const void *address) { return (device_buffer){(void *)address, 0}; }

static inline kernel_resources resources_unknown(void) {
  return (kernel_resources){.registers = -1,
                            .scalar_registers = -1,
                            .spill_bytes = -1,
                            .private_bytes = -1,
                            .local_bytes = -1,
                            .occupancy = -1};
}

/* In the form that NVML takes. */
static inline void device_set_uuid(device_info *info, const unsigned char uuid[16]) {
  for (int i = 0; i < 16; i++)
    TEXT_APPEND(info->uuid, "%s%02x", i == 0 ? "GPU-" : i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
}
