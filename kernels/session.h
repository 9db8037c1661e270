/* A workload's hold on one device. The first error sticks and turns later calls into no-ops, so a driver
 * reads as a list of launches and checks once, when it waits. */
#pragma once

#include "kernels/device.h"

/* In a driver a kernel's buffer argument is a handle; in the kernel it is a pointer. */
#define BUFFER(type) device_buffer

typedef enum { VARIANT_FUSED, VARIANT_STAGED } kernel_variant;

typedef struct {
  const backend *backend;
  int index;
  device_info info;
  device_options options;
  kernel_variant variant;
  int group[3]; /* the tile kernels' shape as the user gave it, or zeros */
} device_choice;

/* A tile kernel's cells in each group, and the items that work on them. */
typedef struct {
  int tile[3], group_size;
} launch_shape;

typedef struct {
  const void *parameters;
  size_t parameter_bytes;
  const void *buffers; /* a struct of BUFFERs */
  size_t buffer_bytes;
} kernel_arguments;

#define ARGUMENTS(parameters, buffers) ((kernel_arguments){&(parameters), sizeof(parameters), &(buffers), sizeof(buffers)})

enum { SESSION_CAPACITY = 32, MAP_GROUP_SIZE = 256 };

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

void session_copy(session *self, queue_name queue, copy_direction direction, device_buffer to, device_buffer from,
                  int64_t bytes);

/* These two wait for the compute queue. */
void session_write(session *self, device_buffer to, const void *from, int64_t bytes);
void session_read(session *self, void *to, device_buffer from, int64_t bytes);

void session_map(session *self, const char *kernel, box range, kernel_arguments arguments);
void session_tiles(session *self, const char *kernel, box range, launch_shape shape, kernel_arguments arguments);

void session_join(session *self, queue_name queue);
void session_finish(session *self, queue_name queue);

static inline box range_of(int64_t count) { return (box){.upper = {count, 1, 1}}; }

/* Adds "#define NAME VALUE" to a program's text. */
void source_define(kernel_source *source, const char *name, int64_t value);

/* Adds the definitions that every dialect needs. */
void source_define_common(kernel_source *source, const device_info *info);
