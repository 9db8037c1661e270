#include "domain/simplex_rules.h"

#include <math.h>

simplex_rule face_rule(int dimensions, int degree) {
  const double low = 0.5 - sqrt(3) / 6, high = 1 - low, sixth = 1.0 / 6;
  if (dimensions == 2) return (simplex_rule){2, {0.5, 0.5}, {{high, low}, {low, high}}};
  if (degree == 2)
    return (simplex_rule){3,
                          {2 * sixth, 2 * sixth, 2 * sixth},
                          {{4 * sixth, sixth, sixth}, {sixth, 4 * sixth, sixth}, {sixth, sixth, 4 * sixth}}};
  /* Gauss-Jacobi from the first corner to the opposite edge, times Gauss along that edge. */
  simplex_rule rule = {.points = 4};
  for (int point = 0; point < rule.points; point++) {
    double side = point < 2 ? -sqrt(6) : sqrt(6), reach = 0.6 + side / 10, along = point % 2 ? high : low;
    rule.shares[point] = 0.25 + side / 36;
    rule.corners[point][0] = 1 - reach;
    rule.corners[point][1] = reach * along;
    rule.corners[point][2] = reach * (1 - along);
  }
  return rule;
}

/* Gauss's three points along each axis of a cube, which is collapsed onto the simplex. */
simplex_rule cell_rule(int dimensions) {
  const double places[3] = {0.5 - sqrt(0.15), 0.5, 0.5 + sqrt(0.15)},
               shares[3] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
  simplex_rule rule = {.points = dimensions == 1 ? 3 : dimensions == 2 ? 9 : 27};
  for (int point = 0; point < rule.points; point++) {
    double left = 1, share = 1;
    for (int axis = 0, digits = point; axis < dimensions; axis++, digits /= 3) {
      share *= (axis + 1) * left * shares[digits % 3];
      rule.corners[point][axis] = left * places[digits % 3];
      left -= rule.corners[point][axis];
    }
    rule.corners[point][dimensions] = left;
    rule.shares[point] = share;
  }
  return rule;
}

void rule_point(const simplex_rule *rule, int point, const mesh *cells, const int32_t *nodes, int count,
                const double origin[3], double place[3]) {
  for (int axis = 0; axis < 3; axis++) {
    place[axis] = 0;
    for (int i = 0; i < count; i++)
      place[axis] += rule->corners[point][i] * (cells->nodes[nodes[i]][axis] - origin[axis]);
  }
}
