/* Finds a case file's workload, and reads its sections: those that all workloads have, and that one's own. */
#include "harness/workloads/workload.h"

#include "domain/mesh_patterns.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KINDS = 32 };

static void read_case(section *s) {
  const ini_entry *description = section_find(s, "description");
  if (description) TEXT_FORMAT(s->flow->description, "%s", description->value);
  s->flow->sized_by_device = section_answer(s, section_find(s, "benchmark"), false);
}

static void read_mesh_path(section *s, const ini_entry *entry) {
  const char *source = s->document->source, *slash = strrchr(source, '/');
  for (const ini_entry *other = s->header + 1; other < s->end; other++)
    if (text_find(other->key, KEYS("mesh", "refine", "layers", "span")) < 0)
      REFUSE(s, other, "a mesh file leaves no use for '%s'", other->key);
  if (!*entry->value) REFUSE(s, entry, "mesh needs the name of a file");
  TEXT_FORMAT(s->flow->mesh_path, "%.*s%s", slash && *entry->value != '/' ? (int)(slash + 1 - source) : 0,
              source, entry->value);
  s->flow->dimensions = 0;
}

static void read_mesh_shape(section *s) {
  static const int shapes[] = {CELL_TRIANGLE, CELL_QUADRILATERAL, CELL_TETRAHEDRON, CELL_PRISM,
                               CELL_HEXAHEDRON};
  const ini_entry *entry = section_find(s, "shape"), *shuffle = section_find(s, "shuffle");
  if (entry)
    s->flow->mesh_shape = shapes[section_choice(
        s, entry, "shape", KEYS("triangles", "quadrilaterals", "tetrahedra", "prisms", "hexahedra"), 0)];
  if (shuffle && s->flow->mesh_shape == NO_MESH)
    REFUSE(s, shuffle, "only a mesh can be shuffled; give a 'shape'");
  s->flow->shuffled = section_answer(s, shuffle, false);
}

static void read_pattern(section *s) {
  flow_case *flow = s->flow;
  const ini_entry *refine = section_find(s, "refine"), *layers = section_find(s, "layers"),
                  *span = section_find(s, "span");
  section_integer(s, refine, 2, &flow->refinement);
  section_integer(s, layers, 1, &flow->layers);
  section_number_above(s, span, 0, &flow->upper[2]);
  if (flow->refinement > MOST_REFINEMENT) REFUSE(s, refine, "refine may be at most %d", MOST_REFINEMENT);
  if (span && !layers) REFUSE(s, span, "a span needs its 'layers'");
  if (refine && layers) REFUSE(s, layers, "a mesh can be refined or extruded, not both");
  if (layers && section_find(s, "cells"))
    REFUSE(s, layers, "'layers' extrudes a mesh file; for a grid, use shape = prisms");
}

static void read_grid(section *s) {
  flow_case *flow = s->flow;
  read_pattern(s);
  if ((flow->refinement || flow->layers) && !section_find(s, "cells") && !section_find(s, "mesh"))
    return; /* for --mesh */
  const ini_entry *file = section_find(s, "mesh");
  if (file) {
    read_mesh_path(s, file);
    return;
  }
  read_mesh_shape(s);
  const ini_entry *cells = section_require(s, "cells");
  if (!cells ||
      !section_converted(s, cells, text_to_extents(cells->value, flow->cells, &flow->dimensions, s->why)))
    return;
  section_numbers(s, section_find(s, "lower"), flow->dimensions, flow->lower);
  section_numbers(s, section_find(s, "upper"), flow->dimensions, flow->upper);
  for (int axis = 0; axis < flow->dimensions; axis++)
    if (flow->upper[axis] <= flow->lower[axis])
      REFUSE(s, section_find(s, "upper") ? section_find(s, "upper") : s->header,
             "upper must be greater than lower along %c", 'x' + axis);
  grid checked;
  if (section_is_healthy(s))
    section_converted(s, cells,
                      grid_create(flow->dimensions, flow->cells, flow->lower, flow->upper, &checked, s->why));
}

static void read_time(section *s) {
  const ini_entry *end = section_find(s, "end"), *steps = section_find(s, "steps");
  if (end || steps) {
    s->flow->end = -1;
    s->flow->steps = -1;
  }
  if (end && steps) REFUSE(s, end > steps ? end : steps, "give 'end' or 'steps', not both");
  section_numbers(s, end, 1, &s->flow->end);
  if (end && s->flow->end < 0) REFUSE(s, end, "end cannot be negative");
  section_integer(s, steps, 0, &s->flow->steps);
  section_number_above(s, section_find(s, "cfl"), 0, &s->flow->cfl);
}

static const section_kind COMMON_SECTIONS[] = {
    {"case", 0, false, read_case, KEYS("workload", "description", "benchmark")},
    {"grid", 0, false, read_grid,
     KEYS("cells", "lower", "upper", "mesh", "shape", "shuffle", "refine", "layers", "span")},
    {"time", 0, false, read_time, KEYS("end", "steps", "cfl")}};

