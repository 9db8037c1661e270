/* Poisson's equation: against ArcaneFEM and a series, on odd meshes, in parts, and with bad input. */
#include "tests/support/device_checks.h"
#include "tests/support/testing.h"

#include "harness/workloads/poisson.h"

#include <limits.h>
#include <unistd.h>

#define CASE "[case]\nworkload = poisson\n"
#define SQUARE CASE "[grid]\ncells = 8x8\nshape = triangles\n"

static double total_of(const outcome *ran, size_t index, const char *name) {
  return number_at(member_at(result_at(ran, index), "totals"), name);
}

/* Writes a mesh in SU2's format from a table of nodes (number, position, 1 if fixed, u) and one of cells. The
 * faces whose nodes are all fixed are named as in ArcaneFEM. */
static const char TO_SU2[] =
    "BEGIN { FS = \",\"; print \"NDIME= \" d } FNR == 1 { next }\n"
    "NR == FNR { id[$1] = n++; fixed[$1] = $(d + 2); points = points $2 \" \" $3 (d == 3 ? \" \" $4 : \"\") "
    "\"\\n\"; next }\n"
    "{ m++; cells = cells (d == 2 ? 5 : 10); for (i = 1; i <= NF; i++) cells = cells \" \" id[$i + 0]; cells "
    "= cells \"\\n\"\n"
    "  for (out = 1; out <= NF; out++) { face = \"\"; held = 0\n"
    "    for (i = 1; i <= NF; i++) if (i != out) { face = face \" \" id[$i + 0]; held += fixed[$i + 0] }\n"
    "    if (held == d) { f++; faces = faces (d == 2 ? 3 : 5) face \"\\n\" } } }\n"
    "END { printf \"NELEM= %d\\n%sNPOIN= %d\\n%sNMARK= 1\\nMARKER_TAG= horizontal\\nMARKER_ELEMS= %d\\n%s\", "
    "m, cells, n, points, f, faces }\n";

/* The meshes and reference values of github.com/arcaneframework/arcanefem (f0a9550), modules/poisson. */
TEST(it_matches_arcanefem) {
  static const struct {
    const char *name;
    int dimensions, nodes;
  } meshes[] = {{"circle_cut", 2, 101}, {"sphere_cut", 3, 194}};
  char folder[PATH_MAX];
  TEXT_FORMAT(folder, "%s/truth", getenv("EULERMARK_SHARED") ? getenv("EULERMARK_SHARED") : "../shared");
  skip_unless(access(folder, R_OK) == 0, "ArcaneFEM's meshes are absent; set EULERMARK_SHARED");
  write_scratch("to_su2.awk", TO_SU2);
  write_scratch("arcane.ini",
                CASE "[grid]\nmesh = cut.su2\n[poisson]\nsource = 5.5\n[boundary]\nhorizontal = fixed 0.5\n");
  for (int i = 0; i < COUNT_OF(meshes); i++) {
    const outcome *ran = expect(
        0,
        "P='%s/poisson_%s' && awk -v d=%d -f $T/to_su2.awk \"$P\"_nodes.csv \"$P\"_cells.csv > $T/cut.su2 && "
        "$E run $T/arcane.ini --backend serial --parts 3 --output $T/u.csv >&2 && paste -d, $T/u.csv "
        "\"$P\"_nodes.csv | "
        "awk -F, 'NR > 1 { e = $(%d) / $NF - 1; e = e < 0 ? -e : e; if (e > w) w = e; n++ } END { printf "
        "\"[%%d, %%e]\", n, w }'",
        folder, meshes[i].name, meshes[i].dimensions, meshes[i].dimensions + 1);
    assert_int_equal(json_integer_value(json_array_get(ran->record, 0)), meshes[i].nodes);
    assert_near(json_number_value(json_array_get(ran->record, 1)), 0, 1e-8);
  }
}

/* The centre of a unit square under a unit source rises by 0.0736713..., by its Fourier series. Neither the
 * place, the unit of length nor an offset may cost fp32 its digits. */
