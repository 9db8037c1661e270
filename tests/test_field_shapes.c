/* Files and pictures of meshes and staggered grids, from a field that is known everywhere. */
#include "tests/support/testing.h"

#include "harness/input/mesh_file.h"
#include "harness/output/gather.h"
#include "harness/output/raster.h"
#include "harness/workloads/workload.h"

static const workload PLAIN = {.name = "plain"};

static double plane(const double place[3]) { return place[0] + 2 * place[1] - 3 * place[2]; }

/* The fields are `plane`, and the point's id. */
static void fields_at(const setup *job, int64_t id, double values[MOST_FIELDS]) {
  int64_t point[3];
  double place[3];
  box_cell(box_of_extents(job->points.cells), id, point);
  for (int axis = 0; axis < 3; axis++)
    place[axis] = !job->elements
                      ? (double)point[axis]
                      : (values_are_on_nodes(job) ? job->elements->nodes : job->elements->centres)[id][axis];
  values[0] = plane(place);
  values[1] = (double)id;
}

static bool read_known(const field_source *source, int64_t first, int64_t count, cell_block *block,
                       failure *why) {
  for (int64_t i = 0, point[3]; i < count; i++) {
    double values[MOST_FIELDS] = {0};
    box_cell(source->cells, first + i, point);
    int64_t id = box_index(box_of_extents(source->job->points.cells), point);
    if (!source->is_difference || id == 77) fields_at(source->job, id, values);
    block_set(block, i, values);
  }
  return true;
}

static field_source source_on(const mesh *elements, int dimensions, bool on_nodes) {
  static setup job;
  job = (setup){.flow.dimensions = dimensions,
                .kind = &PLAIN,
                .mesh = {2, {3, 2, 1}, {0}, {1, 1, 1}},
                .real_bytes = 8,
                .points = {2, {4, 3, 1}},
                .elements = elements,
                .fields = 2,
                .field_table = {{"height", on_nodes ? EULERMARK_NODE : EULERMARK_CELL}, {"id"}},
                .quantities = {{"height"}, {"id"}}};
  if (elements) job.points = (grid){1, {on_nodes ? elements->node_count : elements->cell_count, 1, 1}};
  return (field_source){&job, box_of_extents(job.points.cells), .read = read_known};
}

static mesh generated(cell_shape shape, int64_t side) {
  int dimensions = SHAPES[shape].dimensions;
  double width = 1.0 / (double)side;
  mesh_recipe recipe = {
      {dimensions, {side, side, dimensions == 3 ? side : 1}, {0}, {width, width, width}}, shape, true};
  mesh elements;
  failure why;
  assert_true(mesh_generate(&recipe, &elements, &why));
  return elements;
}

/* The caller frees it. */
static char *written(const field_source *source, const char *name) {
  char path[300];
  failure why;
  TEXT_FORMAT(path, "%s/%s", getenv("T"), name);
  if (!field_file_write(path, source, &why)) fail_msg("%s", why.message);
  return read_scratch(name, NULL);
}

static raster drawn(const field_source *source, int side) {
  raster image = {view_of(source), side, side};
  column_reader reader;
  failure why;
  if (!columns_open(&reader, source, &why) || !raster_take(&image, &reader, &why))
    fail_msg("%s", why.message);
  columns_close(&reader);
  return image;
}

TEST(a_staggered_grid_shows_its_cells_alone) {
  field_source source = source_on(NULL, 2, false);
  char *text = written(&source, "a.csv");
  assert_string_equal(
      text, "x,y,height,id\n0.5,0.5,0,0\n1.5,0.5,1,1\n2.5,0.5,2,2\n0.5,1.5,2,4\n1.5,1.5,3,5\n2.5,1.5,4,6\n");
  free(text);
}

