/* The sections of a case file that describe a gas and its boundaries. */
#include "harness/input/gas_case.h"

#include <string.h>
#include <strings.h>

const char *const LIMITER_NAMES[] = {"minmod", "vanleer", "mc", "first-order", NULL};
const char *const INTEGRATOR_NAMES[] = {"euler", "rk2", "rk3", "hancock", "rk4", NULL};
const char *const RECONSTRUCTION_NAMES[] = {"muscl", "nxo3", "nxo4", NULL};
const char *const SIDE_NAMES[] = {"xlow", "xhigh", "ylow", "yhigh", "zlow", "zhigh", NULL};
static const char *const BOUNDARY_NAMES[] = {"outflow",  "wall",   "periodic", "inflow",
                                             "farfield", "noslip", NULL};
enum { NO_SLIP = EULERMARK_FAR_FIELD + 1 };
static const char *const SHAPE_NAMES[] = {"box", "sphere", "halfspace", NULL};

/* The grid's axes; with a mesh file, as many as the entry's numbers suggest. */
static int axes_for(section *s, const ini_entry *entry, int per_axis, int more) {
  double values[6];
  int count = 0;
  if (s->flow->dimensions > 0 || !entry) return s->flow->dimensions;
  section_converted(s, entry, text_to_numbers(entry->value, 3 * per_axis + more, values, &count, s->why));
  return (int)most_index(divide_up(count - more, per_axis), 1);
}

/* Components beyond the grid's axes may be given, if they are zero. */
static void read_velocity(section *s, const ini_entry *entry, double velocity[3]) {
  int count, dimensions = axes_for(s, entry, 1, 0);
  if (!entry || !section_converted(s, entry, text_to_numbers(entry->value, 3, velocity, &count, s->why)))
    return;
  while (count > dimensions && velocity[count - 1] == 0) count--;
  if (count != dimensions) section_numbers(s, entry, dimensions, velocity);
}

static void read_gas(section *s) {
  const ini_entry *viscosity = section_find(s, "viscosity");
  section_number_above(s, section_find(s, "gamma"), 1, &s->flow->gamma);
  section_numbers(s, viscosity, 1, &s->flow->viscous.viscosity);
  if (s->flow->viscous.viscosity < 0) REFUSE(s, viscosity, "the viscosity cannot be negative");
  section_number_above(s, section_find(s, "prandtl"), 0, &s->flow->viscous.prandtl);
  s->flow->has_tracers = section_answer(s, section_find(s, "tracers"), false);
}

static void read_scheme(section *s) {
  s->flow->limiter =
      section_choice(s, section_find(s, "limiter"), "limiter", LIMITER_NAMES, s->flow->limiter);
  s->flow->integrator = 1 + section_choice(s, section_find(s, "integrator"), "integrator", INTEGRATOR_NAMES,
                                           s->flow->integrator - 1);
  s->flow->names_integrator |= section_find(s, "integrator") != NULL;
  s->flow->reconstruction = section_choice(s, section_find(s, "reconstruction"), "reconstruction",
                                           RECONSTRUCTION_NAMES, s->flow->reconstruction);
}

static shape read_shape(section *s) {
  shape where = {.dimensions = s->flow->dimensions};
  for (int kind = SHAPE_BOX; kind <= SHAPE_HALF_SPACE; kind++) {
    const ini_entry *entry = section_find(s, SHAPE_NAMES[kind - SHAPE_BOX]);
    if (!entry) continue;
    if (where.kind) REFUSE(s, entry, "[%s] has two shapes; give each a section", s->header->value);
    where.kind = kind;
    int dimensions = where.dimensions = axes_for(s, entry, kind == SHAPE_BOX ? 2 : 1, kind != SHAPE_BOX);
    section_numbers(s, entry, kind == SHAPE_BOX ? 2 * dimensions : dimensions + 1, where.values);
    if (kind == SHAPE_SPHERE && where.values[dimensions] <= 0)
      REFUSE(s, entry, "a sphere's radius must be positive");
    for (int low = 0; kind == SHAPE_BOX && low < 2 * dimensions; low += 2)
      if (where.values[low] >= where.values[low + 1])
        REFUSE(s, entry, "the box is empty along %c: give low then high for each axis in turn",
               'x' + low / 2);
  }
  return where;
}

static int state_named(const flow_case *flow, const char *name) {
  for (int i = 0; i < flow->region_count; i++)
    if (!flow->regions[i].solid && strcasecmp(flow->regions[i].name, name) == 0) return i;
  return NO_STATE;
}

