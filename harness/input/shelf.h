/* Keeps the last few meshes and cuts, which cost too much to make for each experiment. Setups and partitions
 * point at them, so those stay good only until six other items have been asked for. For the main thread. */
#pragma once

#include <stdint.h>

void *shelf_find(uint64_t key);
void shelf_keep(uint64_t key, void *item, void (*release)(void *item));
