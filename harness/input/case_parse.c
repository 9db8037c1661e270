/* Gives meaning to the sections and keys of a case file. */
#include "harness/input/case.h"

#include "harness/input/ini_document.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const LIMITER_NAMES[] = {"minmod", "vanleer", "mc", "first-order", NULL};
const char *const INTEGRATOR_NAMES[] = {"euler", "rk2", "rk3", NULL};
const char *const SIDE_NAMES[] = {"xlow", "xhigh", "ylow", "yhigh", "zlow", "zhigh", NULL};
static const char *const BOUNDARY_NAMES[] = {"outflow", "wall", "periodic", "inflow", "farfield", NULL};
static const char *const SHAPE_NAMES[] = {"box", "sphere", "halfspace", NULL};

/* One section of the document. The first error sticks, and later reads do nothing. */
typedef struct {
  const ini_document *document;
  const ini_entry *header, *end;
  const char *name; /* what follows the kind, as in [state NAME] */
  flow_case *flow;
  failure *why;
  const ini_entry *region_headers[MOST_REGIONS];
} section;

static bool healthy(const section *s) { return s->why->kind == FAILURE_NONE; }

#define REFUSE(s, entry, ...)                                                                                \
  (void)(healthy(s) &&                                                                                       \
         (failure_set((s)->why, FAILURE_INPUT, __VA_ARGS__), ini_blame((s)->document, entry, (s)->why)))

static const ini_entry *find(const section *s, const char *key) {
  for (const ini_entry *entry = s->header + 1; entry < s->end && healthy(s); entry++)
    if (text_find(entry->key, (const char *const[]){key, NULL}) == 0) return entry;
  return NULL;
}

static const ini_entry *require(section *s, const char *key) {
  const ini_entry *entry = find(s, key);
  if (!entry) REFUSE(s, s->header, "[%s] needs the key '%s'", s->header->value, key);
  return entry;
}

/* Passes on the outcome of a conversion, naming its key and line if it failed. */
static bool converted(section *s, const ini_entry *entry, bool succeeded) {
  return succeeded || FAIL_WITHIN(s->why, "%s:%d: %s", s->document->source, entry->line, entry->key);
}

static void read_numbers(section *s, const ini_entry *entry, int wanted, double *values) {
  int count;
  if (entry && converted(s, entry, text_to_numbers(entry->value, wanted, values, &count, s->why)) &&
      count != wanted)
    REFUSE(s, entry, "%s needs %d numbers on this %dD grid, not %d", entry->key, wanted, s->flow->dimensions,
           count);
}

/* Components beyond the grid's axes may be given, if they are zero. */
static void read_velocity(section *s, double velocity[3]) {
  const ini_entry *entry = find(s, "velocity");
  int count, dimensions = s->flow->dimensions;
  if (!entry || !converted(s, entry, text_to_numbers(entry->value, 3, velocity, &count, s->why))) return;
  while (count > dimensions && velocity[count - 1] == 0) count--;
  if (count != dimensions) read_numbers(s, entry, dimensions, velocity);
}

static void read_above(section *s, const ini_entry *entry, double bound, double *value) {
  read_numbers(s, entry, 1, value);
  if (entry && *value <= bound)
    REFUSE(s, entry, "%s must be greater than %g, not %s", entry->key, bound, entry->value);
}

static void read_integer(section *s, const ini_entry *entry, int64_t least, int64_t *value) {
  if (entry) converted(s, entry, text_to_integer(entry->value, least, INT64_MAX, value, s->why));
}

static int read_choice(section *s, const ini_entry *entry, const char *what, const char *const *names,
                       int otherwise) {
  if (entry && !text_choose(entry->value, what, names, &otherwise, s->why))
    ini_blame(s->document, entry, s->why);
  return otherwise;
}

static void read_case(section *s) {
  const ini_entry *description = find(s, "description");
  if (description) TEXT_FORMAT(s->flow->description, "%s", description->value);
  s->flow->sized_by_device =
      read_choice(s, find(s, "benchmark"), "answer", (const char *const[]){"no", "yes", NULL}, false);
}

