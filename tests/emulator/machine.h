/* Two make-believe GPUs, behind stand-ins for CUDA and HIP. The kernels' text is compiled for the host, and a
 * group's items take turns between barriers. So the backends' own code and dialect run in CI, with device
 * memory that the host cannot touch. It shows nothing about real drivers, their timing, or work that
 * overlaps. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CARDS = 2, CARD_BYTES = 256 << 20, CARD_UNITS = 4, GROUP_LIMIT = 1024, SHARED_BYTES = 49152 };

/* The card that this thread has entered, or -1. */
extern _Thread_local int current_card;

typedef struct {
  char *text, library[64];
} program;

program *program_create(const char *text);
bool program_compile(program *self);
void program_destroy(program *self);

/* An image is the name of the compiled library, which loading removes. */
void *module_load(const char *image);
void *module_function(void *module, const char *name);

void *card_allocate(size_t bytes, bool host_may_touch);
bool card_free(void *address);
int card_of(const void *address);

bool card_copy(void *to, const void *from, size_t bytes);
bool card_launch(void *function, unsigned groups, unsigned items, void **arguments);

uint64_t nanoseconds(void);

/* The bodies of one-line stand-ins. In both APIs 0 is success and 1 an invalid value. */
#define SUCCEEDS_IF(condition)                                                                               \
  { return !(condition); }
#define DOES(...)                                                                                            \
  {                                                                                                          \
    __VA_ARGS__;                                                                                             \
    return 0;                                                                                                \
  }
