/* Geometry, topology, the generators, orders and cuts. */
#include "domain/mesh_order.h"
#include "tests/support/mesh_checks.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

static const cell_shape GENERATED[] = {CELL_TRIANGLE, CELL_QUADRILATERAL, CELL_TETRAHEDRON, CELL_HEXAHEDRON};
static const bool ALL_SIDES[7] = {false, true, true, true, true, true, true};
static failure why;

TEST(generated_meshes_fill_the_box_and_wrap_round) {
  for (int trial = 0; trial < 120; trial++) {
    cell_shape kind = GENERATED[trial % 4];
    int most = trial < 4 ? 1 : trial < 60 ? 2 : 9;
    int64_t x = 1 + random_below(most), y = 1 + random_below(most),
            z = SHAPES[kind].dimensions == 3 ? 1 + random_below(most) : 1;
    mesh cells = generated_mesh(kind, x, y, z, random_below(2));
    assert_near(assert_sound_mesh(&cells), 1, 1e-13);
    assert_int_equal(cells.boundaries[0].faces, 0);
    assert_int_equal(faces_named(&cells, "XHigh"), y * z * (kind == CELL_TETRAHEDRON ? 2 : 1));
    assert_true(mesh_join_periodic(&cells, ALL_SIDES, &why));
    assert_int_equal(open_faces(&cells), 0);
    assert_near(assert_sound_mesh(&cells), 1, 1e-13);
    mesh_release(&cells);
  }
}

TEST(the_curve_steps_from_neighbour_to_neighbour) {
  for (int dimensions = 2; dimensions <= 3; dimensions++) {
    int64_t side = dimensions == 2 ? 256 : 16;
    mesh cells =
        generated_mesh(dimensions == 2 ? CELL_QUADRILATERAL : CELL_HEXAHEDRON, side, side, side, true);
    int32_t *order = malloc((size_t)cells.cell_count * sizeof *order);
    assert_true(curve_order(dimensions, cells.centres, cells.cell_count, order, &why));
    for (int64_t i = 1; i < cells.cell_count; i++) {
      double step = 0;
      for (int axis = 0; axis < 3; axis++)
        step += fabs(cells.centres[order[i]][axis] - cells.centres[order[i - 1]][axis]);
      assert_near(step * (double)side, 1, 1e-9);
    }
    free(order);
    mesh_release(&cells);
  }
}

RUN_TESTS(T(generated_meshes_fill_the_box_and_wrap_round), T(the_curve_steps_from_neighbour_to_neighbour))
