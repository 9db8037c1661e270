#include "harness/measure/meter.h"

#include "support/host.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

/* NVML comes with the driver and its header often does not, so these follow nvml.h by hand. All return 0 on
 * success. */
enum { NVML_CLOCK_SM = 1, NVML_CLOCK_MEM = 2 };
typedef int nvml_start(void);
typedef int nvml_find(const char *uuid, void **card);
typedef int nvml_count(void *card, unsigned long long *value);
typedef int nvml_clock(void *card, int domain, unsigned *megahertz);

static bool nvml_read(const meter *self, const char *function, unsigned long long *value) {
  nvml_count *call = (nvml_count *)dlsym(self->library, function);
  return call && call(self->card, value) == 0;
}

static double nvml_megahertz(const meter *self, int domain) {
  nvml_clock *call = (nvml_clock *)dlsym(self->library, "nvmlDeviceGetClockInfo");
  unsigned megahertz;
  return call && call(self->card, domain, &megahertz) == 0 ? (double)megahertz : NAN;
}

static double nvml_joules(const meter *self) {
  unsigned long long millijoules;
  return nvml_read(self, "nvmlDeviceGetTotalEnergyConsumption", &millijoules) ? 1e-3 * (double)millijoules
                                                                              : NAN;
}

static bool open_nvml(meter *self, const device_info *info, failure *why) {
  if (!(self->library = dlopen("libnvidia-ml.so.1", RTLD_NOW)))
    return FAIL(why, FAILURE_UNAVAILABLE, "%s", dlerror());
  nvml_start *start = (nvml_start *)dlsym(self->library, "nvmlInit_v2");
  nvml_find *find = (nvml_find *)dlsym(self->library, "nvmlDeviceGetHandleByUUID");
  if (!start || !find || start() != 0 || find(info->uuid, &self->card) != 0)
    return FAIL(why, FAILURE_UNAVAILABLE, "NVML does not know %s", info->name);
  self->source = "NVML";
  self->last_readings[0] = nvml_joules(self);
  return true;
}

static double rapl_joules(const meter *self, int package, const char *file) {
  char path[512], value[64];
  TEXT_FORMAT(path, "%s/intel-rapl:%d/%s", self->powercap, package, file);
  return host_read_value(path, "", value, sizeof value) ? 1e-6 * strtod(value, NULL) : NAN;
}

/* Packages come first; a zone for the whole platform may follow, and would count them again. */
static bool open_rapl(meter *self, failure *why) {
  for (; self->packages < MOST_PACKAGES; self->packages++) {
    char path[512], rest[64];
    TEXT_FORMAT(path, "%s/intel-rapl:%d/name", self->powercap, self->packages);
    if (!host_read_value(path, "package", rest, sizeof rest)) break;
    if (isnan(self->last_readings[self->packages] = rapl_joules(self, self->packages, "energy_uj")))
      return FAIL(why, FAILURE_UNAVAILABLE, "this user may not read RAPL's energy_uj");
  }
  self->source = "RAPL";
  return self->packages > 0 || FAIL(why, FAILURE_UNAVAILABLE, "this machine shows no RAPL counters");
}

bool meter_open(meter *self, const device_info *info, const char *powercap, failure *why) {
  *self = (meter){.core_megahertz = NAN, .memory_megahertz = NAN, .powercap = powercap};
  return info->is_gpu ? open_nvml(self, info, why) : open_rapl(self, why);
}

void meter_read(meter *self) {
  for (int package = 0; package < self->packages; package++) {
    double now = rapl_joules(self, package, "energy_uj"), gained = now - self->last_readings[package];
    self->joules += gained < 0 ? gained + rapl_joules(self, package, "max_energy_range_uj") : gained;
    self->last_readings[package] = now;
  }
  if (!self->card) return;
  unsigned long long reasons;
  self->joules = nvml_joules(self) - self->last_readings[0];
  self->core_megahertz = nvml_megahertz(self, NVML_CLOCK_SM);
  self->memory_megahertz = nvml_megahertz(self, NVML_CLOCK_MEM);
  if (nvml_read(self, "nvmlDeviceGetCurrentClocksEventReasons", &reasons) ||
      nvml_read(self, "nvmlDeviceGetCurrentClocksThrottleReasons", &reasons))
    self->throttle_reasons |= reasons;
}

short_text meter_throttling(uint64_t reasons) {
  static const struct {
    uint64_t bits;
    const char *name;
  } known[] = {{0x4, "power cap"}, {0x8, "hardware slowdown"}, {0x20 | 0x40, "heat"}, {0x80, "power brake"}};
  short_text words = {""};
  for (int i = 0; i < COUNT_OF(known); i++)
    if (reasons & known[i].bits) TEXT_APPEND(words.text, "%s%s", *words.text ? ", " : "", known[i].name);
  return words;
}
