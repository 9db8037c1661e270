/* The prefix sum, and the filter and the partition that follow from it. Each adds up its tiles, scans those
 * totals, and goes over the tiles again; so no group waits for another, which not every device allows. */
#pragma once

#include "kernels/primitives/tile.h"

INLINE void clear_at(index64 i, index64 j, index64 k, no_parameters p, integer_buffers b) { b.values[i] = 0; }
MAP_KERNEL(clear, no_parameters, integer_buffers)

INLINE void tile_totals_in(box cells, scan_parameters p, scan_buffers b, tile_slots slots) {
  int own = 0;
  EACH_OWN (n, i, cells) own += b.input[i];
  const index64 wide = own;
  group_add_up(&wide, 1, slots);
  if (ITEM == 0) b.tiles[tile_number(cells)] = (int)group_sum(0, slots);
}
TILE_KERNEL(tile_totals, scan_parameters, scan_buffers)

/* In a scan an item's indices are consecutive. */
typedef struct {
  index64 first, end;
  int before; /* the sum of all the input before `first` */
} scan_share;

INLINE scan_share start_scan(box cells, scan_buffers b, tile_slots slots) {
  const index64 first = cells.lower[0] + (index64)ITEM * SHARE;
  scan_share own = {first, least_index(first + SHARE, cells.upper[0]),
                    first >= TILE ? b.tiles[tile_number(cells)] : 0};
  if (ITEMS == 1) return own;
  int sum = 0;
  EACH (n, SHARE) sum += first + n < own.end ? b.input[first + n] : 0;
  own.before += group_sum_before(sum, slots);
  return own;
}

/* The output may be the input. */
INLINE void prefix_sum_in(box cells, scan_parameters p, scan_buffers b, tile_slots slots) {
  scan_share own = start_scan(cells, b, slots);
  for (index64 i = own.first; i < own.end; i++) {
    const int value = b.input[i];
    b.output[i] = own.before;
    own.before += value;
  }
  if (own.first < own.end && own.end == p.count) b.output[p.count] = own.before;
}
TILE_KERNEL(prefix_sum, scan_parameters, scan_buffers)

/* Where the flagged indices end. */
INLINE int count_flagged(scan_share own, scan_parameters p, scan_buffers b) {
  const int flagged = b.tiles[divide_up(p.count, TILE)];
  if (own.first == 0) *b.total = flagged;
  return flagged;
}

/* Neither has a branch on the flag, which a CPU would guess wrong half the time. Here the item stores every
 * index up to its last flagged one, and the next overwrites those that are not. */
INLINE void filter_in(box cells, scan_parameters p, scan_buffers b, tile_slots slots) {
  scan_share own = start_scan(cells, b, slots);
  count_flagged(own, p, b);
  while (own.end > own.first && !b.input[own.end - 1]) own.end--;
  for (index64 i = own.first; i < own.end; i++) {
    const int flag = b.input[i];
    if (flag || !HAS_GROUPS) b.output[own.before] = (int)i;
    own.before += flag;
  }
}
TILE_KERNEL(filter, scan_parameters, scan_buffers)

INLINE void partition_in(box cells, scan_parameters p, scan_buffers b, tile_slots slots) {
  scan_share own = start_scan(cells, b, slots);
  const int flagged = count_flagged(own, p, b);
  for (index64 i = own.first; i < own.end; i++) {
    const int flag = b.input[i], among_the_rest = flagged + ((int)i - own.before);
    b.output[among_the_rest + (-flag & (own.before - among_the_rest))] = (int)i;
    own.before += flag;
  }
}
TILE_KERNEL(partition, scan_parameters, scan_buffers)

#define NATIVE_SCANS                                                                                         \
  NATIVE_MAP(clear), NATIVE_MAP(tile_totals), NATIVE_MAP(prefix_sum), NATIVE_MAP(filter),                    \
      NATIVE_MAP(partition)
