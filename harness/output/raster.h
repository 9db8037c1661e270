/* A field as pixels, for pictures, previews and the terminal: a curve in 1D, a map in 2D, and a map of one
 * slice in 3D. A difference is drawn as the logarithm of its largest field, over all slices. */
#pragma once

#include "harness/output/field_file.h"

typedef struct {
  double lower[3], upper[3];
  double slice; /* its z */
} view;

/* All of a grid; of a mesh, the region where its cells crowd, if there is one. */
view view_of(const field_source *source);

/* Shrinks one of the two, so that the picture keeps the view's proportions. */
void view_fit(view seen, int *width, int *height);

typedef struct {
  view seen;
  int width, height; /* the caller's are cut to a grid's cells */
  int group;         /* the quantity shown; a vector by its length, except in 1D */
  /* A pixel shows the largest of its cells, so that one wrong cell or a thin shock shows at any scale.
   * Without this it shows the middle one, and the rest need not be read. */
  bool every_cell;

  bool is_curve;
  double *values; /* rows from the bottom; NaN where there is nothing to show */
  double least, most;
} raster;

/* The caller sets the first five members, and frees `values`, on failure too. */
bool raster_take(raster *image, column_reader *reader, failure *why);

/* The cell in the middle of one of `pixels` that span `cells`. */
static inline int64_t middle_cell(int64_t pixel, int64_t pixels, int64_t cells) {
  return (2 * pixel + 1) * cells / (2 * pixels);
}

/* From 1 at the least value to `top` at the most, or 0 for NaN. */
int raster_level(const raster *image, double value, int top);

/* PAPER is what a curve is drawn on. */
enum { PAPER = -1, BLANK = 0, TOP_LEVEL = 255 };

/* Scales it to any size, in rows from the top. */
void raster_paint(const raster *image, int width, int height, int16_t *levels);

typedef struct {
  uint8_t red, green, blue;
} colour;

colour colour_of_level(int level);

/* The rest is between raster.c and raster_mesh.c. */
void raster_keep_larger(raster *image, int64_t pixel, double value);
view view_of_mesh(const mesh *elements, bool whole);

/* `values` are by id, of the source's cells or nodes. */
void raster_draw_mesh(raster *image, const field_source *source, const double *values);
