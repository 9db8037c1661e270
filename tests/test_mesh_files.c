/* The readers: published meshes, round trips, the forms that people have, and damaged files. */
#include "harness/input/mesh_file.h"
#include "harness/input/mesh_file_scan.h"
#include "tests/support/mesh_checks.h"
#include "tests/support/mesh_writer.h"
#include "tests/support/testing.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const mesh_form FORMS[] = {{0}, {2}, {2, 8}, {4}, {4, 4}, {4, 8}, {2, 0, 1}, {4, 8, 1000000007}};
static failure why;

static bool join_as_marked(mesh *cells) {
  bool periodic[MOST_BOUNDARIES];
  for (int i = 0; i < cells->boundary_count; i++) periodic[i] = cells->boundaries[i].is_periodic;
  return mesh_join_periodic(cells, periodic, &why);
}

static char *written(const mesh *cells, mesh_form form, size_t *size) {
  static char *bytes;
  FILE *file = open_memstream(&bytes, size);
  write_mesh(file, cells, form);
  fclose(file);
  return bytes;
}

static void assert_round_trips(const mesh *cells) {
  for (int i = 0; i < COUNT_OF(FORMS); i++) {
    size_t size;
    char *bytes = written(cells, FORMS[i], &size);
    mesh copy;
    if (!mesh_parse(bytes, size, &copy, &why)) fail_msg("form %d: %s", i, why.message);
    assert_int_equal(copy.hash, cells->hash);
    assert_memory_equal(copy.volumes, cells->volumes, (size_t)cells->cell_count * sizeof *cells->volumes);
    mesh_release(&copy);
    free(bytes);
  }
}

typedef struct {
  const char *name;
  int64_t nodes, cells[CELL_SHAPES];
  double volume;
  int64_t open_when_joined;
  struct {
    const char *name;
    int64_t faces;
  } boundaries[4];
} sample;

static void assert_sample(const char *folder, const sample *expected) {
  char path[PATH_MAX];
  mesh cells;
  TEXT_FORMAT(path, "%s/%s", folder, expected->name);
  if (!mesh_load(path, &cells, &why)) fail_msg("%s", why.message);
  int64_t counts[CELL_SHAPES] = {0};
  for (int64_t cell = 0; cell < cells.cell_count; cell++) counts[cells.shapes[cell]]++;
  assert_int_equal(cells.node_count, expected->nodes);
  assert_memory_equal(counts, expected->cells, sizeof counts);
  for (int i = 0; i < 4 && expected->boundaries[i].name; i++)
    assert_int_equal(faces_named(&cells, expected->boundaries[i].name), expected->boundaries[i].faces);
  assert_true(join_as_marked(&cells));
  assert_int_equal(open_faces(&cells), expected->open_when_joined);
  assert_near(assert_sound_mesh(&cells), expected->volume, 1e-11 * expected->volume);
  mesh_release(&cells);
}

/* From the test cases of SU2, PyFR and PETSc. */
TEST(published_meshes_have_their_counts_and_volumes) {
  static const sample SAMPLES[] = {
      {"mesh_NACA0012_inv.su2", 5233, {10216}, 1253.25049999, 250, {{"airfoil", 200}, {"farfield", 50}}},
      {"mesh_wedge_inv.su2",
       3750,
       {0, 3626},
       1.41183650965,
       246,
       {{"inlet", 49}, {"outlet", 49}, {"lower", 74}, {"upper", 74}}},
      {"slice_2syms.su2",
       5750,
       {0, 0, 312, 318, 7950},
       104.442469932,
       5924,
       {{"wall", 54}, {"farfield", 150}, {"symmetry_left", 2860}}},
      {"euler-vortex.msh", 441, {0, 400}, 400, 0, {{"periodic_0_l", 20}, {"periodic_1_r", 20}}},
      {"inc-cylinder.msh",
       7345,
       {3231, 196},
       687.221176731,
       99,
       {{"wall", 28}, {"inlet", 52}, {"outlet", 19}}},
      {"square_bin_physnames.msh",
       142,
       {242},
       1,
       40,
       {{"bottom", 10}, {"rightside", 10}, {"top", 10}, {"leftside", 10}}},
      {"hybrid_hexwedge.msh", 224, {0, 0, 0, 0, 18, 84}, 3599959741.88, 240, {{"", 240}}},
      {"pyr_tet.msh", 62, {0, 0, 186, 24}, 1, 24, {{"1", 24}}},
      {"gmsh-3d-binary-64.msh", 131, {0, 0, 364}, 1, 160, {{"boundary", 160}, {"$Periodic", 80}}}};
  char folder[PATH_MAX];
  TEXT_FORMAT(folder, "%s/meshes", getenv("EULERMARK_SHARED") ? getenv("EULERMARK_SHARED") : "../shared");
  skip_unless(access(folder, R_OK) == 0, "the sample meshes are absent; set EULERMARK_SHARED");
  for (int i = 0; i < COUNT_OF(SAMPLES); i++) assert_sample(folder, &SAMPLES[i]);
  expect(0, "xz -dc '%s/mesh_channel_256x128.su2.xz' > $T/channel", folder);
  assert_sample(
      getenv("T"),
      &(sample){"channel", 32768, {0, 32385}, 2.93281672765, 764, {{"inlet", 127}, {"lower_wall", 255}}});
}

