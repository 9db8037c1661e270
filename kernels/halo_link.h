/* A driver's side of the halo exchange, for any workload: packing on the device, and the trip to the harness.
 */
#pragma once

#include "include/eulermark_port.h"
#include "kernels/session.h"

/* What a built-in port finds behind the `eulermark_harness` that it is given. */
typedef struct {
  eulermark_harness callbacks;
  device_choice choice;
  bool direct_halos; /* the exchange callbacks take device addresses */
  session *device;   /* set by the driver, for copies between devices and for the profile */
} driver_harness;

typedef struct {
  const eulermark_problem *problem;
  const driver_harness *harness;
  session *device;
  int fields; /* in the next exchange; it may be lowered from what the link was opened for */
  device_buffer send_cells, receive_cells, packed, arrived, host_packed, host_arrived;
} halo_link;

void halo_link_open(halo_link *link, const eulermark_problem *problem, const driver_harness *harness,
                    session *device);

/* The same, for messages of up to `fields` values for each index, where that is not the problem's field
 * count. */
void halo_link_open_for(halo_link *link, const eulermark_problem *problem, const driver_harness *harness,
                        session *device, int fields);

/* Fills the ghosts of `array` from the neighbours, and meanwhile calls `interior`, which may not read them
 * and may be null. Its fields lie the halo's `size` apart.
 */
void halo_link_exchange(halo_link *link, device_buffer array, void (*interior)(void *context), void *context);
