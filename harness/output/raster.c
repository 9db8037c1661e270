#include "harness/output/raster.h"

#include "support/host.h"

#include <stdlib.h>

view view_of(const field_source *source) {
  if (source->job->elements) return view_of_mesh(source->job->elements, source->is_difference);
  const grid *boxes = &source->job->mesh;
  box cells = shown_cells(source->job, source->cells);
  view seen = {.slice = grid_centre(boxes, 2, cells.lower[2] + box_extent(cells, 2) / 2)};
  for (int axis = 0; axis < boxes->dimensions; axis++) {
    seen.lower[axis] = boxes->lower[axis] + (double)cells.lower[axis] * boxes->spacing[axis];
    seen.upper[axis] = boxes->lower[axis] + (double)cells.upper[axis] * boxes->spacing[axis];
  }
  return seen;
}

void view_fit(view seen, int *width, int *height) {
  double across = seen.upper[0] - seen.lower[0], up = seen.upper[1] - seen.lower[1];
  if (up == 0) return;
  double scale = fmin(*width / across, *height / up);
  *width = (int)fmax(round(across * scale), 1);
  *height = (int)fmax(round(up * scale), 1);
}

static double shown_value(const raster *image, const column_reader *reader, int64_t index) {
  double columns[MOST_FIELDS], size = 0;
  columns_at(reader, index, columns);
  if (reader->source.is_difference) {
    for (int column = 0; column < reader->columns; column++)
      size = fmax(size, isfinite(columns[column]) ? fabs(columns[column]) : 1e300);
    return size > 0 ? log(size) : NAN;
  }
  if (reader->source.job->has_solids && block_value(&reader->block, 0, index) == 0) return NAN;
  const column_group *group = &reader->groups[image->group];
  if (group->count == 1) return columns[group->first];
  for (int axis = 0; axis < group->count; axis++) size = hypot(size, columns[group->first + axis]);
  return size;
}

void raster_keep_larger(raster *image, int64_t pixel, double value) {
  if (isfinite(value) && !(image->values[pixel] >= value)) image->values[pixel] = value;
}

static bool take_every_cell(raster *image, column_reader *reader, int64_t first, int64_t end, failure *why) {
  box cells = reader->source.cells;
  for (; first < end; first += reader->count) {
    if (!columns_read(reader, first, least_index(end - first, reader->block.capacity), why)) return false;
    for (row_run run = {0}; box_next_run(cells, first, reader->count, &run);) {
      int64_t y = (run.cell[1] - cells.lower[1]) * image->height / box_extent(cells, 1);
      for (int64_t i = 0; i < run.length; i++) {
        int64_t x = (run.cell[0] + i - cells.lower[0]) * image->width / box_extent(cells, 0);
        raster_keep_larger(image, y * image->width + x, shown_value(image, reader, run.done + i));
      }
    }
  }
  return true;
}

/* Where rows are skipped it reads one at a time. */
static bool take_middle_cells(raster *image, column_reader *reader, int64_t first, int64_t end,
                              failure *why) {
  int64_t columns = box_extent(reader->source.cells, 0), rows = box_extent(reader->source.cells, 1);
  reader->count = 0;
  for (int64_t y = 0; y < image->height; y++) {
    int64_t row = first + middle_cell(y, image->height, rows) * columns,
            limit = rows > 4L * image->height ? row + columns : end;
    for (int64_t x = 0; x < image->width; x++) {
      int64_t cell = row + middle_cell(x, image->width, columns);
      if ((reader->count == 0 || cell >= reader->first + reader->count) &&
          !columns_read(reader, cell, least_index(limit - cell, reader->block.capacity), why))
        return false;
      raster_keep_larger(image, y * image->width + x, shown_value(image, reader, cell - reader->first));
    }
  }
  return true;
}

static bool take_grid(raster *image, column_reader *reader, failure *why) {
  box cells = reader->source.cells;
  if (reader->source.is_difference) return take_every_cell(image, reader, 0, box_size(cells), why);
  int64_t layer = box_extent(cells, 0) * box_extent(cells, 1), first = box_extent(cells, 2) / 2 * layer;
  return (image->every_cell ? take_every_cell : take_middle_cells)(image, reader, first, first + layer, why);
}