/* All but the last were written by Gmsh 4.8. */
TEST(the_fuzzers_seeds_load) {
  static const sample SEEDS[] = {{"mixed-2.2-binary.msh", 22, {0, 0, 24, 1, 2, 1}, 3, 31, {{"base", 3}}},
                                 {"mixed.su2", 22, {0, 0, 24, 1, 2, 1}, 3, 31, {{"base", 3}}},
                                 {"periodic-2.2.msh", 5, {4}, 2, 2, {{"", 2}, {"$Periodic", 2}}},
                                 {"periodic-4.1-binary.msh", 5, {4}, 2, 2, {{"floor", 1}, {"walls", 1}}},
                                 {"periodic-4.1.msh", 13, {4}, 2, 2, {{"floor", 1}, {"walls", 1}}},
                                 {"periodic.su2", 6, {2, 1}, 2, 4, {{"wall", 2}, {"", 2}}}};
  for (int i = 0; i < COUNT_OF(SEEDS); i++) assert_sample("tests/fuzz/seeds", &SEEDS[i]);
}

TEST(every_format_gives_the_same_mesh) {
  mesh cells[] = {generated_mesh(CELL_TRIANGLE, 5, 4, 1, true),
                  generated_mesh(CELL_QUADRILATERAL, 3, 4, 1, false),
                  generated_mesh(CELL_TETRAHEDRON, 3, 2, 4, true),
                  {0}};
  assert_true(mesh_load("tests/fuzz/seeds/mixed.su2", &cells[3], &why));
  for (int i = 0; i < COUNT_OF(cells); i++) {
    assert_round_trips(&cells[i]);
    mesh_release(&cells[i]);
  }
}

TEST(decimals_are_rounded_as_strtod_rounds_them) {
  static const char *const HARD[] = {"9007199254740993",
                                     "9007199254740993.001",
                                     "4503599627370496.5",
                                     "4503599627370497.5",
                                     "18446744073709551615",
                                     "18446744073709551609",
                                     "-0.0",
                                     "1.",
                                     "1e-05",
                                     "1e+100",
                                     "1e-27",
                                     ".5",
                                     "+2"};
  for (int i = 0; i < 200000; i++) {
    char text[400];
    double size = ldexp(random_between(-1, 1), random_below(140) - 70);
    if (i < COUNT_OF(HARD))
      TEXT_FORMAT(text, "%s", HARD[i]);
    else
      TEXT_FORMAT(text, i % 2 ? "%.*e" : "%.*f", random_below(30), size);
    double read = scan_real(&(scanner){text, text + strlen(text), text, .why = &why}, "a number"),
           expected = strtod(text, NULL);
    if (read != expected || signbit(read) != signbit(expected)) fail_msg("%s was read as %.17g", text, read);
  }
}

/* Only the last line break may go unnoticed, and in SU2 the markers as a whole. */
TEST(a_file_cut_anywhere_is_refused) {
  mesh cells = generated_mesh(CELL_TRIANGLE, 2, 1, 1, false), cut;
  for (int i = 0; i < COUNT_OF(FORMS); i++) {
    size_t size;
    char *bytes = written(&cells, FORMS[i], &size);
    size_t markers = i == 0 ? (size_t)(strstr(bytes, "NMARK") - bytes) : 0;
    for (size -= 3; size > 0; size--) {
      bytes[size] = 0;
      if (mesh_parse(bytes, size, &cut, &why) != (size == markers)) fail_msg("form %d, cut at %zu", i, size);
      if (size != markers && strncmp(why.message, "byte", 4) != 0) assert_contains(why.message, "line ");
      mesh_release(&cut);
    }
    free(bytes);
  }
  mesh_release(&cells);
}

