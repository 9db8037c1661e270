#include "tests/support/testing.h"

static grid random_grid(void) {
  grid mesh;
  failure why;
  const int64_t cells[3] = {1 + random_below(70), 1 + random_below(12), 1 + random_below(9)};
  assert_true(
      grid_create(1 + random_below(3), cells, (const double[3]){0}, (const double[]){1, 1, 1}, &mesh, &why));
  return mesh;
}

TEST(a_layout_holds_every_ghost_in_a_place_of_its_own) {
  for (int round = 0; round < 200; round++) {
    grid mesh = random_grid();
    layout array = layout_with_ghosts(mesh.dimensions, mesh.cells, 2);
    box padded = box_of_extents(mesh.cells);
    for (int axis = 0; axis < mesh.dimensions; axis++) padded = box_widened(padded, axis, 2, 2);
    int64_t before = -1;
    EACH_CELL (i, j, k, padded) {
      assert_true(layout_index(array, i, j, k) > before);
      before = layout_index(array, i, j, k);
    }
    assert_true(before < array.size);
  }
}

TEST(parts_cover_the_grid_once_and_are_never_thin) {
  int cuts = 0;
  for (int round = 0; round < 500; round++) {
    grid mesh = random_grid();
    partition cut;
    failure why;
    int parts = 1 + random_below(12);
    const double weights[] = {1, random_between(1, 3)};
    if (!partition_create(&mesh, parts, (const int[3]){0}, weights, random_below(3), 2, &cut, &why)) continue;
    int64_t cells = 0;
    for (int part = 0; part < parts; part++) {
      box own = partition_box(&cut, part);
      cells += box_size(own);
      for (int axis = 0; axis < 3; axis++) assert_true(cut.counts[axis] == 1 || box_extent(own, axis) >= 2);
      for (int other = 0; other < part; other++)
        assert_int_equal(box_size(box_intersection(own, partition_box(&cut, other))), 0);
      for (int side = 0; side < 6; side++) {
        int beyond = partition_neighbour(&cut, part, side, round % 2);
        if (beyond >= 0) assert_int_equal(partition_neighbour(&cut, beyond, side ^ 1, round % 2), part);
      }
    }
    assert_int_equal(cells, grid_size(&mesh));
    cuts++;
  }
  assert_true(cuts > 300);
}

TEST(the_cut_has_the_least_surface) {
  partition cut;
  failure why;
  assert_true(partition_create(&(grid){3, {64, 64, 64}}, 8, (const int[3]){0}, NULL, 0, 2, &cut, &why));
  assert_memory_equal(cut.counts, ((int[]){2, 2, 2}), sizeof cut.counts);
  assert_true(partition_create(&(grid){2, {1000, 10, 1}}, 4, (const int[3]){0}, NULL, 0, 2, &cut, &why));
  assert_memory_equal(cut.counts, ((int[]){4, 1, 1}), sizeof cut.counts);
}

TEST(weights_share_out_the_cells) {
  partition cut;
  failure why;
  assert_true(partition_create(&(grid){2, {50, 100, 1}}, 2, (const int[3]){0}, (const double[]){3, 1}, 2, 2,
                               &cut, &why));
  assert_int_equal(box_size(partition_box(&cut, 0)), 50 * 75);
}

TEST(indices_go_beyond_32_bits) {
  box cells = {{5, 6, 7}, {4005, 3006, 2007}};
  int64_t cell[3], index = box_size(cells) - 2;
  box_cell(cells, index, cell);
  assert_memory_equal(cell, ((int64_t[]){4003, 3005, 2006}), sizeof cell);
  assert_int_equal(box_index(cells, cell), 23999999998);
}

RUN_TESTS(T(a_layout_holds_every_ghost_in_a_place_of_its_own),
          T(parts_cover_the_grid_once_and_are_never_thin), T(the_cut_has_the_least_surface),
          T(weights_share_out_the_cells), T(indices_go_beyond_32_bits))
