#include "reference/exact/viscous_flows.h"

#include "reference/physics/elementary.h"

gas_state shear_wave_at(const sound_wave *wave, gas_state background, double gamma, double viscosity,
                        const grid *mesh, const double place[3], double time) {
  double number[3], squared, turns = wave_phase(wave, background, mesh, place, time, number, &squared);
  double decay = portable_exp(-4 * PI * PI * squared * viscosity / background.density * time);
  double swing = wave->amplitude * gas_sound_speed(background, gamma) * decay * portable_sin_turns(turns);
  double in_plane = sqrt(number[0] * number[0] + number[1] * number[1]);
  background.velocity[0] += in_plane > 0 ? -swing * number[1] / in_plane : swing;
  background.velocity[1] += in_plane > 0 ? swing * number[0] / in_plane : 0;
  return background;
}

gas_state taylor_green_at(double speed, gas_state background, const grid *mesh, const double place[3]) {
  double sine[3], cosine[3], doubled[3];
  for (int axis = 0; axis < 3; axis++) {
    double turns = axis < mesh->dimensions ? (place[axis] - mesh->lower[axis]) / box_length(mesh, axis) : 0;
    sine[axis] = portable_sin_turns(turns);
    cosine[axis] = portable_sin_turns(turns + 0.25);
    doubled[axis] = portable_sin_turns(2 * turns + 0.25);
  }
  double speed_y = speed * box_length(mesh, 1) / box_length(mesh, 0);
  double rise = background.density * (speed * speed * doubled[0] + speed_y * speed_y * doubled[1]) *
                (mesh->dimensions == 3 ? (doubled[2] + 2) / 16 : 0.25);
  gas_state w = background;
  w.velocity[0] += speed * sine[0] * cosine[1] * cosine[2];
  w.velocity[1] -= speed_y * cosine[0] * sine[1] * cosine[2];
  w.pressure += rise;
  w.density *= w.pressure / background.pressure;
  return w;
}

static double temperature_at(const couette_flow *flow, double share) {
  return flow->temperature[0] + share * (flow->temperature[1] + share * flow->temperature[2]);
}

/* Conduction carries off the heat of friction, so the temperature is a parabola. The mass between the walls
 * then fixes the pressure. */
couette_flow couette_solve(eulermark_wall low, eulermark_wall high, double mean_density, double gamma,
                           double prandtl) {
  double squared = 0;
  for (int axis = 0; axis < 3; axis++)
    squared += (high.velocity[axis] - low.velocity[axis]) * (high.velocity[axis] - low.velocity[axis]);
  double heating = prandtl * (gamma - 1) / (2 * gamma) * squared;
  double slope = low.temperature == 0    ? 0
                 : high.temperature == 0 ? 2 * heating
                                         : high.temperature - low.temperature + heating;
  couette_flow flow = {
      low, high, {low.temperature > 0 ? low.temperature : high.temperature + heating, slope, -heating}};

  const int intervals = 4096; /* of Simpson's rule */
  double sum = 0;
  for (int i = 0; i <= intervals; i++)
    sum += (i % intervals == 0 ? 1 : i % 2 ? 4 : 2) / temperature_at(&flow, (double)i / intervals);
  flow.pressure = mean_density * 3 * intervals / sum;
  return flow;
}

gas_state couette_at(const couette_flow *flow, double share) {
  gas_state w = {flow->pressure / temperature_at(flow, share), {0}, flow->pressure};
  for (int axis = 0; axis < 3; axis++)
    w.velocity[axis] = (1 - share) * flow->low.velocity[axis] + share * flow->high.velocity[axis];
  return w;
}
