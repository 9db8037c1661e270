/* In a build with libpng. */
#pragma once

#include "harness/output/raster.h"

/* A grey PNG of the raster's levels, at its own size, which the caller frees. */
void *picture_of_levels(const raster *image, size_t *bytes, failure *why);