static bool take_mesh(raster *image, column_reader *reader, failure *why) {
  double *values = host_allocate(box_size(reader->source.cells) * (int64_t)sizeof *values, why);
  if (!values) return false;
  why->kind = FAILURE_NONE;
  for (reader->first = reader->count = 0; columns_next(reader, why);)
    for (int64_t i = 0; i < reader->count; i++) values[reader->first + i] = shown_value(image, reader, i);
  if (!why->kind) raster_draw_mesh(image, &reader->source, values);
  free(values);
  return !why->kind;
}

bool raster_take(raster *image, column_reader *reader, failure *why) {
  const field_source *source = &reader->source;
  if (!source->job->elements) {
    image->width = (int)least_index(image->width, box_extent(source->cells, 0));
    image->height = (int)least_index(image->height, box_extent(source->cells, 1));
  }
  image->is_curve = source->job->flow.dimensions == 1;
  int64_t count = (int64_t)image->width * image->height;
  if (!(image->values = host_allocate(count * (int64_t)sizeof(double), why))) return false;
  for (int64_t i = 0; i < count; i++) image->values[i] = NAN;
  if (!(source->job->elements ? take_mesh : take_grid)(image, reader, why)) return false;
  image->least = INFINITY;
  image->most = -INFINITY;
  for (const double *value = image->values; value < image->values + count; value++) {
    image->least = *value < image->least ? *value : image->least;
    image->most = *value > image->most ? *value : image->most;
  }
  return true;
}

int raster_level(const raster *image, double value, int top) {
  if (isnan(value)) return BLANK;
  double half_range = image->most / 2 - image->least / 2; /* which cannot overflow */
  return (int)(1.5 + (top - 1) * (half_range > 0 ? (value / 2 - image->least / 2) / half_range : 0.5));
}

static void paint_curve(const raster *image, int width, int height, int16_t *levels) {
  const int16_t ink = TOP_LEVEL / 4;
  int margin = height / 20, thickness = height / 400, before = -1;
  for (int x = 0; x < width; x++) {
    int level = raster_level(image, image->values[(int64_t)x * image->width / width], height - 2 * margin);
    int row = level == BLANK ? -1 : height - margin - level;
    if (before < 0) before = row;
    for (int y = 0; y < height; y++) {
      bool is_on = y >= least_index(row, before) - thickness && y <= most_index(row, before) + thickness;
      levels[(int64_t)y * width + x] = (int16_t)(row < 0 ? BLANK : is_on ? ink : PAPER);
    }
    before = row;
  }
}

static void paint_map(const raster *image, int width, int height, int16_t *levels) {
  for (int y = height - 1; y >= 0; y--) {
    const double *row = image->values + middle_cell(y, height, image->height) * image->width;
    for (int x = 0; x < width; x++)
      *levels++ = (int16_t)raster_level(image, row[middle_cell(x, width, image->width)], TOP_LEVEL);
  }
}

void raster_paint(const raster *image, int width, int height, int16_t *levels) {
  (image->is_curve ? paint_curve : paint_map)(image, width, height, levels);
}

/* Dark blue to pale yellow, brighter all the way, so that it reads in grey too. */
colour colour_of_level(int level) {
  static const colour stops[] = {
      {16, 20, 72}, {34, 84, 150}, {38, 150, 158}, {140, 200, 110}, {253, 240, 160}};
  if (level <= BLANK) return level == PAPER ? (colour){255, 255, 255} : (colour){72, 72, 72};
  double place = (level - 1.0) / (TOP_LEVEL - 1) * (COUNT_OF(stops) - 1);
  int below = (int)fmin(place, COUNT_OF(stops) - 2);
  double up = place - below, down = 1 - up;
  const colour *a = &stops[below], *b = a + 1;
  return (colour){(uint8_t)(down * a->red + up * b->red), (uint8_t)(down * a->green + up * b->green),
                  (uint8_t)(down * a->blue + up * b->blue)};
}
