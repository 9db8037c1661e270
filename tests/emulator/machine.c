#include "tests/emulator/machine.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { MOST_ALLOCATIONS = 256, STACK_BYTES = 256 << 10 };

_Thread_local int current_card = -1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct allocation {
  char *start;
  size_t bytes;
  int card;
  bool host_may_touch;
} allocations[MOST_ALLOCATIONS];

uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

program *program_create(const char *text) {
  program *self = malloc(sizeof *self);
  if (self) *self = (program){strdup(text), "/tmp/eulermark-emulated-XXXXXX"};
  return self;
}

bool program_compile(program *self) {
  char command[200];
  close(mkstemp(self->library));
  snprintf(command, sizeof command, "LD_PRELOAD= tests/emulator/compile %s", self->library);
  FILE *compiler = popen(command, "w");
  return compiler && fputs(self->text, compiler) >= 0 && pclose(compiler) == 0;
}

void program_destroy(program *self) {
  free(self->text);
  free(self);
}

void *module_load(const char *image) {
  void *module = current_card >= 0 ? dlopen(image, RTLD_NOW) : NULL;
  unlink(image);
  return module;
}

void *module_function(void *module, const char *name) {
  char caller[100];
  snprintf(caller, sizeof caller, "call_%s", name);
  return dlsym(module, caller);
}

void *card_allocate(size_t bytes, bool host_may_touch) {
  if (current_card < 0 || bytes > CARD_BYTES) return NULL;
  char *start = mmap(NULL, bytes, host_may_touch ? PROT_READ | PROT_WRITE : PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_mutex_lock(&lock);
  struct allocation *slot = allocations;
  while (slot->start) slot++;
  *slot = (struct allocation){start, bytes, current_card, host_may_touch};
  pthread_mutex_unlock(&lock);
  return start;
}

static struct allocation *find(const void *address) {
  for (struct allocation *slot = allocations; slot < allocations + MOST_ALLOCATIONS; slot++)
    if (slot->start && (const char *)address >= slot->start &&
        (const char *)address < slot->start + slot->bytes)
      return slot;
  return NULL;
}

int card_of(const void *address) { return find(address) ? find(address)->card : -1; }

bool card_free(void *address) {
  pthread_mutex_lock(&lock);
  struct allocation *slot = find(address);
  if (slot) munmap(slot->start, slot->bytes);
  if (slot) slot->start = NULL;
  pthread_mutex_unlock(&lock);
  return slot;
}

static void set_open(bool open, bool every_card) {
  if (open) pthread_mutex_lock(&lock);
  for (struct allocation *slot = allocations; slot < allocations + MOST_ALLOCATIONS; slot++)
    if (slot->start && !slot->host_may_touch && (every_card || slot->card == current_card))
      mprotect(slot->start, slot->bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
  if (!open) pthread_mutex_unlock(&lock);
}

static bool overruns(const char *address, size_t bytes) {
  const struct allocation *slot = find(address);
  return slot && address + bytes > slot->start + slot->bytes;
}

bool card_copy(void *to, const void *from, size_t bytes) {
  set_open(true, true);
  bool valid = current_card >= 0 && !overruns(to, bytes) && !overruns(from, bytes);
  if (valid) memcpy(to, from, bytes);
  set_open(false, true);
  return valid;
}

/* The kernels see these three. */
struct {
  unsigned x;
} threadIdx, blockIdx;

static struct {
  void (*function)(void **arguments);
  void **arguments;
  ucontext_t scheduler, items[GROUP_LIMIT];
  char stacks[GROUP_LIMIT][STACK_BYTES];
  unsigned ended;
} group;

void __syncthreads(void) { swapcontext(&group.items[threadIdx.x], &group.scheduler); }

static void run_item(void) {
  group.function(group.arguments);
  group.ended++;
}

static void prepare_item(unsigned item) {
  getcontext(&group.items[item]);
  group.items[item].uc_stack = (stack_t){.ss_sp = group.stacks[item], .ss_size = STACK_BYTES};
  group.items[item].uc_link = &group.scheduler;
  makecontext(&group.items[item], run_item, 0);
}

/* False if some items end while others wait at a barrier. */
static bool run_group(unsigned items) {
  for (unsigned item = 0; item < items; item++) prepare_item(item);
  for (group.ended = 0; group.ended == 0;)
    for (threadIdx.x = 0; threadIdx.x < items; threadIdx.x++)
      swapcontext(&group.scheduler, &group.items[threadIdx.x]);
  return group.ended == items;
}

bool card_launch(void *function, unsigned groups, unsigned items, void **arguments) {
  bool valid = current_card >= 0 && groups > 0 && items > 0 && items <= GROUP_LIMIT;
  set_open(true, false);
  group.function = (void (*)(void **))function;
  group.arguments = arguments;
  for (blockIdx.x = 0; blockIdx.x < groups && valid; blockIdx.x++) valid = run_group(items);
  set_open(false, false);
  return valid;
}
