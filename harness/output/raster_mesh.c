/* Chooses what to show of a mesh, and draws its cells. */
#include "harness/output/raster.h"

#include <stdlib.h>

enum { SAMPLES = 2048 };

static int compare_numbers(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The range along an axis that holds the middle two thirds of the cells. */
static void find_crowd(const mesh *elements, int axis, double *centre, double *width) {
  const double golden = 0.6180339887498949; /* its multiples fall evenly, whatever the numbering */
  double places[SAMPLES];
  for (int i = 0; i < SAMPLES; i++)
    places[i] = elements->centres[(int64_t)(fmod(i * golden, 1) * (double)elements->cell_count)][axis];
  qsort(places, SAMPLES, sizeof *places, compare_numbers);
  double low = places[SAMPLES / 6], high = places[SAMPLES - 1 - SAMPLES / 6];
  *centre = (low + high) / 2;
  *width = high - low;
}

/* A mesh is fine where the flow matters, so a far field is where few of its cells are. */
view view_of_mesh(const mesh *elements, bool whole) {
  const double margin = 1.6, least_proportion = 0.7, worth_it = 0.5;
  view all = {
      {THREE(elements->lower)}, {THREE(elements->upper)}, (elements->lower[2] + elements->upper[2]) / 2};
  view near = all;
  double centres[3], widths[3];
  for (int axis = 0; axis < 3; axis++) find_crowd(elements, axis, &centres[axis], &widths[axis]);
  double longest = fmax(widths[0], widths[1]);
  if (whole || elements->cell_count < 100 || longest == 0 ||
      margin * longest > worth_it * fmax(all.upper[0] - all.lower[0], all.upper[1] - all.lower[1]))
    return all;
  for (int axis = 0; axis < 2; axis++) {
    double reach = margin * fmax(widths[axis], least_proportion * longest) / 2;
    near.lower[axis] = fmax(all.lower[axis], centres[axis] - reach);
    near.upper[axis] = fmin(all.upper[axis], centres[axis] + reach);
  }
  near.slice = centres[2];
  return near;
}

/* In pixels, whose centres are at whole numbers. */
typedef struct {
  double x, y, value;
} vertex;

static vertex vertex_at(const raster *image, const double place[3], double value) {
  const view *seen = &image->seen;
  return (vertex){(place[0] - seen->lower[0]) / (seen->upper[0] - seen->lower[0]) * image->width - 0.5,
                  (place[1] - seen->lower[1]) / (seen->upper[1] - seen->lower[1]) * image->height - 0.5,
                  value};
}

static vertex between(vertex a, vertex b, double share) {
  return (vertex){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y),
                  a.value + share * (b.value - a.value)};
}

/* The pixels from `*first` to `*last` have their centres within the three places. */
static bool span(double a, double b, double c, int pixels, int64_t *first, int64_t *last) {
  const double slack = 1e-9;
  double low = a < b ? a : b, high = a < b ? b : a;
  low = (c < low ? c : low) - slack;
  high = (c > high ? c : high) + slack;
  if (high < 0 || low > pixels - 1) return false;
  *first = low < 0 ? 0 : (int64_t)low + 1;
  *last = high > pixels - 1 ? pixels - 1 : (int64_t)high;
  return *first <= *last;
}

static void draw_triangle(raster *image, vertex a, vertex b, vertex c) {
  const double slack = 1e-9; /* so that no pixel falls between two triangles */
  int64_t left, right, bottom, top;
  double area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
  if (area == 0 || !span(a.x, b.x, c.x, image->width, &left, &right) ||
      !span(a.y, b.y, c.y, image->height, &bottom, &top))
    return;
  for (int64_t y = bottom; y <= top; y++)
    for (int64_t x = left; x <= right; x++) {
      double across = (double)x - a.x, up = (double)y - a.y;
      double to_b = (across * (c.y - a.y) - (c.x - a.x) * up) / area,
             to_c = ((b.x - a.x) * up - across * (b.y - a.y)) / area;
      if (to_b >= -slack && to_c >= -slack && to_b + to_c <= 1 + slack)
        raster_keep_larger(image, y * image->width + x,
                           a.value + to_b * (b.value - a.value) + to_c * (c.value - a.value));
    }
}

/* Pairs of ends: a 2D cell's edges, or where the plane at `slice` cuts a 3D cell's faces. */
static int outline(const shape_table *shape, const vertex *corners, const double *heights, double slice,
                   vertex ends[4 * MOST_FACES]) {
  int count = 0;
  for (int face = 0; face < shape->faces; face++)
    for (int i = 0; i < shape->face_sizes[face]; i++) {
      int from = shape->face_corners[face][i],
          to = shape->face_corners[face][(i + 1) % shape->face_sizes[face]];
      if (shape->dimensions == 2)
        ends[count++] = corners[from];
      else if ((heights[from] < slice) != (heights[to] < slice))
        ends[count++] =
            between(corners[from], corners[to], (slice - heights[from]) / (heights[to] - heights[from]));
    }
  return count;
}

static bool is_cut(const mesh *elements, const int32_t *nodes, int corners, double slice) {
  int below = 0;
  for (int i = 0; i < corners; i++) below += elements->nodes[nodes[i]][2] < slice;
  return below > 0 && below < corners;
}

static void draw_cell(raster *image, const field_source *source, const double *values, int64_t cell) {
  const mesh *elements = source->job->elements;
  const shape_table *shape = &SHAPES[elements->shapes[cell]];
  const int32_t *nodes = elements->cell_nodes + cell * elements->corners;
  double slice = source->is_difference ? elements->centres[cell][2] : image->seen.slice;
  if (shape->dimensions == 3 && !is_cut(elements, nodes, shape->corners, slice)) return;

  bool on_nodes = values_are_on_nodes(source->job);
  double flat = on_nodes ? NAN : values[cell], heights[MOST_CORNERS] = {0};
  for (int i = 0; i < shape->corners && on_nodes && source->is_difference; i++)
    flat = fmax(flat, values[nodes[i]]);
  vertex corners[MOST_CORNERS] = {{0}}, ends[4 * MOST_FACES], middle = {0};
  for (int i = 0; i < shape->corners; i++) {
    corners[i] = vertex_at(image, elements->nodes[nodes[i]],
                           on_nodes && !source->is_difference ? values[nodes[i]] : flat);
    heights[i] = elements->nodes[nodes[i]][2];
  }
  int count = outline(shape, corners, heights, slice, ends);
  for (int i = 0; i < count; i++) middle = between(middle, ends[i], 1.0 / (i + 1));
  for (int i = 0; i + 1 < count; i += 2) draw_triangle(image, middle, ends[i], ends[i + 1]);
  /* A wrong cell may be smaller than a pixel. */
  int64_t x = llround(middle.x), y = llround(middle.y);
  if (source->is_difference && x >= 0 && x < image->width && y >= 0 && y < image->height)
    raster_keep_larger(image, y * image->width + x, flat);
}

void raster_draw_mesh(raster *image, const field_source *source, const double *values) {
  for (int64_t cell = 0; cell < source->job->elements->cell_count; cell++)
    draw_cell(image, source, values, cell);
}
