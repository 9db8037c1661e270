/* The items of a group of the `viscous_march` kernel, and those of them that lie along x. */
#pragma once

#define VISCOUS_ITEMS 256
#define VISCOUS_WIDTH_IN(dimensions) ((dimensions) == 3 ? 32 : VISCOUS_ITEMS)
