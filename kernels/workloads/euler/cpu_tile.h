/* The most cells of a tile of the fused CPU kernel, in the axes that it does not march along. */
#pragma once

#define CPU_TILE_WIDTH_IN(dimensions) ((dimensions) == 3 ? 128 : 256)
#define CPU_TILE_HEIGHT_IN(dimensions) ((dimensions) == 3 ? 16 : 1)
