/* A raster as a PNG. */
#include "harness/output/picture.h"

#include "support/host.h"

#include <png.h>
#include <stdlib.h>

enum { SHORTEST_SIDE = 960, LONGEST_SIDE = 4096, MESH_SIDE = 1440, CURVE_HEIGHT = 480 };

/* A grid's cell is a whole number of pixels wide. */
static int long_side(const field_source *source) {
  double cells = (double)most_index(box_extent(source->cells, 0), box_extent(source->cells, 1));
  return source->job->elements ? MESH_SIDE : (int)fmin(cells * ceil(SHORTEST_SIDE / cells), LONGEST_SIDE);
}

/* The caller frees the pixels. */
static uint8_t *paint(const raster *image, const png_image *png, failure *why) {
  int64_t count = (int64_t)png->width * png->height, channels = PNG_IMAGE_PIXEL_CHANNELS(png->format);
  int16_t *levels = host_allocate(count * (int64_t)sizeof *levels, why);
  uint8_t *pixels = levels ? host_allocate(count * channels, why) : NULL;
  colour palette[TOP_LEVEL - PAPER + 1];
  for (int level = PAPER; level <= TOP_LEVEL; level++) palette[level - PAPER] = colour_of_level(level);
  if (pixels) raster_paint(image, (int)png->width, (int)png->height, levels);
  for (int64_t i = 0; pixels && i < count; i++) {
    if (channels == 1)
      pixels[i] = (uint8_t)levels[i];
    else
      memcpy(pixels + 3 * i, &palette[levels[i] - PAPER], 3);
  }
  free(levels);
  return pixels;
}

bool picture_write(FILE *stream, column_reader *reader, failure *why) {
  const field_source *source = &reader->source;
  int width = long_side(source), height = source->job->flow.dimensions == 1 ? CURVE_HEIGHT : width;
  view seen = view_of(source);
  view_fit(seen, &width, &height);
  raster image = {seen, width, height, .every_cell = true};
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = width,
                   .height = height,
                   .format = PNG_FORMAT_RGB,
                   .flags = PNG_IMAGE_FLAG_FAST};
  uint8_t *pixels = raster_take(&image, reader, why) ? paint(&image, &png, why) : NULL;
  bool written =
      pixels && (png_image_write_to_stdio(&png, stream, false, pixels, 0, NULL) || ferror(stream) ||
                 FAIL(why, FAILURE_INPUT, "cannot write the picture: %s", png.message));
  free(image.values);
  free(pixels);
  return written;
}

void *picture_of_levels(const raster *image, size_t *bytes, failure *why) {
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = image->width,
                   .height = image->height,
                   .format = PNG_FORMAT_GRAY};
  uint8_t *pixels = paint(image, &png, why);
  *bytes = 2 * (size_t)(image->width + 1) * (size_t)image->height + 1024; /* more than any PNG of them */
  void *file = pixels ? host_allocate((int64_t)*bytes, why) : NULL;
  if (file && !png_image_write_to_memory(&png, file, bytes, false, pixels, 0, NULL)) {
    failure_set(why, FAILURE_INPUT, "cannot make a preview: %s", png.message);
    free(file);
    file = NULL;
  }
  free(pixels);
  return file;
}