static void read_grid(section *s) {
  flow_case *flow = s->flow;
  const ini_entry *mesh = find(s, "mesh");
  if (mesh) REFUSE(s, mesh, "this version has no unstructured solver; give 'cells' instead of 'mesh'");
  const ini_entry *cells = require(s, "cells");
  if (!cells || !converted(s, cells, text_to_extents(cells->value, flow->cells, &flow->dimensions, s->why)))
    return;
  read_numbers(s, find(s, "lower"), flow->dimensions, flow->lower);
  read_numbers(s, find(s, "upper"), flow->dimensions, flow->upper);
  for (int axis = 0; axis < flow->dimensions; axis++)
    if (flow->upper[axis] <= flow->lower[axis])
      REFUSE(s, find(s, "upper") ? find(s, "upper") : s->header, "upper must be greater than lower along %c",
             'x' + axis);
  grid checked;
  if (healthy(s))
    converted(s, cells,
              grid_create(flow->dimensions, flow->cells, flow->lower, flow->upper, &checked, s->why));
}

static void read_gas(section *s) { read_above(s, find(s, "gamma"), 1, &s->flow->gamma); }

static void read_time(section *s) {
  const ini_entry *end = find(s, "end"), *steps = find(s, "steps");
  if (end && steps) REFUSE(s, end > steps ? end : steps, "give 'end' or 'steps', not both");
  read_numbers(s, end, 1, &s->flow->end);
  if (end && s->flow->end < 0) REFUSE(s, end, "end cannot be negative");
  read_integer(s, steps, 0, &s->flow->steps);
  read_above(s, find(s, "cfl"), 0, &s->flow->cfl);
}

static void read_scheme(section *s) {
  s->flow->limiter = read_choice(s, find(s, "limiter"), "limiter", LIMITER_NAMES, s->flow->limiter);
  s->flow->integrator =
      1 + read_choice(s, find(s, "integrator"), "integrator", INTEGRATOR_NAMES, s->flow->integrator - 1);
}

