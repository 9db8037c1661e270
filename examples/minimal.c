/* The smallest port: plain loops. Copy this folder and make these loops your own; docs/porting.md is the
 * guide. */
#include "part.h"

static double find_fastest_signal(part *p) {
  double fastest = 0;
  for (int64_t n = 0; n < cell_count(&p->grid); n++)
    fastest = greater(fastest, signal_speed(&p->grid, n, p->states[0]));
  return fastest;
}

/* Optional: with this, a mismatch is placed in its stage as well as its step. */
static void show_stage(const part *p, int stage, const double *u) {
  for (int field = 0; p->harness->inspect && field < p->problem->field_count; field++)
    p->harness->inspect(p->harness->context, stage, "advance_cell", p->problem->fields[field].name,
                        u + field * p->grid.size + p->grid.origin, p->grid.stride);
}

static void run_stage(part *p, int stage, double dt, double *in, double *out) {
  for (int64_t n = 0; n < cell_count(&p->grid); n++) fill_ghosts(&p->grid, n, in);
  for (int64_t n = 0; n < cell_count(&p->grid); n++)
    advance_cell(&p->grid, n, stage, dt, p->states[0], in, out);
  show_stage(p, stage, out);
}

static void pack(part *p, const double *u) {
  int fields = p->problem->field_count;
  for (int64_t i = 0; i < p->problem->halo.send_count * fields; i++)
    p->sent[i] = u[i % fields * p->grid.size + p->problem->halo.send[i / fields]];
}

static void unpack(part *p, double *u) {
  int fields = p->problem->field_count;
  for (int64_t i = 0; i < p->problem->halo.receive_count * fields; i++)
    u[i % fields * p->grid.size + p->problem->halo.receive[i / fields]] = p->received[i];
}

static const char *device(void *solver) { return "one CPU core"; }

const eulermark_port eulermark_port_entry = {.version = EULERMARK_PORT_VERSION,
                                             .name = "minimal",
                                             .bitwise = 1,
                                             .supports = supports,
                                             .create = create_part,
                                             .device = device,
                                             .write = write_part,
                                             .advance = advance_part,
                                             .read = read_part,
                                             .destroy = destroy_part};
