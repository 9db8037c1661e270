/* A PNG of the density: a curve in 1D, a map in 2D, and a map of the middle layer in 3D. A difference is
 * drawn as the logarithm of its largest field, over all layers. */
#include "harness/output/field_file.h"

#include "support/host.h"

#include <png.h>
#include <stdlib.h>

enum { SHORTEST_SIDE = 960, LONGEST_SIDE = 4096, CURVE_HEIGHT = 480, CURVE_MARGIN = 24 };

typedef struct {
  uint8_t red, green, blue;
} colour;

typedef struct {
  int width, height;
  double *values; /* rows from the bottom; NaN where there is nothing to show */
  double least, most;
} samples;

static const colour BLANK = {72, 72, 72}, PAPER = {255, 255, 255};

/* Dark blue to pale yellow, brighter all the way, so that it reads in grey too. */
static colour shade(double share) {
  static const colour stops[] = {
      {16, 20, 72}, {34, 84, 150}, {38, 150, 158}, {140, 200, 110}, {253, 240, 160}};
  double place = share * (COUNT_OF(stops) - 1);
  int below = (int)fmin(place, COUNT_OF(stops) - 2);
  double up = place - below, down = 1 - up;
  const colour *a = &stops[below], *b = a + 1;
  return (colour){(uint8_t)(down * a->red + up * b->red), (uint8_t)(down * a->green + up * b->green),
                  (uint8_t)(down * a->blue + up * b->blue)};
}

static double shown_value(const field_source *source, const double *columns) {
  if (!source->is_difference) return columns[0] > 0 ? columns[0] : NAN;
  double largest = 0;
  for (int column = 0; column < source->job->fields; column++)
    largest = fmax(largest, isfinite(columns[column]) ? fabs(columns[column]) : 1e300);
  return largest > 0 ? log(largest) : NAN;
}

static void keep_larger(samples *image, int64_t pixel, double value) {
  image->values[pixel] = fmax(image->values[pixel], value);
  image->least = fmin(image->least, value);
  image->most = fmax(image->most, value);
}

/* Every cell counts, so that one wrong cell or a thin shock shows at any scale. */
static bool take_samples(column_reader *reader, samples *image, failure *why) {
  const field_source *source = reader->source;
  int64_t columns = box_extent(source->cells, 0), rows = box_extent(source->cells, 1),
          layers = box_extent(source->cells, 2);
  int64_t first = source->is_difference ? 0 : layers / 2 * columns * rows,
          end = source->is_difference ? box_size(source->cells) : first + columns * rows;
  for (; first < end; first += reader->count) {
    if (!columns_read(reader, first, least_index(end - first, reader->block.capacity), why)) return false;
    for (int64_t i = 0; i < reader->count; i++) {
      int64_t x = (first + i) % columns * image->width / columns,
              y = (first + i) / columns % rows * image->height / rows;
      keep_larger(image, y * image->width + x, shown_value(source, reader->cells[i]));
    }
  }
  return true;
}

static double share_at(const samples *image, int x, int width, int y, int height) {
  double value =
      image->values[(int64_t)y * image->height / height * image->width + (int64_t)x * image->width / width];
  return image->most > image->least ? (value - image->least) / (image->most - image->least)
                                    : value - value + 0.5;
}

static void draw_map(const samples *image, colour *pixels, int width, int height) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      double share = share_at(image, x, width, height - 1 - y, height);
      *pixels++ = isnan(share) ? BLANK : shade(share);
    }
}

static void draw_curve(const samples *image, colour *pixels, int width, int height) {
  double before = NAN;
  for (int x = 0; x < width; x++) {
    double row = CURVE_MARGIN + (1 - share_at(image, x, width, 0, 1)) * (height - 2 * CURVE_MARGIN);
    for (int y = 0; y < height; y++)
      pixels[(int64_t)y * width + x] = isnan(row) ? BLANK
                                       : y >= fmin(row, before) - 1 && y <= fmax(row, before) + 1
                                           ? shade(0.25)
                                           : PAPER;
    before = row;
  }
}

/* A map keeps the domain's proportions. */
static void choose_size(const field_source *source, int *width, int *height) {
  const grid *mesh = &source->job->mesh;
  double columns = (double)box_extent(source->cells, 0), rows = (double)box_extent(source->cells, 1),
         most = fmax(columns, rows);
  double across = columns * mesh->spacing[0], up = mesh->dimensions > 1 ? rows * mesh->spacing[1] : 0;
  double scale = fmin(most * ceil(SHORTEST_SIDE / most), LONGEST_SIDE) / fmax(across, up);
  *width = (int)fmax(round(across * scale), 1);
  *height = mesh->dimensions > 1 ? (int)fmax(round(up * scale), 1) : CURVE_HEIGHT;
}

bool picture_write(FILE *stream, column_reader *reader, failure *why) {
  const field_source *source = reader->source;
  int width, height;
  choose_size(source, &width, &height);
  samples image = {(int)least_index(box_extent(source->cells, 0), width),
                   (int)least_index(box_extent(source->cells, 1), height), NULL, INFINITY, -INFINITY};
  int64_t count = (int64_t)image.width * image.height;
  image.values = host_allocate(count * (int64_t)sizeof(double), why);
  colour *pixels = host_allocate((int64_t)width * height * (int64_t)sizeof *pixels, why);
  for (int64_t i = 0; image.values && i < count; i++) image.values[i] = NAN;

  bool drawn = image.values && pixels && take_samples(reader, &image, why);
  if (drawn) (source->job->mesh.dimensions == 1 ? draw_curve : draw_map)(&image, pixels, width, height);
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = width,
                   .height = height,
                   .format = PNG_FORMAT_RGB,
                   .flags = PNG_IMAGE_FLAG_FAST};
  if (drawn && !png_image_write_to_stdio(&png, stream, false, pixels, 0, NULL) && !ferror(stream))
    drawn = FAIL(why, FAILURE_INPUT, "cannot write the picture: %s", png.message);
  free(image.values);
  free(pixels);
  return drawn;
}