/* The unit square as two triangles, whose lower edge is named. */
static const char SQUARE_MSH[] =
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
    "$PhysicalNames\n1\n1 7 \"floor\"\n$EndPhysicalNames\n"
    "$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n$EndNodes\n"
    "$Elements\n3\n1 1 2 7 1 1 2\n2 2 2 7 1 1 2 3\n3 2 2 7 1 1 3 4\n$EndElements\n",
                  SQUARE_SU2[] = "NDIME= 2\nNELEM= 2\n5 0 1 2 0\n5 0 2 3 1\n"
                                 "NPOIN= 4\n0 0 0\n1 0 1\n1 1 2\n0 1 3\n"
                                 "NMARK= 1\nMARKER_TAG= floor\nMARKER_ELEMS= 1\n3 0 1\n";

typedef struct {
  const char *text, *edit; /* a sed script */
  const char *expected;
} variant;

static bool load_variant(variant form, mesh *cells) {
  write_scratch("clean", form.text);
  const char *text = expect(0, "sed -e '%s' $T/clean", form.edit)->out;
  return mesh_parse(text, strlen(text), cells, &why);
}

TEST(the_forms_that_people_have_are_read) {
  static const variant VARIANTS[] = {
      {SQUARE_MSH, "s/^/ \t/; s/$/  \r/"},
      {SQUARE_MSH, "1s/^/\xef\xbb\xbf/; G"},
      {SQUARE_MSH, "s/^.\\(MeshFormat\\|Nodes\\)/$Comments\\n$Nodes come later\\n$EndComments\\n&/"},
      {SQUARE_MSH, "4,7{H;d}; $G"},
      {SQUARE_MSH, "10,13s/0$/-10/"},
      {SQUARE_MSH, "17,19s/2 7 1/4 7 1 1 -2/"},
      {SQUARE_MSH, "18s/1 2 3$/1 3 2/"},
      {SQUARE_MSH, "16s/3/5/; 19s/$/\\n4 15 2 9 1 1\\n5 1 2 8 1 1 3/"},
      {SQUARE_MSH, "16s/3/4/; 19s/$/\\n4 2 2 8 1 1 2 3/"},
      {SQUARE_MSH, "5s/1/2\\n1 8 \"FLOOR\"/; 16s/3/4/; 17s/$/\\n4 1 2 8 1 1 2/"},
      {SQUARE_MSH, "5s/1/2\\n2 7 \"fluid\"/"},
      {SQUARE_MSH, "17s/.*/1 8 2 7 1 1 2 9/"},
      {SQUARE_MSH, "4,7d", "7"},
      {SQUARE_SU2, "s/^/ /; s/$/\t\r/"},
      {SQUARE_SU2, "s/^/% note\\n/; s/$/ % why/"},
      {SQUARE_SU2, "2,4{H;d}; 9G"},
      {SQUARE_SU2, "3,4s/ .$//; 6,9s/ .$//; 5s/$/ 4/"},
      {SQUARE_SU2, "6,9s/ .$/ 0.0 &/"},
      {SQUARE_SU2, "s/= /=/; s/NPOIN/npoin /"},
      {SQUARE_SU2, "2s/2/3\\n3 0 1/"},
      {SQUARE_SU2, "1s/^/NZONE= 1\\nIZONE= 1\\n/; $s/$/\\nFFD_NBOX= 1\\nFFD_CORNER_POINTS= 1\\n0.5 0.5/"}};
  for (int i = 0; i < COUNT_OF(VARIANTS); i++) {
    mesh cells;
    if (!load_variant(VARIANTS[i], &cells)) fail_msg("%s: %s", VARIANTS[i].edit, why.message);
    assert_int_equal(cells.cell_count, 2);
    assert_int_equal(cells.boundary_count, 2);
    assert_near(assert_sound_mesh(&cells), 1, 0);
    assert_int_equal(faces_named(&cells, VARIANTS[i].expected ? VARIANTS[i].expected : "floor"), 1);
    int64_t place = cells.claims[0].place;
    assert_near(mesh_face(&cells, place / 3, (int)(place % 3)).area[1], -1, 0);
    mesh_release(&cells);
  }
}