static region *add_region(section *s, bool solid) {
  flow_case *flow = s->flow;
  if (flow->region_count == MOST_REGIONS)
    REFUSE(s, s->header, "a case may have at most %d states and solids", MOST_REGIONS);
  if (strlen(s->name) >= sizeof flow->regions->name)
    REFUSE(s, s->header, "the name is longer than %zu characters", sizeof flow->regions->name - 1);
  if (!solid && state_named(flow, s->name) != NO_STATE)
    REFUSE(s, s->header, "there is already a state '%s'", s->name);
  if (!section_is_healthy(s)) return NULL;
  region *added = &flow->regions[flow->region_count++];
  *added = (region){.solid = solid, .where = read_shape(s), .line = s->header->line};
  TEXT_FORMAT(added->name, "%s", s->name);
  return added;
}

static void read_state(section *s) {
  region *added = add_region(s, false);
  if (!added) return;
  if (s->flow->background == NO_STATE) s->flow->background = s->flow->region_count - 1;
  section_number_above(s, section_require(s, "density"), 0, &added->state.density);
  read_velocity(s, section_find(s, "velocity"), added->state.velocity);
  section_number_above(s, section_require(s, "pressure"), 0, &added->state.pressure);
  section_numbers(s, section_find(s, "scalar"), 1, &added->scalar);
  s->flow->has_scalar |= section_find(s, "scalar") != NULL;
}

static void read_solid(section *s) {
  const region *added = add_region(s, true);
  if (added && !added->where.kind)
    REFUSE(s, s->header, "[%s] needs a box, a sphere or a halfspace", s->header->value);
}

static int read_state_name(section *s, const ini_entry *entry, const char *name) {
  int state = state_named(s->flow, name);
  if (state == NO_STATE) REFUSE(s, entry, "there is no [state %s]", name);
  return state;
}

/* What follows `noslip`: "temperature T" and "velocity U V W", each optional, in either order. */
static void read_wall(section *s, const ini_entry *entry, const char *text, eulermark_wall *wall) {
  const char *const *keys = KEYS("temperature", "velocity");
  bool given[2] = {0};
  wall->no_slip = true;
  if (!case_is_viscous(s->flow)) REFUSE(s, entry, "a noslip wall needs a viscosity in [gas]");
  while (*text && section_is_healthy(s)) {
    short_text word;
    ini_entry part = {.line = entry->line};
    int which;
    text = split_word(text, &word);
    if (!text_choose(word.text, "property of a wall", keys, &which, s->why)) {
      ini_blame(s->document, entry, s->why);
      return;
    }
    if (given[which]) REFUSE(s, entry, "the wall's %s is given twice", keys[which]);
    given[which] = true;
    for (const char *rest; *text && (rest = split_word(text, &word), text_find(word.text, keys) < 0);
         text = rest)
      TEXT_APPEND(part.value, "%s%s", *part.value ? " " : "", word.text);
    TEXT_FORMAT(part.key, "%s", keys[which]);
    if (!*part.value) REFUSE(s, entry, "the wall's %s needs a value", part.key);
    if (!section_is_healthy(s)) return;
    if (which == 0) section_number_above(s, &part, 0, &wall->temperature);
    if (which == 1) read_velocity(s, &part, wall->velocity);
  }
}

static void read_side(section *s, const ini_entry *entry, named_side *side) {
  short_text kind;
  *side = (named_side){.line = entry->line};
  TEXT_FORMAT(side->name, "%s", entry->key);
  const char *state = split_word(entry->value, &kind);
  if (!section_is_healthy(s)) return;
  if (!text_choose(kind.text, "boundary", BOUNDARY_NAMES, &side->kind, s->why))
    ini_blame(s->document, entry, s->why);
  if (side->kind == NO_SLIP) {
    side->kind = EULERMARK_WALL;
    read_wall(s, entry, state, &side->wall);
    state = "";
  }
  bool takes_state = side->kind == EULERMARK_INFLOW || side->kind == EULERMARK_FAR_FIELD;
  if (takes_state != (*state != 0))
    REFUSE(s, entry, takes_state ? "%s needs the name of a state" : "%s takes no state", kind.text);
  side->state = takes_state ? read_state_name(s, entry, state) : NO_STATE;
}

