/* A workload's hold on one device. The first error sticks and turns later calls into no-ops, so a driver
 * reads as a list of launches and checks once, when it waits. */
#pragma once

#include "kernels/device.h"

/* In a driver a kernel's buffer argument is a handle; in the kernel it is a pointer. */
#define BUFFER(type) device_buffer

typedef enum { VARIANT_FUSED, VARIANT_STAGED } kernel_variant;
typedef enum { LAYOUT_BLOCKS, LAYOUT_CURVE, LAYOUT_FILE, LAYOUT_HIERARCHICAL, LAYOUT_EXTRUDED } mesh_layout;
typedef enum { PLACE_ON_DEVICE, PLACE_MANAGED, PLACE_PREFETCHED } array_placement;
typedef enum { PHASE_LOAD, PHASE_STEPS, PHASE_READ_BACK, PHASES } run_phase;

extern const char *const PHASE_NAMES[];

typedef struct {
  const backend *backend;
  int index;
  device_info info;
  device_options options;
  kernel_variant variant;
  mesh_layout layout;
  array_placement arrays;
  int group[3]; /* the tile kernels' shape as the user gave it, or zeros */
} device_choice;

/* A tile kernel's cells in each group, and the items that work on them. */
typedef struct {
  int tile[3], group_size;
  int64_t indices; /* what a profile counts, where the range is of blocks; else 0 */
} launch_shape;

typedef struct {
  const void *parameters;
  size_t parameter_bytes;
  const void *buffers; /* a struct of BUFFERs */
  size_t buffer_bytes;
} kernel_arguments;

#define ARGUMENTS(parameters, buffers)                                                                       \
  ((kernel_arguments){&(parameters), sizeof(parameters), &(buffers), sizeof(buffers)})

/* A copy or a launch, while a session is traced. */
typedef struct {
  char name[48];
  bool is_copy;
  run_phase phase;
  queue_name queue;
  int group_size;
  int64_t amount; /* bytes of a copy; indices of a launch */
  time_span span; /* on the host's clock */
} trace_entry;

enum { SESSION_CAPACITY = 64, MAP_GROUP_SIZE = 256 };

typedef struct {
  device_choice choice;
  device *device;
  failure error;
  int real_bytes, buffer_count, kernel_count;
  struct {
    memory_kind kind;
    void *handle;
  } buffers[SESSION_CAPACITY];
  struct {
    char name[48];
    void *handle;
  } kernels[SESSION_CAPACITY];
  int64_t device_bytes; /* allocated so far */
  run_phase phase;
  trace_entry *trace; /* null unless it is traced */
  int trace_count;
} session;

/* Opens the device and builds the program. In strict mode it then checks the device's arithmetic. */
void session_open(session *self, const device_choice *choice, const kernel_source *source);
void session_close(session *self);

/* Null while all is well. */
const char *session_error(const session *self);
void session_fail(session *self, const char *cause);

/* Memory lasts until the session closes. `session_allocate_reals` fills its arrays with NaN. */
device_buffer session_allocate(session *self, memory_kind kind, int64_t bytes);
device_buffer session_allocate_reals(session *self, int arrays, int64_t length);

void session_copy(session *self, queue_name queue, copy_direction direction, device_buffer to,
                  device_buffer from, int64_t bytes);

/* These two wait for the compute queue. */
void session_write(session *self, device_buffer to, const void *from, int64_t bytes);
void session_read(session *self, void *to, device_buffer from, int64_t bytes);

/* A new buffer that holds a copy. */
device_buffer session_upload(session *self, const void *from, int64_t bytes);

void session_map(session *self, const char *kernel, box range, kernel_arguments arguments);
void session_tiles(session *self, const char *kernel, box range, launch_shape shape,
                   kernel_arguments arguments);

/* Moves managed arrays to the device, if the user asked for that. */
void session_prefetch(session *self, device_buffer arrays, int64_t bytes);

void session_enter_phase(session *self, run_phase phase);

/* `session_stop_trace` gives the entries, which the caller frees. */
void session_start_trace(session *self);
trace_entry *session_stop_trace(session *self, int *count, timing_notes *notes);

/* What the backend itself knows of a kernel that has been launched. */
void session_describe_kernel(session *self, kernel_resources *resources);

void session_join(session *self, queue_name queue);
void session_finish(session *self, queue_name queue);

static inline box range_of(int64_t count) { return (box){.upper = {count, 1, 1}}; }

int map_group_size(const device_info *info);

/* Adds "#define NAME VALUE" to a program's text. */
void source_define(kernel_source *source, const char *name, int64_t value);

/* Adds the definitions that every dialect needs. */
void source_define_common(kernel_source *source, const device_info *info);

/* Fills in the native kernels of a program, for the source's precision and math. */
void source_find_native(kernel_source *source, const char *name, int dimensions);
