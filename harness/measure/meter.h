/* Energy, clocks and throttling: from NVML for an NVIDIA GPU, and from RAPL for the processors of a host. */
#pragma once

#include "kernels/device.h"

enum { MOST_PACKAGES = 16 };

typedef struct {
  const char *source;
  double joules;                           /* since it was opened, as of the last `meter_read` */
  double core_megahertz, memory_megahertz; /* NaN for RAPL */
  uint64_t throttle_reasons;               /* NVML's bits, of any reading */

  void *library, *card;
  const char *powercap;
  int packages;
  double last_readings[MOST_PACKAGES];
} meter;

#define POWERCAP_FOLDER "/sys/class/powercap"

bool meter_open(meter *self, const device_info *info, const char *powercap, failure *why);

/* RAPL's counters wrap within minutes, so read often. */
void meter_read(meter *self);

/* The reasons that slow a busy GPU, in words; empty if there are none. */
short_text meter_throttling(uint64_t reasons);
