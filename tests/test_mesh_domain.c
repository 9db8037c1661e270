/* Geometry, topology, the generators, orders and cuts. */
#include "domain/mesh_order.h"
#include "support/plugin.h"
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

TEST(generated_simplices_are_irregular_but_never_thin) {
  for (int i = 0; i < 2; i++) {
    mesh cells = generated_mesh(i ? CELL_TETRAHEDRON : CELL_TRIANGLE, 20, 20, 20, false);
    double least = INFINITY, most = 0;
    for (int64_t cell = 0; cell < cells.cell_count; cell++) {
      least = fmin(least, cells.volumes[cell] * (double)cells.cell_count);
      most = fmax(most, cells.volumes[cell] * (double)cells.cell_count);
    }
    assert_true(least > (i ? 0.25 : 0.4) && least < 0.7 && most > 1.3);
    mesh_release(&cells);
  }
}

TEST(cartesian_cells_have_the_grids_numbers) {
  mesh cells = generated_mesh(CELL_HEXAHEDRON, 4, 2, 8, false);
  box boxes = box_of_extents((int64_t[]){4, 2, 8});
  EACH_CELL (i, j, k, boxes) {
    int64_t at[3] = {i, j, k};
    for (int axis = 0; axis < 3; axis++)
      assert_near(cells.centres[box_index(boxes, at)][axis], (at[axis] + 0.5) / boxes.upper[axis], 0);
  }
  mesh_release(&cells);
}

TEST(a_period_repeats_to_the_bit) {
  mesh_recipe recipe = {{3, {6, 3, 6}, .spacing = {3, 3, 3}}, CELL_TETRAHEDRON, .period = 3};
  mesh cells;
  assert_true(mesh_generate(&recipe, &cells, &why));
  for (int64_t cell = 0; cell < cells.cell_count / 2; cell++) {
    int64_t image = cell + cells.cell_count / 2;
    assert_near(cells.volumes[image], cells.volumes[cell], 0);
    for (int axis = 0; axis < 3; axis++)
      assert_near(cells.centres[image][axis], cells.centres[cell][axis] + 9 * (axis == 2), 0);
  }
  mesh_release(&cells);
}

static bool build_one(cell_shape kind, const double (*nodes)[3], const int32_t *corners, mesh *cells) {
  return mesh_build(
      &(mesh_source){SHAPES[kind].dimensions, SHAPES[kind].corners, 1, nodes, &(uint8_t){kind}, corners},
      cells, &why);
}

static const int32_t IN_ORDER[MOST_CORNERS] = {0, 1, 2, 3, 4, 5, 6, 7};