static shape read_shape(section *s) {
  int dimensions = s->flow->dimensions;
  shape where = {.dimensions = dimensions};
  for (int kind = SHAPE_BOX; kind <= SHAPE_HALF_SPACE; kind++) {
    const ini_entry *entry = find(s, SHAPE_NAMES[kind - SHAPE_BOX]);
    if (!entry) continue;
    if (where.kind) REFUSE(s, entry, "[%s] has two shapes; give each a section", s->header->value);
    where.kind = kind;
    read_numbers(s, entry, kind == SHAPE_BOX ? 2 * dimensions : dimensions + 1, where.values);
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
  if (!healthy(s)) return NULL;
  s->region_headers[flow->region_count] = s->header;
  region *added = &flow->regions[flow->region_count++];
  *added = (region){.solid = solid, .where = read_shape(s)};
  TEXT_FORMAT(added->name, "%s", s->name);
  return added;
}

static void read_state(section *s) {
  region *added = add_region(s, false);
  if (!added) return;
  if (s->flow->background == NO_STATE) s->flow->background = s->flow->region_count - 1;
  read_above(s, require(s, "density"), 0, &added->state.density);
  read_velocity(s, added->state.velocity);
  read_above(s, require(s, "pressure"), 0, &added->state.pressure);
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

/* Splits off the first word, and returns what follows it. */
static const char *split_word(const char *text, short_text *word) {
  text += strspn(text, " \t");
  size_t length = strcspn(text, " \t");
  TEXT_FORMAT(word->text, "%.*s", (int)length, text);
  return text + length + strspn(text + length, " \t");
}

static void read_side(section *s, const ini_entry *entry, side_condition *side) {
  short_text kind;
  const char *state = split_word(entry->value, &kind);
  if (!healthy(s)) return;
  if (!text_choose(kind.text, "boundary", BOUNDARY_NAMES, &side->kind, s->why))
    ini_blame(s->document, entry, s->why);
  bool takes_state = side->kind == EULERMARK_INFLOW || side->kind == EULERMARK_FAR_FIELD;
  if (takes_state != (*state != 0))
    REFUSE(s, entry, takes_state ? "%s needs the name of a state" : "%s takes no state", kind.text);
  side->state = takes_state ? read_state_name(s, entry, state) : NO_STATE;
}

static void read_boundary(section *s) {
  side_condition *sides = s->flow->sides, unused;
  const ini_entry *otherwise = find(s, "default"), *given[6];
  if (otherwise) read_side(s, otherwise, &unused);
  for (int side = 0; side < 6; side++) {
    bool exists = side < 2 * s->flow->dimensions;
    given[side] = find(s, SIDE_NAMES[side]);
    if (given[side] && !exists)
      REFUSE(s, given[side], "a %dD grid has no side %s", s->flow->dimensions, SIDE_NAMES[side]);
    if (exists && (given[side] || otherwise))
      read_side(s, given[side] ? given[side] : otherwise, &sides[side]);
  }
  for (int side = 0; side < 6; side++)
    if (given[side] &&
        (sides[side].kind == EULERMARK_PERIODIC) != (sides[side ^ 1].kind == EULERMARK_PERIODIC))
      REFUSE(s, given[side], "%s and %s must both be periodic, or neither", SIDE_NAMES[side],
             SIDE_NAMES[side ^ 1]);
}

static void read_patch(section *s) {
  const ini_entry *named = require(s, "side"), *state = require(s, "state");
  int place = read_choice(s, named, "side", SIDE_NAMES, 0);
  if (!named || !state || !require(s, "box")) return;
  side_condition *side = &s->flow->sides[place];
  if (place >= 2 * s->flow->dimensions)
    REFUSE(s, named, "a %dD grid has no side %s", s->flow->dimensions, named->value);
  if (side->kind == EULERMARK_PERIODIC) REFUSE(s, named, "a periodic side cannot have a patch");
  if (side->patch_state != NO_STATE) REFUSE(s, named, "%s already has a patch", named->value);
  side->patch_state = read_state_name(s, state, state->value);
  side->patch = read_shape(s);
  read_velocity(s, side->patch_velocity);
}

static void read_amplitude(section *s, double below, double *amplitude) {
  const ini_entry *entry = require(s, "amplitude");
  read_above(s, entry, 0, amplitude);
  if (entry && *amplitude >= below)
    REFUSE(s, entry, "the amplitude must be below %g, or the pressure would not be positive", below);
}

static void read_wave(section *s) {
  double *counts = s->flow->wave.wavelengths;
  const ini_entry *entry = require(s, "wavelengths");
  read_amplitude(s, 1 / s->flow->gamma, &s->flow->wave.amplitude);
  if (healthy(s)) read_numbers(s, entry, s->flow->dimensions, counts);
  bool whole =
      counts[0] == floor(counts[0]) && counts[1] == floor(counts[1]) && counts[2] == floor(counts[2]);
  if (entry && (!whole || (counts[0] == 0 && counts[1] == 0 && counts[2] == 0)))
    REFUSE(s, entry, "wavelengths must be whole numbers, and not all zero");
}

static void read_vortex(section *s) {
  vortex *swirl = &s->flow->swirl;
  if (s->flow->dimensions < 2) REFUSE(s, s->header, "a vortex needs a 2D or 3D grid");
  read_numbers(s, require(s, "strength"), 1, &swirl->strength);
  read_above(s, require(s, "radius"), 0, &swirl->radius);
  read_numbers(s, require(s, "centre"), 2, swirl->centre);
  const grid mesh = {2, {1, 1, 1}, .spacing = {1, 1, 1}};
  const double centre[3] = {swirl->centre[0], swirl->centre[1]};
  if (healthy(s) &&
      !(vortex_at(swirl, (gas_state){1, {0}, 1}, s->flow->gamma, &mesh, centre, 0).pressure > 0))
    REFUSE(s, s->header, "a vortex of this strength has a vacuum at its centre");
}

static void read_noise(section *s) {
  s->flow->roughness = (noise){.seed = 1, .period = s->flow->dimensions == 3 ? 23 : 101};
  read_amplitude(s, 1, &s->flow->roughness.amplitude);
  read_integer(s, find(s, "seed"), 0, &s->flow->roughness.seed);
  read_integer(s, find(s, "period"), 1, &s->flow->roughness.period);
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Sections are read in passes, so that a file may give them in any order. */
static const struct {
  const char *name;
  int pass;
  bool repeats;
  void (*read)(section *s);
  const char *const *keys;
} KINDS[] = {
    {"case", 0, false, read_case, KEYS("description", "benchmark")},
    {"grid", 0, false, read_grid, KEYS("cells", "lower", "upper", "mesh")},
    {"gas", 0, false, read_gas, KEYS("gamma")},
    {"time", 0, false, read_time, KEYS("end", "steps", "cfl")},
    {"scheme", 0, false, read_scheme, KEYS("limiter", "integrator")},
    {"state", 1, true, read_state, KEYS("density", "velocity", "pressure", "box", "sphere", "halfspace")},
    {"solid", 1, true, read_solid, KEYS("box", "sphere", "halfspace")},
    {"wave", 1, false, read_wave, KEYS("amplitude", "wavelengths")},
    {"vortex", 1, false, read_vortex, KEYS("strength", "radius", "centre")},
    {"noise", 1, false, read_noise, KEYS("amplitude", "seed", "period")},
    {"boundary", 2, false, read_boundary, KEYS("default", "xlow", "xhigh", "ylow", "yhigh", "zlow", "zhigh")},
    {"patch", 3, true, read_patch, KEYS("side", "state", "box", "velocity")},
};
enum { PASSES = 4 };

static void check_keys(section *s, int kind) {
  for (const ini_entry *entry = s->header + 1; entry < s->end && healthy(s); entry++) {
    if (text_find(entry->key, KINDS[kind].keys) < 0) {
      int home = 0;
      while (home < COUNT_OF(KINDS) && text_find(entry->key, KINDS[home].keys) < 0) home++;
      if (home < COUNT_OF(KINDS))
        REFUSE(s, entry, "unknown key '%s' in [%s]; it belongs in [%s]", entry->key, s->header->value,
               KINDS[home].name);
      REFUSE(s, entry, "unknown key '%s' in [%s]; the nearest is '%s'", entry->key, s->header->value,
             text_nearest(entry->key, KINDS[kind].keys));
    }
    const ini_entry *first = find(s, entry->key);
    if (first && first != entry)
      REFUSE(s, entry, "'%s' was already given on line %d", entry->key, first->line);
  }
}

static void read_sections(section *s, int pass) {
  const char *names[COUNT_OF(KINDS) + 1] = {0};
  const ini_entry *seen[COUNT_OF(KINDS)] = {0}, *last = s->document->entries + s->document->count;
  for (int kind = 0; kind < COUNT_OF(KINDS); kind++) names[kind] = KINDS[kind].name;

  for (s->header = s->document->entries; s->header < last && healthy(s); s->header = s->end) {
    for (s->end = s->header + 1; s->end < last && *s->end->key;) s->end++;
    if (*s->header->key) REFUSE(s, s->header, "'%s' comes before any [section]", s->header->key);
    short_text word;
    int kind = 0;
    s->name = split_word(s->header->value, &word);
    if (healthy(s) && !text_choose(word.text, "section", names, &kind, s->why))
      ini_blame(s->document, s->header, s->why);
    if (!KINDS[kind].repeats && *s->name) REFUSE(s, s->header, "[%s] takes no name", word.text);
    if (!KINDS[kind].repeats && seen[kind])
      REFUSE(s, s->header, "[%s] was already given on line %d", word.text, seen[kind]->line);
    seen[kind] = s->header;
    if (pass == 0) check_keys(s, kind);
    if (pass == KINDS[kind].pass && healthy(s)) KINDS[kind].read(s);
  }
}

static void check_states_are_used(section *s) {
  const flow_case *flow = s->flow;
  for (int i = 0; i < flow->region_count; i++) {
    bool used = i == flow->background || flow->regions[i].where.kind;
    for (int side = 0; side < 6; side++)
      used = used || flow->sides[side].state == i || flow->sides[side].patch_state == i;
    if (!used)
      REFUSE(s, s->region_headers[i], "state '%s' has no box or sphere, and no boundary uses it",
             flow->regions[i].name);
  }
}

bool case_parse(const char *text, const char *source, flow_case *flow, failure *why) {
  *flow = (flow_case){.cells = {1, 1, 1},
                      .upper = {1, 1, 1},
                      .gamma = 1.4,
                      .end = -1,
                      .cfl = -1,
                      .steps = -1,
                      .limiter = EULERMARK_MINMOD,
                      .integrator = EULERMARK_RK2,
                      .background = NO_STATE};
  for (int side = 0; side < 6; side++) flow->sides[side].state = flow->sides[side].patch_state = NO_STATE;
  TEXT_FORMAT(flow->name, "%s", source);
  TEXT_FORMAT(flow->source, "%s", source);

  ini_document document;
  section s = {.document = &document, .flow = flow, .why = why};
  ini_document_parse(text, source, 8 * MOST_REGIONS, &document, why);
  for (int pass = 0; pass < PASSES && healthy(&s); pass++) {
    read_sections(&s, pass);
    if (healthy(&s) && flow->dimensions == 0)
      failure_set(why, FAILURE_INPUT, "%s: there is no [grid] section", source);
    if (healthy(&s) && pass == 1 && flow->background == NO_STATE)
      failure_set(why, FAILURE_INPUT, "%s: there is no [state NAME] section", source);
  }
  if (healthy(&s)) check_states_are_used(&s);
  free(document.entries);
  return healthy(&s);
}
