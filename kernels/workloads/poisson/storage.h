/* How the Poisson solver's vectors and matrix lie on a device. */
#pragma once

/* One buffer holds these, `spacing` apart. The positions take the room of three. */
enum { SOLUTION, RESIDUAL, DIRECTION, PRODUCT, DIAGONAL, SOURCES, POSITIONS, VECTORS = POSITIONS + 3 };

/* The matrix is cut into slices of rows. A slice holds the first entry of each of its rows, then the second,
 * and so on, padded to its longest row. */
enum { GROUP_SLICE = 32, TASK_SLICE = 8 };