/* Each is mirrored in turn, and moved far from the origin. */
TEST(volumes_and_centroids_are_the_textbooks) {
  static const struct {
    double nodes[MOST_CORNERS][3], volume, centre[3];
  } SOLIDS[CELL_SHAPES] = {
      {{{0, 0}, {3, 0}, {0, 6}}, 9, {1, 2}},
      {{{0, 0}, {4, 0}, {2, 3}, {0, 3}}, 9, {14.0 / 9, 4.0 / 3}},
      {{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, 1, {0.25, 0.5, 0.75}},
      {{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {1, 1, 3}}, 4, {1, 1, 0.75}},
      {{{0, 0, 0}, {3, 0, 0}, {0, 6, 0}, {0, 0, 2}, {3, 0, 2}, {0, 6, 2}}, 18, {1, 2, 1}},
      {{{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, {-2, 2, 0}, {-1, -1, 3}, {1, -1, 3}, {1, 1, 3}, {-1, 1, 3}},
       28,
       {0, 0, 33.0 / 28}}};
  for (int trial = 0; trial < 2 * CELL_SHAPES; trial++) {
    int kind = trial / 2, dimensions = SHAPES[kind].dimensions;
    double nodes[MOST_CORNERS][3], far = trial % 2 * 1e9, scale[3] = {trial % 2 ? -1 : 1, 1, 1};
    for (int i = 0; i < 3 * MOST_CORNERS; i++)
      nodes[i / 3][i % 3] = far + scale[i % 3] * SOLIDS[kind].nodes[i / 3][i % 3];
    mesh cells;
    assert_true(build_one(kind, nodes, IN_ORDER, &cells));
    assert_near(assert_sound_mesh(&cells), SOLIDS[kind].volume, 1e-14);
    /* The divergence theorem holds only for the faces' true centroids. */
    double flux[3] = {0};
    for (int face = 0; face < cells.faces; face++) {
      face_geometry side = mesh_face(&cells, 0, face);
      for (int axis = 0; axis < 3; axis++) flux[axis] += (side.centre[axis] - far) * side.area[axis];
    }
    for (int axis = 0; axis < dimensions; axis++) {
      assert_near(cells.centres[0][axis], far + scale[axis] * SOLIDS[kind].centre[axis], 1e-15 + 2e-16 * far);
      assert_near(flux[axis], SOLIDS[kind].volume, 1e-13 + 1e-14 * far);
    }
    mesh_release(&cells);
  }
}

/* Builds a generated mesh again, with its nodes moved at random and then sheared, and with no names. */
static bool build_distorted(const mesh *model, double noise, double shear, mesh *cells) {
  double(*nodes)[3] = calloc((size_t)model->node_count, sizeof *nodes);
  for (int64_t node = 0; node < model->node_count; node++) {
    for (int axis = 0; axis < 3; axis++)
      nodes[node][axis] = model->nodes[node][axis] + random_between(-noise, noise);
    nodes[node][0] += shear * nodes[node][1];
  }
  bool built = mesh_build(&(mesh_source){model->dimensions, model->node_count, model->cell_count, nodes,
                                         model->shapes, model->cell_nodes},
                          cells, &why);
  free(nodes);
  return built;
}

TEST(warped_hexahedra_are_closed) {
  mesh model = generated_mesh(CELL_HEXAHEDRON, 6, 6, 6, true), cells;
  assert_true(build_distorted(&model, 0.03, 0, &cells));
  assert_near(assert_sound_mesh(&cells), 1, 0.05);
  mesh_release(&cells);
  mesh_release(&model);
}

TEST(slanted_and_noisy_sides_are_joined_exactly) {
  for (int i = 0; i < 4; i++) {
    mesh model = generated_mesh(GENERATED[i], 4, 3, 2, true), cells;
    assert_true(build_distorted(&model, 1e-9, 0.4, &cells));
    assert_true(mesh_join_periodic(&cells, (bool[]){true}, &why));
    assert_int_equal(open_faces(&cells), 0);
    assert_near(assert_sound_mesh(&cells), 1, 1e-7);
    assert_true(mesh_join_periodic(&model, ALL_SIDES, &why));
    assert_memory_equal(cells.across, model.across,
                        (size_t)(cells.cell_count * cells.faces) * sizeof *cells.across);
    mesh_release(&cells);
    mesh_release(&model);
  }
}

TEST(a_side_with_no_partner_is_refused) {
  mesh cells = generated_mesh(CELL_TRIANGLE, 3, 3, 1, false);
  assert_false(mesh_join_periodic(&cells, (bool[]){false, true, false, true, false}, &why));
  assert_contains(why.message, "rotational periodicity is not supported");
  mesh_release(&cells);
}

TEST(tangled_and_non_manifold_meshes_name_a_cell) {
  static const double NODES[][3] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.25, 0.25}, {2, 2}, {2, 0}, {0.5, 0.5}};
  static const struct {
    uint8_t shapes[3];
    int count;
    int32_t corners[9];
    const char *message;
  } FAULTS[] = {{{CELL_QUADRILATERAL}, 1, {0, 1, 2, 5}, "cell 0 at (0.75, 0.75) is tangled"},
                {{0}, 2, {0, 1, 2, 0, 1, 6}, "cell 1 at (1, 0) is flat"},
                {{0}, 1, {0, 1, 1}, "names a node twice"},
                {{0}, 1, {0, 1, 8}, "cell 0 names node 8"},
                {{0}, 3, {0, 1, 2, 1, 3, 7, 7, 3, 2}, "share only part of a face"},
                {{0}, 2, {0, 1, 2, 1, 2, 4}, "same side of their face"},
                {{0}, 3, {0, 1, 2, 1, 2, 3, 1, 2, 5}, "cell 2 at (1, 1) share a face with a third cell"},
                {{CELL_PRISM}, 1, {0}, "no shape of a 2D mesh"}};
  for (int i = 0; i < COUNT_OF(FAULTS); i++) {
    mesh cells;
    assert_false(mesh_build(
        &(mesh_source){2, COUNT_OF(NODES), FAULTS[i].count, NODES, FAULTS[i].shapes, FAULTS[i].corners},
        &cells, &why));
    assert_contains(why.message, FAULTS[i].message);
    mesh_release(&cells);
  }
}