/* Any name may be a mesh's, so whether the grid or the mesh has it is asked once that is known. */
static void read_boundary(section *s) {
  flow_case *flow = s->flow;
  const ini_entry *given[6] = {0}, *otherwise = section_find(s, "default");
  if (otherwise) read_side(s, otherwise, &flow->default_side);
  for (const ini_entry *entry = s->header + 1; entry < s->end; entry++) {
    if (flow->named_side_count == MOST_NAMED_SIDES)
      REFUSE(s, entry, "a case may name at most %d boundaries", MOST_NAMED_SIDES);
    if (entry != otherwise && section_is_healthy(s))
      read_side(s, entry, &flow->named_sides[flow->named_side_count++]);
  }
  for (int side = 0; side < 2 * flow->dimensions; side++) {
    named_side chosen = flow->default_side;
    if ((given[side] = section_find(s, SIDE_NAMES[side]))) read_side(s, given[side], &chosen);
    flow->sides[side].kind = chosen.kind;
    flow->sides[side].state = chosen.state;
    flow->sides[side].wall = chosen.wall;
    if (chosen.wall.velocity[side / 2] != 0)
      REFUSE(s, &(ini_entry){.line = chosen.line},
             "the wall at %s can only slide: its velocity along %c must be 0", SIDE_NAMES[side],
             'x' + side / 2);
  }
  for (int side = 0; side < 6; side++)
    if (given[side] &&
        (flow->sides[side].kind == EULERMARK_PERIODIC) != (flow->sides[side ^ 1].kind == EULERMARK_PERIODIC))
      REFUSE(s, given[side], "%s and %s must both be periodic, or neither", SIDE_NAMES[side],
             SIDE_NAMES[side ^ 1]);
}

static void read_patch(section *s) {
  const ini_entry *named = section_require(s, "side"), *state = section_require(s, "state");
  int place = section_choice(s, named, "side", SIDE_NAMES, 0);
  if (!named || !state || !section_require(s, "box")) return;
  side_condition *side = &s->flow->sides[place];
  if (case_has_mesh(s->flow))
    REFUSE(s, s->header, "a mesh cannot have a patch; give that part of its boundary a name");
  if (place >= 2 * s->flow->dimensions)
    REFUSE(s, named, "a %dD grid has no side %s", s->flow->dimensions, named->value);
  if (side->kind == EULERMARK_PERIODIC) REFUSE(s, named, "a periodic side cannot have a patch");
  if (side->wall.no_slip) REFUSE(s, named, "a noslip side cannot have a patch");
  if (side->patch_state != NO_STATE) REFUSE(s, named, "%s already has a patch", named->value);
  side->patch_state = read_state_name(s, state, state->value);
  side->patch = read_shape(s);
  read_velocity(s, section_find(s, "velocity"), side->patch_velocity);
}

static void read_amplitude(section *s, double below, double *amplitude) {
  const ini_entry *entry = section_require(s, "amplitude");
  section_number_above(s, entry, 0, amplitude);
  if (entry && *amplitude >= below)
    REFUSE(s, entry, "the amplitude must be below %g, or the pressure would not be positive", below);
}

static void read_wavelengths(section *s, double counts[3]) {
  const ini_entry *entry = section_require(s, "wavelengths");
  if (section_is_healthy(s)) section_numbers(s, entry, axes_for(s, entry, 1, 0), counts);
  bool whole =
      counts[0] == floor(counts[0]) && counts[1] == floor(counts[1]) && counts[2] == floor(counts[2]);
  if (entry && (!whole || (counts[0] == 0 && counts[1] == 0 && counts[2] == 0)))
    REFUSE(s, entry, "wavelengths must be whole numbers, and not all zero");
}

static void read_wave(section *s) {
  read_amplitude(s, 1 / s->flow->gamma, &s->flow->wave.amplitude);
  read_wavelengths(s, s->flow->wave.wavelengths);
}

static void read_shear(section *s) {
  if (s->flow->dimensions == 1) REFUSE(s, s->header, "a shear wave needs a 2D or 3D grid");
  section_number_above(s, section_require(s, "amplitude"), 0, &s->flow->shear.amplitude);
  read_wavelengths(s, s->flow->shear.wavelengths);
}

static void read_scalar(section *s) {
  s->flow->has_scalar = true;
  section_number_above(s, section_require(s, "amplitude"), 0, &s->flow->scalar_wave.amplitude);
  read_wavelengths(s, s->flow->scalar_wave.wavelengths);
}

static void read_taylor_green(section *s) {
  if (s->flow->dimensions == 1) REFUSE(s, s->header, "a vortex needs a 2D or 3D grid");
  section_number_above(s, section_require(s, "speed"), 0, &s->flow->taylor_green_speed);
}

