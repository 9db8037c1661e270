/* What a part can run on: the reference, a device of a backend, or a user's port. */
#pragma once

#include "include/eulermark_port.h"
#include "kernels/device.h"
#include "support/text.h"

#include <string.h>

typedef enum {
  TARGET_REFERENCE,
  TARGET_SERIAL,
  TARGET_OPENMP,
  TARGET_OPENCL,
  TARGET_CUDA,
  TARGET_HIP,
  TARGET_PORT
} target_kind;

/* Ends with a null, where TARGET_PORT would be. */
extern const char *const BACKEND_NAMES[];

typedef struct {
  target_kind kind;
  int index;        /* of the device; negative until one is picked */
  const char *path; /* the backend's plugin, or the port's file */
  double weight;    /* its share of the cells; 0 if not given */
  device_info info;
  bool claims_tolerance; /* a port that is not bitwise */
  char port_name[64];
} target;

typedef struct {
  bool probed;
  int count;
  const char *plugin;
  device_info devices[MOST_DEVICES];
  failure absent;
} backend_devices;

typedef struct {
  device_options options;
  backend_devices backends[TARGET_PORT];
} device_catalog;

/* Asks a worker the first time, so that this process never loads a vendor's library. */
const backend_devices *catalog_devices(device_catalog *catalog, target_kind kind);

/* "cuda", "cuda:1", and where `weighted`, "cuda:1@3.5". */
bool target_parse(const char *text, bool weighted, target *parsed, failure *why);

/* Finds the device. With none given, parts take the devices in turn, by their `place` in the node. */
bool target_resolve(device_catalog *catalog, int place, target *chosen, failure *why);

/* A GPU if there is one, else the most cores. */
target_kind catalog_best(device_catalog *catalog);

const backend *target_load_backend(const target *chosen, failure *why);
const eulermark_port *target_load_port(const target *chosen, failure *why);

/* A backend's name, or "port". */
const char *target_name(const target *chosen);

static inline bool target_is_backend(const target *chosen) {
  return chosen->kind != TARGET_REFERENCE && chosen->kind != TARGET_PORT;
}

static inline bool architecture_is_amd(const char *name) { return strncmp(name, "gfx", 3) == 0; }
