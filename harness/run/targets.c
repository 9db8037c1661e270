#include "harness/run/targets.h"

#include "harness/run/worker.h"
#include "support/host.h"
#include "support/plugin.h"

#include <limits.h>
#include <string.h>

const char *const BACKEND_NAMES[] = {"reference", "serial", "openmp", "opencl", "cuda", "hip", NULL};

/* The first that has a device serves. */
static const char *const PLUGINS[TARGET_PORT][2] = {[TARGET_SERIAL] = {"backend-serial"},
                                                    [TARGET_OPENMP] = {"backend-openmp"},
                                                    [TARGET_OPENCL] = {"backend-opencl"},
                                                    [TARGET_CUDA] = {"backend-cuda"},
                                                    [TARGET_HIP] = {"backend-hip-amd", "backend-hip-nvidia"}};

static const backend *load_backend(const char *plugin, failure *why) {
  const backend *calls = plugin_load(plugin, "backend_entry", 0, why);
  if (!calls || calls->version == BACKEND_VERSION) return calls;
  failure_set(why, FAILURE_UNAVAILABLE, "%s is from another version of eulermark", plugin);
  return NULL;
}

const backend *target_load_backend(const target *chosen, failure *why) {
  return load_backend(chosen->path, why);
}

const char *target_name(const target *chosen) {
  return chosen->kind == TARGET_PORT ? "port" : BACKEND_NAMES[chosen->kind];
}

const eulermark_port *target_load_port(const target *chosen, failure *why) {
  char path[PATH_MAX];
  TEXT_FORMAT(path, "%s%s", strchr(chosen->path, '/') ? "" : "./",
              chosen->path); /* or dlopen searches the system */
  const eulermark_port *port = plugin_load_file(path, "eulermark_port_entry", 0, why);
  if (!host_keeps_ieee_mode(why)) return NULL;
  if (port && port->version != EULERMARK_PORT_VERSION)
    failure_set(why, FAILURE_INPUT, "%s is a port of version %d; this eulermark takes version %d", path,
                port->version, EULERMARK_PORT_VERSION);
  else if (port && !(port->name && port->supports && port->create && port->device && port->write &&
                     port->advance && port->read && port->destroy))
    failure_set(why, FAILURE_INPUT, "%s leaves a member of eulermark_port_entry null", path);
  else if (port)
    return port;
  why->kind = FAILURE_INPUT;
  return NULL;
}

typedef struct {
  target port;
  failure why;
} port_probe;

static void probe_port(const void *unused, void *result) {
  port_probe *found = result;
  const eulermark_port *port = target_load_port(&found->port, &found->why);
  if (!port) return;
  found->port.claims_tolerance = !port->bitwise;
  TEXT_FORMAT(found->port.port_name, "%s", port->name);
}

static bool describe_port(target *chosen, failure *why) {
  const double loading_limit = 20;
  port_probe found = {*chosen, {0}};
  if (!worker_run(probe_port, NULL, &found, sizeof found, loading_limit, why))
    return FAIL_WITHIN(why, "loading %s", chosen->path);
  *chosen = found.port;
  *why = found.why;
  return !why->kind;
}

static void probe(const void *options, void *result) {
  backend_devices *found = result;
  const backend *calls = load_backend(found->plugin, &found->absent);
  if (!calls || !calls->list(options, found->devices, &found->count, &found->absent)) found->count = 0;
}

static void describe_host(device_info *info) {
  *info =
      (device_info){.has_fp64 = true, .has_exact_fp32 = true, .units = 1, .memory = host_available_memory()};
  TEXT_FORMAT(info->name, "%s", host_processor_name().text);
}

const backend_devices *catalog_devices(device_catalog *catalog, target_kind kind) {
  const double driver_start_limit = 120;
  backend_devices *found = &catalog->backends[kind];
  if (found->probed) return found;
  found->probed = true;
  if (kind == TARGET_REFERENCE) describe_host(&found->devices[found->count++]);
  failure causes = {.kind = FAILURE_UNAVAILABLE};
  for (int i = 0; i < 2 && PLUGINS[kind][i] && found->count == 0; i++) {
    found->plugin = PLUGINS[kind][i];
    failure why;
    if (!worker_run(probe, &catalog->options, found, sizeof *found, driver_start_limit, &why)) {
      found->count = 0;
      found->absent = why;
    }
    if (PLUGINS[kind][1]) TEXT_APPEND(causes.message, "%s", i == 0 ? "on AMD, " : "; on NVIDIA, ");
    TEXT_APPEND(causes.message, "%s", found->absent.message);
  }
  found->absent = found->count > 0 ? (failure){0} : causes;
  return found;
}

bool target_parse(const char *text, bool weighted, target *parsed, failure *why) {
  short_text name;
  TEXT_FORMAT(name.text, "%s", text);
  *parsed = (target){.index = -1};
  char *weight = weighted ? strchr(name.text, '@') : NULL;
  if (weight) *weight++ = 0;
  char *device = strchr(name.text, ':');
  if (device) *device++ = 0;

  int kind;
  int64_t index = -1;
  if (!text_choose(name.text, "backend", BACKEND_NAMES, &kind, why) ||
      (device && !text_to_integer(device, 0, INT32_MAX, &index, why)) ||
      (weight && !text_to_number(weight, &parsed->weight, why)))
    return false;
  parsed->kind = kind;
  parsed->index = (int)index;
  return !weight || (parsed->weight >= 1e-9 && parsed->weight <= 1e12) ||
         FAIL(why, FAILURE_INPUT, "the weight in '%s' must be from 1e-9 to 1e12", text);
}

bool target_resolve(device_catalog *catalog, int place, target *chosen, failure *why) {
  const backend_devices *found =
      catalog_devices(catalog, chosen->kind == TARGET_PORT ? TARGET_REFERENCE : chosen->kind);
  if (found->count == 0) {
    *why = found->absent;
    return false;
  }
  int alike = 1; /* so that OpenCL does not deal a CPU in among GPUs */
  while (alike < found->count && found->devices[alike].is_gpu == found->devices[0].is_gpu) alike++;
  if (chosen->index < 0) chosen->index = place % alike;
  if (chosen->index >= found->count)
    return FAIL(why, FAILURE_UNAVAILABLE, "there is no device %d; %s has %d", chosen->index,
                BACKEND_NAMES[chosen->kind], found->count);
  chosen->info = found->devices[chosen->index];
  if (chosen->kind == TARGET_PORT) return describe_port(chosen, why);
  chosen->path = found->plugin;
  return true;
}

target_kind catalog_best(device_catalog *catalog) {
  static const target_kind order[] = {TARGET_CUDA, TARGET_HIP, TARGET_OPENCL, TARGET_OPENMP, TARGET_SERIAL};
  for (int i = 0; i < COUNT_OF(order); i++) {
    const backend_devices *found = catalog_devices(catalog, order[i]);
    if (found->count > 0 && found->devices[0].is_gpu == found->devices[0].has_groups) return order[i];
  }
  return TARGET_REFERENCE;
}
