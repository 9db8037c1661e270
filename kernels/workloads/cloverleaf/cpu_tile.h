/* The most points in a row of a CPU's tile. */
#pragma once

#define SWEEP_TILE_WIDTH 1024