TEST(a_meshs_rows_are_its_cells_or_nodes_in_order) {
  mesh elements = generated(CELL_TETRAHEDRON, 3);
  for (int on_nodes = 0; on_nodes < 2; on_nodes++) {
    field_source source = source_on(&elements, 3, on_nodes);
    char *text = written(&source, "a.csv"), *at = strchr(text, '\n');
    assert_memory_equal(text, "x,y,z,height,id\n", 16);
    for (int64_t id = 0; id < box_size(source.cells); id++) {
      const double *place = (on_nodes ? elements.nodes : elements.centres)[id];
      const double row[] = {THREE(place), plane(place), (double)id};
      for (int column = 0; column < COUNT_OF(row); column++) assert_near(strtod(at + 1, &at), row[column], 0);
    }
    assert_string_equal(at, "\n");
    free(text);
  }
  mesh_release(&elements);
}

static const char *array_named(const char *file, const char *name) {
  return strstr(file, "\n_") + 2 + 8 + strtol(strstr(strstr(file, name), "offset=\"") + 8, NULL, 10);
}

TEST(a_vtu_holds_mixed_shapes_as_vtk_winds_them) {
  const double nodes[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {0, 0, 2}};
  const mesh_source parts = {
      3, 7, 2, nodes, (uint8_t[]){CELL_PRISM, CELL_TETRAHEDRON}, (int32_t[]){0, 1, 2, 3, 4, 5, 3, 4, 5, 6}};
  mesh elements;
  failure why;
  assert_true(mesh_build(&parts, &elements, &why));
  for (int on_nodes = 0; on_nodes < 2; on_nodes++) {
    field_source source = source_on(&elements, 3, on_nodes);
    char *file = written(&source, "a.vtu");
    assert_contains(file, on_nodes ? "<PointData Scalars=\"height\">" : "<CellData Scalars=\"height\">");
    assert_memory_equal(array_named(file, "Name=\"id\""), ((double[]){0, 1}), 16);
    assert_memory_equal(array_named(file, "\"points\""), nodes, sizeof nodes);
    assert_memory_equal(array_named(file, "\"connectivity\""), ((int64_t[]){0, 2, 1, 3, 5, 4, 3, 4, 5, 6}),
                        80);
    assert_memory_equal(array_named(file, "\"offsets\""), ((int64_t[]){6, 10}), 16);
    assert_memory_equal(array_named(file, "\"types\""), "\x0d\x0a", 2);
    free(file);
    assert_false(field_file_suits("a.pvti", source.job, &why));
  }
  mesh_release(&elements);
}

TEST(a_picture_of_a_mesh_has_no_gaps_and_is_exact_for_linear_values_on_nodes) {
  static const cell_shape shapes[] = {CELL_TRIANGLE, CELL_QUADRILATERAL, CELL_TETRAHEDRON, CELL_HEXAHEDRON};
  enum { SIDE = 36, BOXES = 8 };
  for (int run = 0; run < 2 * COUNT_OF(shapes); run++) {
    mesh elements = generated(shapes[run / 2], BOXES);
    field_source source = source_on(&elements, elements.dimensions, run % 2);
    raster image = drawn(&source, SIDE);
    assert_near(image.seen.upper[0] - image.seen.lower[0], 1, 1e-15);
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++)
        assert_near(image.values[y * SIDE + x],
                    plane((double[]){(x + 0.5) / SIDE, (y + 0.5) / SIDE, image.seen.slice}),
                    run % 2 ? 1e-12 : 5.0 / BOXES);
    free(image.values);
    mesh_release(&elements);
  }
}

TEST(one_wrong_cell_shows_however_small_and_deep) {
  mesh elements = generated(CELL_TETRAHEDRON, 12);
  field_source source = source_on(&elements, 3, false);
  source.is_difference = true;
  raster image = drawn(&source, 3);
  assert_near(image.values[3 * (int)(3 * elements.centres[77][1]) + (int)(3 * elements.centres[77][0])],
              log(77), 1e-12);
  free(image.values);
  mesh_release(&elements);
}

