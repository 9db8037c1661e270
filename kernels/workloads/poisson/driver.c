/* Orders the Poisson kernels into an assembly and iterations, on any backend. */
#include "kernels/workloads/poisson/poisson_port.h"

#include "kernels/primitives/primitives.h"
#include "kernels/workloads/poisson/arguments.h"
#include "reference/port_table.h"

#include <stdlib.h>

typedef struct {
  const eulermark_problem *problem;
  const poisson_problem *part;
  const eulermark_harness *harness;
  session device;
  halo_link halos;
  primitives tools;
  int slice;
  poisson_parameters parameters;
  sparsity_buffers sparsity;
  iteration_buffers buffers;
  device_buffer places, free_count;
  iteration_state state; /* as last read */
  bool was_written;
} solver;

static device_buffer vector_at(const solver *s, int vector) {
  return buffer_at(s->buffers.vectors, vector * s->parameters.spacing * (int64_t)sizeof(real));
}

/* Returns the number of free rows, which come first in the list of rows. */
static int find_sparsity(solver *s) {
  const sparsity_buffers b = s->sparsity;
  const int64_t rows = s->part->rows;
  const box corners = range_of(poisson_corner_count(s->part));
  primitives_partition(&s->tools, b.is_free, b.listed_rows, rows, s->free_count);
  primitives_clear(&s->tools, b.counts, rows);
  session_map(&s->device, "count_cells", corners, ARGUMENTS(s->parameters, b));
  primitives_prefix_sum(&s->tools, b.counts, b.cell_starts, rows);
  session_map(&s->device, "list_cells", corners, ARGUMENTS(s->parameters, b));
  int free_rows = primitives_read(&s->tools, s->free_count, 0);
  session_map(&s->device, "find_neighbours", range_of(free_rows), ARGUMENTS(s->parameters, b));
  return free_rows;
}

/* Only now is the matrix's size known. It is the same each time. */
static void lay_out_matrix(solver *s) {
  iteration_buffers *matrix = &s->buffers;
  const int64_t slices = divide_up(s->part->rows, s->slice);
  column_buffers b = {s->sparsity.counts, s->sparsity.cell_starts, s->sparsity.neighbours,
                      matrix->slice_starts};
  session_map(&s->device, "slice_widths", range_of(slices), ARGUMENTS(s->parameters, b));
  primitives_prefix_sum(&s->tools, b.slice_starts, b.slice_starts, slices);
  if (!matrix->columns.handle) {
    int64_t entries = (int64_t)primitives_read(&s->tools, b.slice_starts, slices) * s->slice;
    matrix->columns = primitives_allocate_list(&s->tools, entries);
    matrix->weights = session_allocate_reals(&s->device, 1, entries + 1);
  }
  b.columns = matrix->columns;
  b.weights = matrix->weights;
  session_map(&s->device, "fill_columns", range_of(slices * s->slice), ARGUMENTS(s->parameters, b));
}

static void assemble(solver *s) {
  const int free_rows = find_sparsity(s);
  lay_out_matrix(s);
  assembly_buffers b = {s->sparsity.listed_rows, s->sparsity.corners,     s->sparsity.cell_starts,
                        s->sparsity.row_cells,   s->buffers.slice_starts, s->buffers.columns,
                        s->buffers.weights,      s->buffers.vectors};
  session_map(&s->device, "assemble_rows", range_of(free_rows), ARGUMENTS(s->parameters, b));
  session_map(&s->device, "fix_rows", box_widened(range_of(s->part->rows), 0, -free_rows, 0),
              ARGUMENTS(s->parameters, b));
}

static void launch(solver *s, const char *kernel, int64_t first, int64_t end) {
  primitives_launch(&s->tools, kernel, (box){{first}, {end, 1, 1}}, ARGUMENTS(s->parameters, s->buffers));
}

static void finish_dot_product(solver *s, const char *kernel) {
  primitives_agree(&s->tools, s->problem, s->harness);
  launch(s, kernel, 0, 1);
}

static void start(solver *s) {
  session_prefetch(&s->device, s->buffers.vectors, VECTORS * s->parameters.spacing * (int64_t)sizeof(real));
  assemble(s);
  if (s->problem->parts > 1) halo_link_exchange(&s->halos, vector_at(s, SOLUTION), NULL, NULL);
  launch(s, "first_residual", 0, s->part->rows);
  finish_dot_product(s, "first_norm");
  session_read(&s->device, &s->state, s->buffers.state, sizeof s->state);
  s->was_written = false;
}

static int64_t inner_rows(const solver *s) { return s->part->inner_rows / s->slice * s->slice; }

static void multiply_inner_rows(void *handle) { launch(handle, "multiply", 0, inner_rows(handle)); }

static void iterate(solver *s) {
  const bool is_cut = s->problem->parts > 1;
  if (is_cut) halo_link_exchange(&s->halos, vector_at(s, DIRECTION), multiply_inner_rows, s);
  launch(s, "multiply", is_cut ? inner_rows(s) : 0, s->part->rows);
  finish_dot_product(s, "step_length");
  launch(s, "update_residual", 0, s->part->rows);
  finish_dot_product(s, "next_norm");
  launch(s, "update_direction", 0, s->part->rows);
}

