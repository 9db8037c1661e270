#include "domain/stencil_maker.h"

#include "domain/mesh_patterns.h"

#include <string.h>

enum { NO_MODEL = -1 };

static int model_of(const stencil_maker *self, int32_t id, const stencil *found) {
  const int n = self->cells->refinement;
  if (!n || self->cells->is_curved[id / (n * n)] || found->count < self->shape.members) return NO_MODEL;
  for (int member = 0; member < found->count; member++)
    if (found->ids[member] / (n * n) != id / (n * n)) return NO_MODEL;
  return id % (n * n) >= pattern_ups(n);
}

/* The models come from the first straight coarse cell. */
void stencil_maker_open(stencil_maker *self, const mesh *cells, int degree) {
  *self = (stencil_maker){cells, stencil_shape_for(cells->dimensions, degree),
                          face_rule(cells->dimensions, degree)};
  const int32_t each = cells->refinement * cells->refinement;
  int32_t first = 0;
  while (each && first < cells->cell_count && cells->is_curved[first / each]) first += each;
  for (int32_t id = first; id < least_index(first + each, cells->cell_count); id++) {
    stencil found;
    stencil_find(cells, id, self->shape, &found);
    const int number = model_of(self, id, &found);
    if (number == NO_MODEL || self->models[number].exists) continue;
    model_stencil *model = &self->models[number];
    model->exists =
        stencil_weigh(cells, id, &found, self->shape, degree, &self->rule, model->weights, model->misfits);
  }
}

void stencil_make(const stencil_maker *self, int32_t id, int32_t *members, double *weights, float *misfits) {
  const stencil_shape shape = self->shape;
  stencil found;
  stencil_find(self->cells, id, shape, &found);
  const int model = model_of(self, id, &found);
  bool fits = model != NO_MODEL && self->models[model].exists;
  if (fits) {
    memcpy(weights, self->models[model].weights, sizeof *weights * 3 * shape.points * shape.members);
    memcpy(misfits, self->models[model].misfits, sizeof *misfits * 3 * shape.members);
  }
  for (int degree = shape.degree; degree >= 2 && !fits; degree--)
    fits = stencil_weigh(self->cells, id, &found, shape, degree, &self->rule, weights, misfits);
  for (int member = 0; member < shape.members; member++)
    members[member] = fits && member < found.count ? found.ids[member] : id;
}