TEST(a_square_matches_its_series_in_any_units) {
  write_scratch("far.ini",
                CASE "[grid]\ncells = 64x64\nshape = triangles\nlower = 5 5\nupper = 5.00001 5.00001\n"
                     "[poisson]\nsource = 1\n[boundary]\ndefault = fixed 0\n");
  const outcome *ran = expect(0, "$E run $T/far.ini --backend serial --precision fp64,fp32 --json -");
  for (size_t i = 0; i < 2; i++) assert_near(total_of(ran, i, "maximum") * 1e10, 0.0736713, 5e-5);
  ran = expect(0, "$E run poisson --cells 64 --backend serial --json -");
  assert_near(total_of(ran, 0, "maximum"), 0.5 + 5.5 * 0.0736713, 3e-4);
  assert_near(total_of(ran, 0, "minimum"), 0.5, 0);
  assert_near(number_at(result_at(ran, 0), "volume"), 1, 1e-14);
}

/* A square of four triangles; a triangle that touches it at one node; one apart; and a node that none uses.
 */
static const char ODD_MESH[] =
    "NDIME= 2\nNELEM= 6\n5 0 1 4\n5 1 2 4\n5 2 3 4\n5 3 0 4\n5 2 5 6\n5 7 8 9\nNPOIN= 11\n"
    "0 0\n1 0\n1 1\n0 1\n0.5 0.5\n2 1\n2 2\n3 0\n4 0\n3 1\n9 9\n"
    "NMARK= 3\nMARKER_TAG= left\nMARKER_ELEMS= 1\n3 3 0\nMARKER_TAG= floor\nMARKER_ELEMS= 1\n3 0 1\n"
    "MARKER_TAG= island\nMARKER_ELEMS= 1\n3 7 8\n";

TEST(each_piece_of_a_mesh_needs_a_fixed_boundary_and_later_lines_hold) {
  write_scratch("odd.su2", ODD_MESH);
  write_scratch("loose.ini", CASE "[grid]\nmesh = odd.su2\n[boundary]\nleft = fixed 1\n");
  assert_contains(expect(2, "$E run $T/loose.ini")->err, "the mesh around (3, 0) reaches no fixed boundary");
  write_scratch("held.ini", CASE
                "[grid]\nmesh = odd.su2\n[boundary]\nfloor = fixed 3\nLeft = FIXED 1\nisland = fixed 7\n");
  assert_verdicts(expect(0, "$E verify $T/held.ini --backend serial --parts 6 --json -"), 1, "bitwise");
  const char *rows = expect(0, "$E run $T/held.ini --backend serial --output $T/u.csv >&2 && "
                               "awk -F, '{ printf \"%%s,%%s,%%.6g \", $1, $2, $3 }' $T/u.csv")
                         ->out;
  assert_contains(rows, " 0,0,1 1,0,3 ");
  assert_contains(rows, " 3,1,7 ");
}

TEST(the_reference_is_of_second_order_and_holds_linear_solutions) {
  int count = 0;
  poisson_check_truth(&(check_log){require_pass, &count}, false);
  assert_int_equal(count, 4);
}

TEST(a_solved_problem_takes_no_iteration) {
  write_scratch("flat.ini", SQUARE "[boundary]\ndefault = fixed 300\n");
  const outcome *ran = expect(0, "$E verify $T/flat.ini --backend serial --json -");
  assert_verdicts(ran, 1, "bitwise");
  assert_near(number_at(result_at(ran, 0), "steps"), 0, 0);
  assert_near(total_of(ran, 0, "mean"), 300, 0);
}