/* A lone GPU gets a batch of iterations before the host looks. */
static const char *advance(void *handle, eulermark_steps *steps) {
  solver *s = handle;
  const int batch = s->device.choice.info.has_groups && s->problem->parts == 1 ? 32 : 1;
  if (!agree_on_unit_steps(s->problem, s->harness)) return "the other parts could not be reached";
  if (s->was_written) start(s);
  const int64_t wanted = least_index(steps->count, s->part->most_iterations - s->state.iterations);
  if (wanted > 0) session_enter_phase(&s->device, PHASE_STEPS);
  steps->count = 0;
  for (int64_t queued = 0;
       queued < wanted && !s->state.converged && !s->state.halted && !session_error(&s->device);) {
    int before = s->state.iterations;
    for (int i = 0; i < batch && queued < wanted; i++, queued++) iterate(s);
    session_read(&s->device, &s->state, s->buffers.state, sizeof s->state);
    while (before++ < s->state.iterations) note_unit_step(steps);
  }
  steps->finished = s->state.converged;
  return session_error(&s->device);
}

/* Values go to and from their rows by way of the product, which is free between iterations. */
static void permute(solver *s, const char *kernel, int field, int64_t first, int64_t count) {
  halo_parameters p = {0, 1};
  halo_buffers b = {vector_at(s, field), vector_at(s, PRODUCT),
                    buffer_at(s->places, first * (int64_t)sizeof(index64))};
  session_map(&s->device, kernel, range_of(count), ARGUMENTS(p, b));
}

/* Whatever is written, the solver starts afresh from the solution: it assembles, and finds the residual. */
static const char *write_field(void *handle, int field, int64_t first, int64_t count, const void *values) {
  solver *s = handle;
  s->was_written = true;
  session_enter_phase(&s->device, PHASE_LOAD);
  if (field != POISSON_SOLUTION) return NULL;
  session_write(&s->device, vector_at(s, PRODUCT), values, count * (int64_t)sizeof(real));
  permute(s, "unpack", field, first, count);
  return session_error(&s->device);
}

static const char *read_field(void *handle, int field, int64_t first, int64_t count, void *values) {
  solver *s = handle;
  session_enter_phase(&s->device, PHASE_READ_BACK);
  permute(s, "pack", field, first, count);
  session_read(&s->device, values, vector_at(s, PRODUCT), count * (int64_t)sizeof(real));
  return session_error(&s->device);
}

static device_buffer upload(solver *s, const void *values, int64_t bytes) {
  device_buffer copy = session_allocate(&s->device, MEMORY_DEVICE, bytes);
  session_write(&s->device, copy, values, bytes);
  return copy;
}

static void load_mesh(solver *s) {
  const poisson_problem *part = s->part;
  const primitives *tools = &s->tools;
  const int64_t corners = poisson_corner_count(part), integer = sizeof(int), rows = part->rows;
  s->places = upload(s, part->places, rows * (int64_t)sizeof *part->places);
  s->free_count = primitives_allocate_list(tools, 0);
  s->sparsity = (sparsity_buffers){upload(s, part->corners, corners * integer),
                                   upload(s, part->is_free, rows * integer),
                                   primitives_allocate_list(tools, rows),
                                   primitives_allocate_list(tools, rows),
                                   primitives_allocate_list(tools, corners),
                                   primitives_allocate_list(tools, corners * part->dimensions),
                                   primitives_allocate_list(tools, rows)};
  s->buffers = (iteration_buffers){
      primitives_allocate_list(tools, divide_up(rows, s->slice)),
      .vectors = session_allocate_reals(&s->device, VECTORS, s->parameters.spacing),
      .state = session_allocate(&s->device, MEMORY_DEVICE, sizeof s->state), .reduced = tools->reduced};
  session_write(&s->device, vector_at(s, SOURCES), part->sources, rows * (int64_t)sizeof(real));
  session_write(&s->device, vector_at(s, POSITIONS), part->positions,
                part->nodes * part->dimensions * (int64_t)sizeof(real));
}

static const char *create(const eulermark_problem *problem, const eulermark_harness *harness, void **handle) {
  const poisson_problem *part = problem->details;
  driver_harness *link = (driver_harness *)harness;
  solver *s = *handle = malloc(sizeof *s);
  if (!s) return "out of memory";
  *s = (solver){problem, part, harness, .slice = link->choice.info.has_groups ? GROUP_SLICE : TASK_SLICE,
                .parameters = {primitives_spacing(part->nodes), part->rows, part->dimensions,
                               (real)part->norm_scale, (real)part->tolerance}};
  primitives_open(&s->tools, &s->device, &POISSON_SOLVER, problem, harness, part->rows);
  halo_link_open_for(&s->halos, problem, link, &s->device, 1);
  load_mesh(s);
  return session_error(&s->device);
}

static void destroy(void *handle) {
  session_close(&((solver *)handle)->device);
  free(handle);
}

DEFINE_PORT(poisson_driver, "poisson", supports_any_problem, device.choice.info.name);
