/* The primitives' program: the primitives, and the kernels that feed them and keep their results. The build
 * flattens it into one string for the backends that compile at run time. */
#include "kernels/common_kernels.h"
#include "kernels/primitives/reduction_kernels.h"
#include "kernels/primitives/scan_kernels.h"
#include "kernels/workloads/primitives/arguments.h"
#include "reference/primitives/draw.h"

#define FIELD(name) (b.fields + (name)*p.spacing)
#define LIST(name) (b.lists + (name)*p.spacing)

INLINE void mark_at(index64 i, index64 j, index64 k, list_parameters p, list_buffers b) {
  const real value = FIELD(VALUES)[i];
  LIST(WEIGHTS)[i] = weight_of(value);
  LIST(FILTER_FLAGS)[i] = passes_filter(value);
  LIST(PARTITION_FLAGS)[i] = goes_first(value);
  FIELD(FILTER_FIELD)[i] = -1;
}
MAP_KERNEL(mark, list_parameters, list_buffers)

INLINE void take_reductions_in(box cells, list_parameters p, list_buffers b, tile_slots slots) {
  const real sum = take_sum(b.reduced, slots);
  if (ITEM != 0) return;
  b.results->reduced[0] = sum;
  EACH (which, 2) b.results->reduced[1 + which] = take_extreme(b.reduced, which);
  b.results->reduced[3] = real_of_whole(b.results->filtered + p.filtered_elsewhere);
}
TILE_KERNEL(take_reductions, list_parameters, list_buffers)

/* Tells each value where it stands in the two lists of all parts. */
INLINE void note_places_at(index64 i, index64 j, index64 k, list_parameters p, list_buffers b) {
  const int place = (int)i, filtered = b.results->filtered, flagged = b.results->flagged;
  if (place < filtered) FIELD(FILTER_FIELD)[LIST(FILTERED)[i]] = real_of_whole(p.filtered_before + place);
  FIELD(PARTITION_FIELD)
  [LIST(PARTITIONED)[i]] =
      real_of_whole(place + (place < flagged ? p.flagged_before : p.first + p.flagged_after));
}
MAP_KERNEL(note_places, list_parameters, list_buffers)

INLINE void redraw_at(index64 i, index64 j, index64 k, list_parameters p, list_buffers b) {
  const real prefix_sum = real_of_whole(p.weights_before + LIST(PREFIX_SUMS)[i]),
             reduced = b.results->reduced[(p.first + (int)i) & 3];
  FIELD(VALUES)
  [i] = next_value(FIELD(VALUES)[i], prefix_sum, FIELD(FILTER_FIELD)[i], FIELD(PARTITION_FIELD)[i], reduced);
  FIELD(PREFIX_FIELD)[i] = prefix_sum;
  FIELD(REDUCTIONS_FIELD)[i] = reduced;
}
MAP_KERNEL(redraw, list_parameters, list_buffers)
