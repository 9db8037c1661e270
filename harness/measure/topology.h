/* The processor as hwloc sees it. It is a plugin, so that the program starts without hwloc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int packages, numa_nodes, cores, hardware_threads;
  int64_t cache_bytes[3]; /* of one data cache at each level */
  char binding[256];      /* the hardware threads that this process may use, such as "0-3,8" */
} topology;

typedef struct {
  bool (*describe)(topology *machine);
} topology_plugin;

extern const topology_plugin topology_entry __attribute__((visibility("default")));
