#include "tests/support/random_case.h"

#include "tests/support/testing.h"

typedef struct {
  char text[4000];
} case_text;

static void append_numbers(case_text *file, const char *key, int count, double low, double high) {
  TEXT_APPEND(file->text, "%s =", key);
  for (int i = 0; i < count; i++) TEXT_APPEND(file->text, " %.3f", random_between(low, high));
  TEXT_APPEND(file->text, "\n");
}

static void append_box(case_text *file, int dimensions) {
  TEXT_APPEND(file->text, "box =");
  for (int axis = 0; axis < dimensions; axis++) {
    double low = random_between(-0.2, 0.7);
    TEXT_APPEND(file->text, " %.3f %.3f", low, low + random_between(0.05, 0.4));
  }
  TEXT_APPEND(file->text, "\n");
}

static void append_state(case_text *file, const char *name, int dimensions) {
  TEXT_APPEND(file->text, "[state %s]\n", name);
  append_numbers(file, "density", 1, 0.2, 3);
  append_numbers(file, "velocity", dimensions, -2, 2);
  append_numbers(file, "pressure", 1, 0.2, 3);
}

static void append_no_slip_wall(case_text *file, int dimensions, int side) {
  TEXT_APPEND(file->text, "%s = noslip %s velocity", SIDE_NAMES[side],
              random_below(2) ? "temperature 0.7" : "");
  for (int axis = 0; axis < dimensions; axis++)
    TEXT_APPEND(file->text, " %.3f", axis == side / 2 ? 0 : random_between(-1, 1));
  TEXT_APPEND(file->text, "\n");
}

void write_random_case(int dimensions, const int cells[3], bool with_options) {
  const int options = with_options ? 1 + random_below(7) : 0, viscous = options & 1, scalar = options & 2;
  static const char *const kinds[] = {"outflow", "wall", "inflow b", "farfield a"};
  case_text file = {"[grid]\ncells ="}, patches = {""};
  for (int axis = 0; axis < dimensions; axis++) TEXT_APPEND(file.text, " %d", cells[axis]);
  TEXT_APPEND(file.text, "\n");
  append_numbers(&file, "upper", dimensions, 0.8, 1.5);
  TEXT_APPEND(file.text, "[noise]\namplitude = 0.2\nseed = %d\n[gas]\n", random_below(1000));
  append_numbers(&file, "gamma", 1, 1.2, 1.7);
  if (viscous) append_numbers(&file, "viscosity", 1, 0.001, 0.01);
  if (options & 4) TEXT_APPEND(file.text, "tracers = yes\n");
  append_state(&file, "a", dimensions);
  append_state(&file, "b", dimensions);
  if (scalar) append_numbers(&file, "scalar", 1, -2, 2);
  append_box(&file, dimensions);
  /* An obstacle on the smallest grids could leave no gas. */
  for (int solids = cells[0] > 4 ? random_below(3) : 0; solids > 0; solids--) {
    TEXT_APPEND(file.text, "[solid]\n");
    append_box(&file, dimensions);
  }
  TEXT_APPEND(file.text, "[boundary]\n");
  for (int side = 0, periodic = 0; side < 2 * dimensions; side++) {
    if (side % 2 == 0) periodic = random_below(3) == 0;
    if (viscous && !periodic && random_below(2)) {
      append_no_slip_wall(&file, dimensions, side);
      continue;
    }
    TEXT_APPEND(file.text, "%s = %s\n", SIDE_NAMES[side],
                periodic ? "periodic" : kinds[random_below(COUNT_OF(kinds))]);
    if (periodic || random_below(4) > 0) continue;
    TEXT_APPEND(patches.text, "[patch]\nside = %s\nstate = b\n", SIDE_NAMES[side]);
    append_box(&patches, dimensions);
    append_numbers(&patches, "velocity", dimensions, -9, 9);
  }
  TEXT_APPEND(file.text, "%s", patches.text);
  write_scratch("random.ini", file.text);
}