/* Returns how many faces are cut. */
static int64_t assert_fair_cut(const mesh *cells, int parts, const char *expected_method) {
  static const double WEIGHTS[] = {1, 3};
  int32_t *owners = calloc(2 * (size_t)cells->cell_count, sizeof *owners),
          *again = owners + cells->cell_count;
  int64_t sizes[64] = {0}, cut = 0, total = 2 * parts - parts % 2;
  const char *method;
  assert_true(mesh_partition(cells, parts, WEIGHTS, 2, owners, &method, &why));
  assert_true(mesh_partition(cells, parts, WEIGHTS, 2, again, &method, &why));
  assert_memory_equal(owners, again, (size_t)cells->cell_count * sizeof *owners);
  if (expected_method) assert_string_equal(method, expected_method);
  for (int64_t cell = 0; cell < cells->cell_count; cell++) sizes[owners[cell]]++;
  for (int part = 0; part < parts; part++)
    assert_in_range(sizes[part], 1, 1.05 * WEIGHTS[part % 2] * cells->cell_count / total + 1);
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++)
    cut += cells->across[place] >= 0 && owners[cells->across[place]] > owners[place / cells->faces];
  free(owners);
  return cut;
}

TEST(tiny_parts_follow_the_curve_and_none_is_empty) {
  mesh cells = generated_mesh(CELL_TRIANGLE, 3, 3, 1, true);
  for (int parts = 1; parts <= 18; parts++) assert_fair_cut(&cells, parts, "curve");
  assert_false(mesh_partition(&cells, 19, NULL, 0, NULL, &(const char *){NULL}, &why));
  mesh_release(&cells);
}

/* The larger mesh is cut in clumps. Five strips would cut four times the side. */
TEST(metis_makes_short_cuts) {
  skip_unless(plugin_load("partition-metis", "cutter_entry", 0, &why), "METIS was left out");
  for (int64_t side = 40; side <= 400; side *= 10) {
    mesh cells = generated_mesh(CELL_TRIANGLE, side, side, 1, true);
    assert_in_range(assert_fair_cut(&cells, 5, "metis"), side, 3 * side);
    mesh_release(&cells);
  }
}

RUN_TESTS(T(generated_meshes_fill_the_box_and_wrap_round), T(the_curve_steps_from_neighbour_to_neighbour),
          T(generated_simplices_are_irregular_but_never_thin), T(cartesian_cells_have_the_grids_numbers),
          T(a_period_repeats_to_the_bit), T(volumes_and_centroids_are_the_textbooks),
          T(warped_hexahedra_are_closed), T(slanted_and_noisy_sides_are_joined_exactly),
          T(a_side_with_no_partner_is_refused), T(tangled_and_non_manifold_meshes_name_a_cell),
          T(tiny_parts_follow_the_curve_and_none_is_empty), T(metis_makes_short_cuts))
