#include "reference/exact/riemann.h"

#include "reference/physics/elementary.h"

#include <stdbool.h>

/* The velocity that gas loses toward the contact as a shock or a rarefaction brings it to `pressure`. */
static double velocity_change(gas_state w, double pressure, double gamma) {
  double ratio = pressure / w.pressure, sound = gas_sound_speed(w, gamma);
  if (ratio > 1) return sound * (ratio - 1) / sqrt(0.5 * gamma * ((gamma + 1) * ratio + gamma - 1));
  return 2 * sound / (gamma - 1) * (portable_pow(ratio, (gamma - 1) / (2 * gamma)) - 1);
}

static bool pressure_too_high(gas_state left, gas_state right, int axis, double pressure, double gamma) {
  return velocity_change(left, pressure, gamma) + velocity_change(right, pressure, gamma) >
         left.velocity[axis] - right.velocity[axis];
}

/* Bisection on the logarithm: slower than Newton's method, but it cannot fail, even beside a vacuum. */
static double star_pressure(gas_state left, gas_state right, int axis, double gamma) {
  double high = left.pressure, low = left.pressure;
  while (isfinite(high) && !pressure_too_high(left, right, axis, high, gamma)) high *= 16;
  while (low > 0 && pressure_too_high(left, right, axis, low, gamma)) low /= 16;
  for (;;) {
    double middle = high > 2 * low ? sqrt(low) * sqrt(high) : low + 0.5 * (high - low);
    if (!(middle > low && middle < high)) return low;
    *(pressure_too_high(left, right, axis, middle, gamma) ? &high : &low) = middle;
  }
}

/* `outward` is -1 on the left and 1 on the right. */
static riemann_side solve_side(gas_state outer, double pressure, double velocity, int axis, double gamma,
                               double outward) {
  riemann_side side = {.outer = outer, .star = outer, .head = velocity, .tail = velocity};
  side.star.pressure = pressure;
  side.star.velocity[axis] = velocity;
  if (outer.density == 0) return side;
  double ratio = pressure / outer.pressure, sound = gas_sound_speed(outer, gamma);
  if (ratio > 1) {
    side.star.density *= ((gamma + 1) * ratio + gamma - 1) / ((gamma - 1) * ratio + gamma + 1);
    side.head = side.tail =
        outer.velocity[axis] + outward * sound * sqrt(((gamma + 1) * ratio + gamma - 1) / (2 * gamma));
  } else {
    side.star.density *= portable_pow(ratio, 1 / gamma);
    side.head = outer.velocity[axis] + outward * sound;
    side.tail = velocity + outward * sound * portable_pow(ratio, (gamma - 1) / (2 * gamma));
  }
  return side;
}

riemann_solution riemann_solve(gas_state left, gas_state right, int axis, double gamma) {
  /* The speeds at which each gas would rush into a vacuum. */
  double left_velocity = left.velocity[axis] - velocity_change(left, 0, gamma);
  double right_velocity = right.velocity[axis] + velocity_change(right, 0, gamma), pressure = 0;
  if (left.density == 0) left_velocity = right_velocity;
  if (right.density == 0) right_velocity = left_velocity;
  if (left_velocity > right_velocity) {
    pressure = star_pressure(left, right, axis, gamma);
    left_velocity = right_velocity =
        0.5 * (left.velocity[axis] + right.velocity[axis]) +
        0.5 * (velocity_change(right, pressure, gamma) - velocity_change(left, pressure, gamma));
  }
  return (riemann_solution){solve_side(left, pressure, left_velocity, axis, gamma, -1),
                            solve_side(right, pressure, right_velocity, axis, gamma, 1), gamma, axis};
}

gas_state riemann_sample(const riemann_solution *solution, double speed) {
  int axis = solution->axis;
  double gamma = solution->gamma, outward = speed < solution->left.star.velocity[axis] ? -1 : 1;
  const riemann_side *side = outward < 0 ? &solution->left : &solution->right;
  if (outward * (speed - side->head) >= 0) return side->outer;
  if (outward * (speed - side->tail) <= 0) return side->star;

  /* Inside a rarefaction the gas is isentropic, and u + outward c is the speed sampled. */
  gas_state w = side->outer;
  double outer_sound = gas_sound_speed(w, gamma);
  double sound = (2 * outer_sound + outward * (gamma - 1) * (speed - w.velocity[axis])) / (gamma + 1);
  w.velocity[axis] = speed - outward * sound;
  w.density *= portable_pow(sound / outer_sound, 2 / (gamma - 1));
  w.pressure *= portable_pow(sound / outer_sound, 2 * gamma / (gamma - 1));
  return w;
}