static void refuse_key(section *s, const ini_entry *entry, const section_kind *kinds,
                       const section_kind *kind) {
  for (const section_kind *home = kinds; home->name; home++)
    if (home->keys && text_find(entry->key, home->keys) >= 0)
      REFUSE(s, entry, "unknown key '%s' in [%s]; it belongs in [%s]", entry->key, s->header->value,
             home->name);
  REFUSE(s, entry, "unknown key '%s' in [%s]; the nearest is '%s'", entry->key, s->header->value,
         text_nearest(entry->key, kind->keys));
}

static void check_keys(section *s, const section_kind *kinds, const section_kind *kind) {
  for (const ini_entry *entry = s->header + 1; entry < s->end && section_is_healthy(s); entry++) {
    if (kind->keys && text_find(entry->key, kind->keys) < 0) refuse_key(s, entry, kinds, kind);
    const ini_entry *first = section_find(s, entry->key);
    if (first && first != entry)
      REFUSE(s, entry, "'%s' was already given on line %d", entry->key, first->line);
  }
}

/* Moves to the next section, or with a null `end` to the first. */
static bool next_section(section *s, short_text *kind) {
  const ini_entry *last = s->document->entries + s->document->count;
  s->header = s->end ? s->end : s->document->entries;
  if (s->header == last || !section_is_healthy(s)) return false;
  for (s->end = s->header + 1; s->end < last && *s->end->key;) s->end++;
  if (*s->header->key) REFUSE(s, s->header, "'%s' comes before any [section]", s->header->key);
  s->name = split_word(s->header->value, kind);
  return section_is_healthy(s);
}

static void read_sections(section *s, int pass) {
  section_kind kinds[MOST_KINDS] = {0};
  const char *names[MOST_KINDS] = {0};
  const ini_entry *seen[MOST_KINDS] = {0};
  memcpy(kinds, COMMON_SECTIONS, sizeof COMMON_SECTIONS);
  for (int i = 0; s->flow->kind->sections[i].name; i++)
    kinds[COUNT_OF(COMMON_SECTIONS) + i] = s->flow->kind->sections[i];
  for (int kind = 0; kinds[kind].name; kind++) names[kind] = kinds[kind].name;

  short_text word;
  for (s->end = NULL; next_section(s, &word);) {
    int kind = 0;
    if (!text_choose(word.text, "section", names, &kind, s->why)) {
      ini_blame(s->document, s->header, s->why);
      return;
    }
    if (!kinds[kind].repeats && *s->name) REFUSE(s, s->header, "[%s] takes no name", word.text);
    if (!kinds[kind].repeats && seen[kind])
      REFUSE(s, s->header, "[%s] was already given on line %d", word.text, seen[kind]->line);
    seen[kind] = s->header;
    if (pass == 0) check_keys(s, kinds, &kinds[kind]);
    if (pass == kinds[kind].pass && section_is_healthy(s)) kinds[kind].read(s);
  }
}

static const workload *named_workload(section *s) {
  const char *names[MOST_KINDS] = {0};
  for (int i = 0; workload_at(i); i++) names[i] = workload_at(i)->name;
  short_text word;
  for (s->end = NULL; next_section(s, &word);)
    if (text_find(word.text, KEYS("case")) == 0)
      return workload_at(
          (int)most_index(section_choice(s, section_find(s, "workload"), "workload", names, 0), 0));
  return &EULER_WORKLOAD;
}

static void start_case(const workload *kind, const char *source, flow_case *flow) {
  *flow = (flow_case){.kind = kind,
                      .cells = {1, 1, 1},
                      .upper = {1, 1, 1},
                      .mesh_shape = NO_MESH,
                      .end = -1,
                      .cfl = -1,
                      .steps = -1,
                      .limiter = EULERMARK_MINMOD,
                      .integrator = EULERMARK_RK2};
  TEXT_FORMAT(flow->name, "%s", source);
  TEXT_FORMAT(flow->source, "%s", source);
  if (kind->start_case) kind->start_case(flow);
}

bool case_parse(const char *text, const char *source, flow_case *flow, failure *why) {
  for (int i = 0; workload_at(i); i++) {
    const workload *kind = workload_at(i);
    if (!kind->recognises || !kind->recognises(text)) continue;
    start_case(kind, source, flow);
    return kind->parse_own(text, flow, why);
  }
  ini_document document;
  section s = {.document = &document, .flow = flow, .why = why};
  ini_document_parse(text, source, 8 * MOST_REGIONS, &document, why);
  start_case(named_workload(&s), source, flow);
  for (int pass = 0; pass < SECTION_PASSES && section_is_healthy(&s); pass++) {
    read_sections(&s, pass);
    if (section_is_healthy(&s) && flow->kind->finish_pass) flow->kind->finish_pass(&s, pass);
  }
  free(document.entries);
  return section_is_healthy(&s);
}