TEST(bad_files_name_the_line_or_the_cell) {
  static const variant VARIANTS[] = {
      {SQUARE_MSH, "d", "empty"},
      {SQUARE_MSH, "1s/^/\x1f\x8b/", "gzip -d"},
      {SQUARE_MSH, "2s/2.2/4/", "line 2: format 4 is not read"},
      {SQUARE_MSH, "9s/4/4000000000000/", "line 9: 4000000000000 nodes cannot fit"},
      {SQUARE_MSH, "9s/4/3/", "line 13: expected $EndNodes, but found '4'"},
      {SQUARE_MSH, "11s/1 0/1,5 0/", "line 11: expected a coordinate, but found '1,5'"},
      {SQUARE_MSH, "11s/1 0/nan 0/", "line 11: expected a coordinate"},
      {SQUARE_MSH, "11s/2/1/", "have the tag 1"},
      {SQUARE_MSH, "12s/0$/1/", "no plane of one z"},
      {SQUARE_MSH, "18s/3$//", "line 18: expected a node's tag, but the line ends"},
      {SQUARE_MSH, "18s/3$/5/", "line 18: element 2 names node 5"},
      {SQUARE_MSH, "18s/2 2/2 99/", "line 18: elements of type 99"},
      {SQUARE_MSH, "19s/1 3 4/1 2 3/", "cell 2 at (0.666667, 0.333333) and cell 3"},
      {SQUARE_MSH, "17s/1 2$/2 4/", "boundary 'floor' lists a face"},
      {SQUARE_SU2, "1s/^/<html>/", "line 1: expected Gmsh's $MeshFormat or SU2's NDIME="},
      {SQUARE_SU2, "1s/^/NZONE= 2\\n/", "one zone"},
      {SQUARE_SU2, "2s/2/999999999/", "line 2: 999999999 elements cannot fit"},
      {SQUARE_SU2, "2s/2/1/", "line 4: expected a key"},
      {SQUARE_SU2, "3s/5/10/", "line 3: type 10 is no cell of a 2D mesh"},
      {SQUARE_SU2, "4s/3/4/", "line 4: there is no point 4"},
      {SQUARE_SU2, "10s/1/0/", "line 11: there are more markers"},
      {SQUARE_SU2, "s/floor/SEND_RECEIVE/", "line 11: SEND_RECEIVE"}};
  for (int i = 0; i < COUNT_OF(VARIANTS); i++) {
    mesh cells;
    if (load_variant(VARIANTS[i], &cells)) fail_msg("%s was read", VARIANTS[i].edit);
    assert_int_equal(why.kind, FAILURE_INPUT);
    assert_contains(why.message, VARIANTS[i].expected);
    mesh_release(&cells);
  }
  assert_false(mesh_load("tests", &(mesh){0}, &why));
  assert_contains(why.message, "tests: a mesh must be a file");
}

TEST(a_face_in_two_groups_goes_to_the_one_that_is_wanted) {
  mesh cells;
  bool wanted[MOST_BOUNDARIES] = {0};
  assert_true(mesh_load("tests/fuzz/seeds/periodic-4.1-binary.msh", &cells, &why));
  wanted[mesh_find_boundary(&cells, "walls")] = true;
  mesh_prefer_boundaries(&cells, wanted);
  assert_int_equal(faces_named(&cells, "walls"), 2);
  wanted[mesh_find_boundary(&cells, "floor")] = true;
  mesh_prefer_boundaries(&cells, wanted);
  assert_int_equal(faces_named(&cells, "walls"), 1);
  mesh_release(&cells);
}

/* Gmsh once listed a curve's ends only as links between points. */
TEST(periodic_links_mark_their_faces) {
  static const struct {
    const char *links;
    int64_t open; /* -1 for a refusal */
  } PERIODIC[] = {{"1\n1 2 4\n3\n3 1\n6 4\n9 7", 4},
                  {"3\n0 2 1\n1\n3 1\n0 3 4\n1\n9 7\n1 2 4\n1\n6 4", 4},
                  {"2\n1 2 4\n3\n3 1\n6 4\n9 7\n1 3 1\n3\n7 1\n8 2\n9 3", 0},
                  {"1\n1 2 4\n3\n1 1\n2 4\n3 7", -1}};
  mesh model = generated_mesh(CELL_QUADRILATERAL, 2, 2, 1, false), cells;
  size_t size;
  char *plain = written(&model, (mesh_form){2}, &size), text[4096];
  for (int i = 0; i < COUNT_OF(PERIODIC); i++) {
    TEXT_FORMAT(text, "%s$Periodic\n%s\n$EndPeriodic\n", plain, PERIODIC[i].links);
    assert_true(mesh_parse(text, strlen(text), &cells, &why));
    assert_true(cells.boundaries[mesh_find_boundary(&cells, "xlow")].is_periodic);
    assert_int_not_equal(cells.hash, model.hash);
    assert_int_equal(join_as_marked(&cells) ? open_faces(&cells) : -1, PERIODIC[i].open);
    mesh_release(&cells);
  }
  mesh_release(&model);
  free(plain);
}

RUN_TESTS(T(published_meshes_have_their_counts_and_volumes), T(the_fuzzers_seeds_load),
          T(every_format_gives_the_same_mesh), T(decimals_are_rounded_as_strtod_rounds_them),
          T(a_file_cut_anywhere_is_refused), T(the_forms_that_people_have_are_read),
          T(bad_files_name_the_line_or_the_cell), T(a_face_in_two_groups_goes_to_the_one_that_is_wanted),
          T(periodic_links_mark_their_faces))
