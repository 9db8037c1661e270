#include "tests/support/mesh_checks.h"

#include "tests/support/testing.h"

#include <math.h>

mesh generated_mesh(cell_shape kind, int64_t x, int64_t y, int64_t z, bool shuffled) {
  mesh_recipe recipe = {.shape = kind, .shuffled = shuffled};
  mesh cells;
  failure why;
  if (!grid_create(SHAPES[kind].dimensions, (int64_t[]){x, y, z}, (double[]){0, 0, 0}, (double[]){1, 1, 1},
                   &recipe.boxes, &why) ||
      !mesh_generate(&recipe, &cells, &why))
    fail_msg("%s", why.message);
  return cells;
}

static double magnitude(const double v[3]) { return fabs(v[0]) + fabs(v[1]) + fabs(v[2]); }

double assert_sound_mesh(const mesh *cells) {
  double volume = 0;
  for (int64_t cell = 0; cell < cells->cell_count; cell++) {
    double sum[3] = {0}, surface = 0;
    for (int face = 0; face < cells->faces; face++) {
      int64_t place = cell * cells->faces + face, other = cells->across[place];
      assert_int_equal(other == NO_FACE, face >= SHAPES[cells->shapes[cell]].faces);
      if (other == NO_FACE) continue;
      face_geometry own = mesh_face(cells, cell, face);
      for (int axis = 0; axis < 3; axis++) sum[axis] += own.area[axis];
      surface += magnitude(own.area);
      if (other < 0) continue;
      assert_int_equal(cells->across[other * cells->faces + cells->back[place]], cell);
      assert_int_equal(cells->back[other * cells->faces + cells->back[place]], face);
      face_geometry theirs = mesh_face(cells, other, cells->back[place]);
      double gap[3];
      for (int axis = 0; axis < 3; axis++) gap[axis] = own.centre[axis] - theirs.centre[axis];
      bool periodic = magnitude(gap) > 1e-3;
      assert_true(periodic || magnitude(gap) == 0);
      for (int axis = 0; axis < 3; axis++)
        assert_near(own.area[axis], -theirs.area[axis], periodic * 2e-14 * magnitude(own.area));
    }
    assert_near(magnitude(sum), 0, 2e-15 * surface);
    assert_true(cells->volumes[cell] > 0);
    volume += cells->volumes[cell];
  }
  return volume;
}

int64_t open_faces(const mesh *cells) {
  int64_t count = 0;
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++)
    count += cells->across[place] <= FIRST_BOUNDARY;
  return count;
}

int64_t faces_named(const mesh *cells, const char *name) {
  int boundary = *name ? mesh_find_boundary(cells, name) : 0;
  int64_t count = 0;
  if (boundary < 0) fail_msg("no boundary is named '%s'", name);
  for (int64_t place = 0; place < cells->cell_count * cells->faces; place++)
    count += cells->across[place] == FIRST_BOUNDARY - boundary;
  return count;
}
