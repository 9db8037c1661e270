/* The host's side of a `device_clock`: it queues steps in batches. For a driver that is compiled for each
 * precision. */
#pragma once

#include "kernels/halo_link.h"

#include "kernels/device_clock.h"
#include "reference/euler_constants.h"

enum { CLOCK_HEADER = offsetof(device_clock, time_steps) };

typedef struct {
  session *device;
  const eulermark_problem *problem;
  const eulermark_harness *harness;
  device_buffer clock;
  void (*run_step)(void *solver);
  void (*forget_step)(void *solver); /* one that was queued after the clock had halted, and so did nothing */
  void *solver;
} clock_driver;

/* Clears the clock, so that the driver can search a new state for its fastest signal. */
static inline void clock_driver_clear(const clock_driver *self) {
  session_write(self->device, self->clock, &(device_clock){0}, sizeof(device_clock));
}

/* Starts a step. False if the host knows that the clock has halted; a lone GPU is not asked. */
static inline bool clock_driver_start_step(const clock_driver *self, step_limits limits,
                                           device_clock *clock) {
  clock_parameters p = {limits, -1};
  clock_buffers b = {self->clock};
  if (self->problem->parts > 1) {
    session_read(self->device, clock, self->clock, CLOCK_HEADER);
    double stable = stable_step(clock->fastest_signal, limits);
    if (session_error(self->device) || self->harness->reduce_minimum(self->harness->context, &stable))
      session_fail(self->device, "the time step could not be reduced");
    p.agreed_step = (real)stable;
  }
  session_map(self->device, "time_step", range_of(1), ARGUMENTS(p, b));
  if (session_error(self->device)) return false;
  if (self->problem->parts > 1) return !clock->now.finished && p.agreed_step > 0;
  return self->device->choice.info.has_groups || !((device_clock *)self->clock.handle)->halted;
}

/* Queues a batch of steps and then reads the clock; with one part that is the only time the host waits. */
static inline void clock_driver_run_batch(const clock_driver *self, int steps, step_limits limits,
                                          device_clock *clock) {
  const int64_t kept = offsetof(device_clock, now);
  clock->taken = 0;
  session_write(self->device, buffer_at(self->clock, kept), (char *)clock + kept, CLOCK_HEADER - kept);
  int queued = 0;
  for (; queued < steps && clock_driver_start_step(self, limits, clock); queued++)
    self->run_step(self->solver);
  session_read(self->device, clock, self->clock, CLOCK_HEADER + steps * (int64_t)sizeof(real));
  for (; queued > clock->taken; queued--) self->forget_step(self->solver);
}

static inline const char *clock_driver_advance(const clock_driver *self, step_limits limits,
                                               eulermark_steps *steps) {
  device_clock clock = {.now = clock_of(steps)};
  int64_t wanted = steps->count;
  if (wanted > 0) session_enter_phase(self->device, PHASE_STEPS);
  for (steps->count = 0; steps->count < wanted && !clock.halted && !session_error(self->device);) {
    clock_driver_run_batch(self, (int)least_index(wanted - steps->count, STEPS_IN_A_BATCH), limits, &clock);
    for (int i = 0; i < clock.taken; i++) steps->time_steps[steps->count++] = clock.time_steps[i];
  }
  report_clock(clock.now, steps);
  return session_error(self->device);
}