static void read_vortex(section *s) {
  vortex *swirl = &s->flow->swirl;
  if (s->flow->dimensions == 1) REFUSE(s, s->header, "a vortex needs a 2D or 3D grid");
  section_numbers(s, section_require(s, "strength"), 1, &swirl->strength);
  section_number_above(s, section_require(s, "radius"), 0, &swirl->radius);
  section_numbers(s, section_require(s, "centre"), 2, swirl->centre);
  const grid mesh = {2, {1, 1, 1}, .spacing = {1, 1, 1}};
  const double centre[3] = {swirl->centre[0], swirl->centre[1]};
  if (section_is_healthy(s) &&
      !(vortex_at(swirl, (gas_state){1, {0}, 1}, s->flow->gamma, &mesh, centre, 0).pressure > 0))
    REFUSE(s, s->header, "a vortex of this strength has a vacuum at its centre");
}

static void read_noise(section *s) {
  s->flow->roughness = (noise){.seed = 1, .period = s->flow->dimensions == 3 ? 23 : 101};
  read_amplitude(s, 1, &s->flow->roughness.amplitude);
  section_integer(s, section_find(s, "seed"), 0, &s->flow->roughness.seed);
  section_integer(s, section_find(s, "period"), 1, &s->flow->roughness.period);
}

static void read_steady(section *s) {
  const ini_entry *residual = section_find(s, "residual");
  s->flow->steady = (steady_rule){true, 1e-4};
  section_number_above(s, residual, 0, &s->flow->steady.residual);
  if (s->flow->steady.residual >= 1)
    REFUSE(s, residual, "the residual is a share of its largest value, so it must be below 1");
}

static void read_forces(section *s) {
  section_number_above(s, section_find(s, "area"), 0, &s->flow->reference_area);
}

const section_kind GAS_SECTIONS[] = {
    {"gas", 0, false, read_gas, KEYS("gamma", "viscosity", "prandtl", "tracers")},
    {"scheme", 0, false, read_scheme, KEYS("limiter", "integrator", "reconstruction")},
    {"state", 1, true, read_state,
     KEYS("density", "velocity", "pressure", "scalar", "box", "sphere", "halfspace")},
    {"solid", 1, true, read_solid, KEYS("box", "sphere", "halfspace")},
    {"wave", 1, false, read_wave, KEYS("amplitude", "wavelengths")},
    {"shear", 1, false, read_shear, KEYS("amplitude", "wavelengths")},
    {"taylor-green", 1, false, read_taylor_green, KEYS("speed")},
    {"scalar", 1, false, read_scalar, KEYS("amplitude", "wavelengths")},
    {"vortex", 1, false, read_vortex, KEYS("strength", "radius", "centre")},
    {"noise", 1, false, read_noise, KEYS("amplitude", "seed", "period")},
    {"steady", 1, false, read_steady, KEYS("residual")},
    {"forces", 1, false, read_forces, KEYS("area")},
    {"boundary", 2, false, read_boundary, NULL},
    {"patch", 3, true, read_patch, KEYS("side", "state", "box", "velocity")},
    {0}};

void gas_case_start(flow_case *flow) {
  flow->gamma = 1.4;
  flow->viscous.prandtl = 0.72;
  flow->reference_area = 1;
  flow->background = flow->default_side.state = NO_STATE;
  for (int side = 0; side < 6; side++) flow->sides[side].state = flow->sides[side].patch_state = NO_STATE;
}

static void check_states_are_used(section *s) {
  const flow_case *flow = s->flow;
  for (int i = 0; i < flow->region_count; i++) {
    bool used = i == flow->background || flow->regions[i].where.kind || flow->default_side.state == i;
    for (int side = 0; side < 6; side++) used = used || flow->sides[side].patch_state == i;
    for (int side = 0; side < flow->named_side_count; side++)
      used = used || flow->named_sides[side].state == i;
    if (!used)
      REFUSE(s, &(ini_entry){.line = flow->regions[i].line},
             "state '%s' has no box or sphere, and no boundary uses it", flow->regions[i].name);
  }
}

void gas_case_finish_pass(section *s, int pass) {
  if (pass == 1 && s->flow->background == NO_STATE)
    failure_set(s->why, FAILURE_INPUT, "%s: there is no [%s] section", s->document->source,
                s->flow->dimensions || *s->flow->mesh_path ? "state NAME" : "grid");
  if (pass == SECTION_PASSES - 1) check_states_are_used(s);
}
