#include "kernels/halo_link.h"

#include "kernels/common_arguments.h"

static int64_t message_bytes(const halo_link *link, int64_t cells) {
  return cells * link->fields * link->problem->real_bytes;
}

static bool through_host(const halo_link *link) {
  return link->device->choice.info.has_groups && !link->harness->direct_halos;
}

void halo_link_open(halo_link *link, const eulermark_problem *problem, const driver_harness *harness,
                    session *device) {
  halo_link_open_for(link, problem, harness, device, problem->field_count);
}

void halo_link_open_for(halo_link *link, const eulermark_problem *problem, const driver_harness *harness,
                        session *device, int fields) {
  const eulermark_halo *halo = &problem->halo;
  *link = (halo_link){.problem = problem, .harness = harness, .device = device, .fields = fields};
  link->send_cells = session_upload(device, halo->send, halo->send_count * (int64_t)sizeof *halo->send);
  link->receive_cells =
      session_upload(device, halo->receive, halo->receive_count * (int64_t)sizeof *halo->receive);
  link->host_packed = link->packed =
      session_allocate(device, MEMORY_DEVICE, message_bytes(link, halo->send_count));
  link->host_arrived = link->arrived =
      session_allocate(device, MEMORY_DEVICE, message_bytes(link, halo->receive_count));
  if (!through_host(link)) return;
  link->host_packed = session_allocate(device, MEMORY_PINNED, message_bytes(link, halo->send_count));
  link->host_arrived = session_allocate(device, MEMORY_PINNED, message_bytes(link, halo->receive_count));
}

/* A device that runs by itself gets the interior before the host waits; a CPU does it while the messages
 * travel. */
void halo_link_exchange(halo_link *link, device_buffer array, void (*interior)(void *context),
                        void *context) {
  const eulermark_halo *halo = &link->problem->halo;
  const eulermark_harness *harness = &link->harness->callbacks;
  session *device = link->device;
  bool asynchronous = device->choice.info.has_groups;
  halo_parameters p = {halo->size, link->fields};
  halo_buffers out = {array, link->packed, link->send_cells},
               in = {array, link->arrived, link->receive_cells};

  session_map(device, "pack", range_of(halo->send_count), ARGUMENTS(p, out));
  session_join(device, QUEUE_TRANSFER);
  if (through_host(link))
    session_copy(device, QUEUE_TRANSFER, COPY_TO_HOST, link->host_packed, link->packed,
                 message_bytes(link, halo->send_count));
  if (interior && asynchronous) interior(context);
  session_finish(device, QUEUE_TRANSFER);
  if (session_error(device)) return;

  int failed = harness->begin_exchange_of(harness->context, link->fields, link->host_packed.handle,
                                          link->host_arrived.handle);
  if (interior && !asynchronous) interior(context);
  if (failed || harness->end_exchange(harness->context)) session_fail(device, "the halo exchange failed");

  if (through_host(link))
    session_copy(device, QUEUE_TRANSFER, COPY_TO_DEVICE, link->arrived, link->host_arrived,
                 message_bytes(link, halo->receive_count));
  session_join(device, QUEUE_COMPUTE);
  session_map(device, "unpack", range_of(halo->receive_count), ARGUMENTS(p, in));
}
