/* MicroHydro's state. A point is a node, with the cell of which it is the lowest corner; the last layer of
 * points along each axis has no cells, and there the cells' fields are zero. */
#pragma once

enum {
  NODE_POSITION,
  NODE_VELOCITY = NODE_POSITION + 3,
  NODE_MASS = NODE_VELOCITY + 3,
  CELL_MASS,
  CELL_DENSITY,
  CELL_ENERGY,        /* internal, of a unit of mass */
  CELL_DENSITY_RATIO, /* (new density - old) / new, in the last step */
  MICROHYDRO_FIELDS
};