TEST(bad_cases_are_refused_with_their_cause) {
  static const char *const cases[][2] = {
      {SQUARE "[poisson]\nsource = 1\n", "reaches no fixed boundary"},
      {SQUARE "[boundary]\nxlow = fixed\n", "bad.ini:7: fixed needs a value"},
      {SQUARE "[boundary]\nxlow = zero-flux 1\n", "bad.ini:7: zero-flux takes no value"},
      {SQUARE "[boundary]\nxlow = periodic\n", "bad.ini:7: "},
      {SQUARE "[boundary]\nwest = fixed 1\n", "bad.ini:7: the mesh has no boundary 'west'"},
      {SQUARE "[boundary]\nxlow = fixed 1e200\n", "out of the range of fp64"},
      {SQUARE "[poisson]\ntolerance = 1\n", "bad.ini:7: tolerance must be below 1"},
      {SQUARE "[poisson]\nmanufactured = yes\nsource = 1\n", "bad.ini:8: the manufactured solution"},
      {SQUARE "[poisson]\nmanufactured = yes\n[boundary]\nxlow = fixed 1\n",
       "bad.ini:8: the manufactured solution"},
      {SQUARE "[time]\nend = 1\n", "poisson has no time"},
      {CASE "[grid]\ncells = 8x8\n", "it needs a mesh"},
      {CASE "[grid]\ncells = 8x8\nshape = quadrilaterals\n", "takes triangles or tetrahedra"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    write_scratch("bad.ini", cases[i][0]);
    assert_contains(expect(2, "$E run $T/bad.ini --backend serial")->err, cases[i][1]);
  }
}

TEST(a_profile_shows_the_assembly_apart_from_the_iterations) {
  const json_t *entry = result_at(
      expect(0, "EULERMARK_PROFILE=1 $E run poisson-bench-tet --cells 6 --steps 5 --backend serial --json -"),
      0);
  char loading[1024] = "";
  size_t index;
  const json_t *row;
  json_array_foreach (member_at(entry, "kernels"), index, row)
    if (strcmp(text_at(row, "phase"), "load") == 0 && number_at(row, "seconds") > 0)
      TEXT_APPEND(loading, "%s ", text_at(row, "name"));
  assert_contains(loading, "partition clear count_cells list_cells find_neighbours slice_widths ");
  assert_contains(loading, "fill_columns assemble_rows fix_rows ");
  assert_near(number_at(kernel_named(entry, "multiply"), "calls"), 5, 0);
  assert_near(number_at(kernel_named(entry, "update_direction"), "modelled_bytes"), 5 * 343 * 5 * 8, 0);
}

TEST(any_cut_takes_the_same_iterations_to_the_same_bits) {
  write_scratch("mixed.ini",
                CASE "[grid]\ncells = 13x9x7\nshape = tetrahedra\nshuffle = yes\n[poisson]\nsource = -2\n"
                     "[boundary]\nxlow = fixed 1\nzhigh = fixed -1\n");
  assert_verdicts(
      expect(0,
             "$E verify $T/mixed.ini --precision fp64,fp32 --place serial@3,reference@1,serial@2 --json -"),
      2, "bitwise");
  assert_verdicts(expect(0, "$E bench $T/mixed.ini --backend serial --parts 7 --repeats 3 --json -"), 1,
                  "bitwise");
  assert_bitwise_on_ranks(3, "$T/mixed.ini --parts 2 --backend serial");
}

TEST(fast_math_stays_within_the_tolerance_to_the_end) {
  skip_unless(succeeds("$E run sod --steps 1 --backend serial --math fast"), "this build has no fast math");
  assert_verdicts(expect(0, "$E verify poisson poisson-tet --cells 14 --math fast --precision fp64,fp32 "
                            "--backend serial --json -"),
                  4, "tolerance");
}

TEST(the_kernels_have_no_race) {
  assert_clean_under_oclgrind("poisson --cells 19x17 --steps 2 --place opencl@9,serial@1");
}
TEST(cuda_has_no_spill_and_runs_on_a_stand_in) {
  assert_runs_on_stand_in("cuda", "poisson-tet --cells 3 --steps 3");
}
TEST(hip_has_no_spill_and_runs_on_a_stand_in) {
  assert_runs_on_stand_in("hip", "poisson --cells 5 --steps 3 --precision fp32");
}

RUN_TESTS(T(it_matches_arcanefem), T(the_reference_is_of_second_order_and_holds_linear_solutions),
          T(a_square_matches_its_series_in_any_units),
          T(each_piece_of_a_mesh_needs_a_fixed_boundary_and_later_lines_hold),
          T(a_solved_problem_takes_no_iteration), T(bad_cases_are_refused_with_their_cause),
          T(a_profile_shows_the_assembly_apart_from_the_iterations),
          T(any_cut_takes_the_same_iterations_to_the_same_bits),
          T(fast_math_stays_within_the_tolerance_to_the_end), T(the_kernels_have_no_race),
          T(cuda_has_no_spill_and_runs_on_a_stand_in), T(hip_has_no_spill_and_runs_on_a_stand_in))
