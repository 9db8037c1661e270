#include "reference/exact/smooth.h"

#include "reference/physics/elementary.h"

double wave_phase(const sound_wave *wave, gas_state background, const grid *mesh, const double place[3],
                  double time, double number[3], double *squared) {
  double turns = *squared = number[0] = number[1] = number[2] = 0;
  for (int axis = 0; axis < mesh->dimensions; axis++) {
    number[axis] = wave->wavelengths[axis] / box_length(mesh, axis);
    *squared += number[axis] * number[axis];
    turns += number[axis] * (place[axis] - mesh->lower[axis] - background.velocity[axis] * time);
  }
  return turns;
}

gas_state sound_wave_at(const sound_wave *wave, gas_state background, double gamma, const grid *mesh,
                        const double place[3], double time) {
  double number[3], squared, turns = wave_phase(wave, background, mesh, place, time, number, &squared);
  double sound = gas_sound_speed(background, gamma);
  double swing = wave->amplitude * portable_sin_turns(turns - sqrt(squared) * sound * time);
  gas_state w = background;
  w.density += background.density * swing;
  w.pressure += gamma * background.pressure * swing;
  for (int axis = 0; axis < mesh->dimensions; axis++)
    w.velocity[axis] += sound * swing * number[axis] / sqrt(squared);
  return w;
}

static double spin_at(const vortex *swirl, const double offset[2]) {
  return swirl->strength / (2 * PI) *
         portable_exp(0.5 * (1 - (offset[0] * offset[0] + offset[1] * offset[1])));
}

void vortex_path(const vortex *swirl, gas_state background, const double start[2], double time,
                 double moved[2]) {
  const double offset[2] = {(start[0] - swirl->centre[0]) / swirl->radius,
                            (start[1] - swirl->centre[1]) / swirl->radius};
  double turns = spin_at(swirl, offset) * sqrt(background.pressure / background.density) / swirl->radius *
                 time / (2 * PI);
  double sine = portable_sin_turns(turns), shrink = portable_sin_turns(turns + 0.25) - 1;
  moved[0] = background.velocity[0] * time + swirl->radius * (shrink * offset[0] - sine * offset[1]);
  moved[1] = background.velocity[1] * time + swirl->radius * (shrink * offset[1] + sine * offset[0]);
}

gas_state vortex_at(const vortex *swirl, gas_state background, double gamma, const grid *mesh,
                    const double place[3], double time) {
  double offset[2];
  for (int axis = 0; axis < 2; axis++) {
    double length = box_length(mesh, axis),
           distance = place[axis] - swirl->centre[axis] - background.velocity[axis] * time;
    offset[axis] = (distance - length * floor(distance / length + 0.5)) / swirl->radius;
  }
  double spin = spin_at(swirl, offset);
  double temperature = 1 - (gamma - 1) / (2 * gamma) * spin * spin,
         thinning = portable_pow(temperature, 1 / (gamma - 1));
  double speed = spin * sqrt(background.pressure / background.density);
  gas_state w = background;
  w.density *= thinning;
  w.pressure *= thinning * temperature;
  w.velocity[0] -= speed * offset[1];
  w.velocity[1] += speed * offset[0];
  return w;
}