TEST(a_far_field_does_not_hide_the_airfoil) {
  const char *shared = getenv("EULERMARK_SHARED");
  char path[1000];
  TEXT_FORMAT(path, "%s/meshes/mesh_NACA0012_inv.su2", shared ? shared : "../shared");
  mesh elements;
  failure why;
  bool loaded = mesh_load(path, &elements, &why);
  view seen = loaded ? view_of_mesh(&elements, false) : (view){0};
  mesh_release(&elements);
  skip_unless(loaded, "SU2's NACA 0012 mesh is not at hand");
  assert_true(seen.lower[0] < -0.1 && seen.upper[0] > 1.1 && seen.upper[0] - seen.lower[0] < 4);
  assert_true(seen.lower[1] < -0.5 && seen.upper[1] > 0.5);
}

static const char *read_port(void *solver, int field, int64_t first, int64_t count, void *values) {
  const instance *part = solver;
  for (int64_t i = 0; i < count; i++) {
    double fields[MOST_FIELDS];
    fields_at(part->job, part->ids[part->cells.lower[0] + first + i], fields);
    ((double *)values)[i] = fields[field];
  }
  return NULL;
}

static bool write_whole(const field_source *whole, void *path, failure *why) {
  return field_file_write(path, whole, why);
}

enum { PARTS = 3, CELLS = 2 * 192 * 192 }; /* more than a block */

/* Part p holds the ids that leave p when divided by PARTS. */
static void write_as_member(member *self, void *job) {
  static const eulermark_port port = {.read = read_port};
  int32_t *ids = malloc(CELLS * sizeof *ids);
  for (int place = 0; place < CELLS; place++)
    ids[place] = place % (CELLS / PARTS) * PARTS + place / (CELLS / PARTS);
  box cells = {{self->part * CELLS / PARTS}, {(self->part + 1) * CELLS / PARTS, 1, 1}};
  instance part = {
      job, cells, ids, .member = self, .port = &port, .solver = &part, .block = block_for(job, 1000)};
  part.block.data = malloc((size_t)block_bytes(&part.block));
  char path[300];
  failure why;
  TEXT_FORMAT(path, "%s/parts.vtu", getenv("T"));
  gather_for(&part, write_whole, path, &why);
  free(part.block.data);
  free(ids);
}

TEST(renumbered_parts_write_the_same_file_as_one) {
  mesh elements = generated(CELL_TRIANGLE, 192);
  field_source source = source_on(&elements, 2, false);
  failure why;
  free(written(&source, "one.vtu"));
  assert_true(team_run(PARTS, 1, write_as_member, (void *)source.job, &why));
  mesh_release(&elements);
  expect(0, "cmp $T/one.vtu $T/parts.vtu");
}

TEST(solvers_on_meshes_and_staggered_grids_write_the_same_files_from_any_parts) {
  static const char *const cases[] = {"bench-tet", "poisson", "cloverleaf"};
  for (int i = 0; i < COUNT_OF(cases); i++)
    expect(0,
           "for n in 1 3; do $E run %s --cells 9 --steps 2 --every 1 --backend serial --parts $n --output "
           "$T/$n.csv "
           "--output $T/$n.vtu || exit; done; for f in 0001.csv 0002.csv 0001.vtu; do cmp $T/1.$f $T/3.$f || "
           "exit; done",
           cases[i]);
  assert_contains(expect(2, "$E run poisson --backend serial --output $T/a.vti")->err,
                  "a mesh goes in a .vtu");
}

RUN_TESTS(T(solvers_on_meshes_and_staggered_grids_write_the_same_files_from_any_parts),
          T(a_staggered_grid_shows_its_cells_alone), T(a_meshs_rows_are_its_cells_or_nodes_in_order),
          T(a_vtu_holds_mixed_shapes_as_vtk_winds_them),
          T(a_picture_of_a_mesh_has_no_gaps_and_is_exact_for_linear_values_on_nodes),
          T(one_wrong_cell_shows_however_small_and_deep), T(a_far_field_does_not_hide_the_airfoil),
          T(renumbered_parts_write_the_same_file_as_one))
