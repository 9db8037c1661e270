/* A Poisson case: its sections, its source, and which nodes it fixes. */
#include "harness/workloads/poisson.h"

#include "domain/mesh_internal.h"
#include "harness/input/case_mesh.h"
#include "harness/input/shelf.h"
#include "reference/physics/elementary.h"

#include <stdlib.h>

/* A row's cells are sorted and searched one by one. */
enum { MOST_CELLS_AT_A_NODE = 4096 };

static void read_poisson(section *s) {
  poisson_case *own = poisson_case_of(s->flow);
  const ini_entry *source = section_find(s, "source"), *tolerance = section_find(s, "tolerance");
  section_numbers(s, source, 1, &own->source);
  section_number_above(s, tolerance, 0, &own->tolerance);
  if (own->tolerance >= 1) REFUSE(s, tolerance, "tolerance must be below 1");
  own->is_manufactured = section_answer(s, section_find(s, "manufactured"), false);
  if (own->is_manufactured && source) REFUSE(s, source, "the manufactured solution has its own source");
  if (own->is_manufactured) s->flow->default_side.kind = SIDE_FIXED;
}

static void read_side(section *s, const ini_entry *entry, named_side *side, double *value) {
  short_text word;
  const char *rest = split_word(entry->value, &word);
  *side = (named_side){.line = entry->line};
  TEXT_FORMAT(side->name, "%s", entry->key);
  if (!section_converted(s, entry,
                         text_choose(word.text, "boundary", KEYS("zero-flux", "fixed"), &side->kind, s->why)))
    return;
  if (side->kind == SIDE_ZERO_FLUX && *rest) REFUSE(s, entry, "zero-flux takes no value");
  if (side->kind == SIDE_FIXED && !*rest) REFUSE(s, entry, "fixed needs a value, as in 'fixed 0.5'");
  if (side->kind == SIDE_FIXED && *rest) section_converted(s, entry, text_to_number(rest, value, s->why));
}

static void read_boundary(section *s) {
  flow_case *flow = s->flow;
  poisson_case *own = poisson_case_of(flow);
  const ini_entry *otherwise = section_find(s, "default");
  if (own->is_manufactured) REFUSE(s, s->header, "the manufactured solution fixes every boundary itself");
  for (const ini_entry *entry = s->header + 1; entry < s->end && section_is_healthy(s); entry++) {
    int next = flow->named_side_count;
    if (entry == otherwise)
      read_side(s, entry, &flow->default_side, &own->fixed_values[RULE_DEFAULT]);
    else if (next < MOST_NAMED_SIDES)
      read_side(s, entry, &flow->named_sides[flow->named_side_count++],
                &own->fixed_values[RULE_FIRST_NAMED + next]);
    else
      REFUSE(s, entry, "a case may name at most %d boundaries", MOST_NAMED_SIDES);
  }
}

const section_kind POISSON_SECTIONS[] = {
    {"poisson", 1, false, read_poisson, KEYS("source", "tolerance", "manufactured")},
    {"boundary", 2, false, read_boundary, NULL},
    {0}};

void poisson_start_case(flow_case *flow) { poisson_case_of(flow)->tolerance = 1e-10; }

double poisson_length(const mesh *cells) {
  double length = 0;
  for (int axis = 0; axis < cells->dimensions; axis++)
    length = fmax(length, cells->upper[axis] - cells->lower[axis]);
  return length;
}

/* A product of sines, which is neither zero nor symmetric on the sides of a box. */
#define MANUFACTURED_TURNS 0.5

double poisson_manufactured_at(const mesh *cells, int64_t node) {
  double value = 1, length = poisson_length(cells);
  for (int axis = 0; axis < cells->dimensions; axis++)
    value *= portable_sin_turns(
        MANUFACTURED_TURNS * (cells->nodes[node][axis] - cells->lower[axis]) / length + 0.1);
  return value;
}

double poisson_source_at(const setup *job, int64_t node) {
  const poisson_case *own = poisson_case_of(&job->flow);
  if (!own->is_manufactured) return own->source;
  double wavenumber = 2 * PI * MANUFACTURED_TURNS / poisson_length(job->elements);
  return job->elements->dimensions * wavenumber * wavenumber * poisson_manufactured_at(job->elements, node);
}

static bool find_boundary_rules(const setup *job, uint8_t rules[MOST_BOUNDARIES], failure *why) {
  const flow_case *flow = &job->flow;
  for (int boundary = 0; boundary < job->elements->boundary_count; boundary++) {
    const named_side *side = setup_side_of(job, boundary);
    bool is_named = side != &flow->default_side;
    if (job->elements->boundaries[boundary].is_periodic && !is_named)
      return FAIL(why, FAILURE_INPUT,
                  "the mesh's boundary '%s' is periodic; name it in [boundary] as fixed or zero-flux",
                  job->elements->boundaries[boundary].name);
    rules[boundary] = side->kind != SIDE_FIXED ? RULE_FREE
                      : is_named               ? RULE_FIRST_NAMED + (side - flow->named_sides)
                                               : RULE_DEFAULT;
  }
  return true;
}

/* Where boundaries meet, the later line holds. */
static bool mark_nodes(const setup *job, uint8_t *rules, int32_t *cell_counts, failure *why) {
  const mesh *cells = job->elements;
  uint8_t boundary_rules[MOST_BOUNDARIES];
  if (!find_boundary_rules(job, boundary_rules, why)) return false;
  for (int64_t cell = 0; cell < cells->cell_count; cell++) {
    const shape_table *shape = &SHAPES[cells->shapes[cell]];
    if (shape->corners != cells->dimensions + 1)
      return FAIL(why, FAILURE_INPUT, "poisson takes triangles or tetrahedra, and %s is a %s",
                  name_cell(cells, NULL, cell).text, shape->name);
    for (int face = 0; face < shape->faces; face++) {
      int32_t across = cells->across[cell * cells->faces + face], nodes[4];
      for (int n = across <= FIRST_BOUNDARY ? face_nodes(cells, cell, face, nodes) : 0; n-- > 0;)
        rules[nodes[n]] = (uint8_t)most_index(rules[nodes[n]], boundary_rules[mesh_boundary_at(across)]);
    }
    for (int corner = 0; corner < shape->corners; corner++)
      cell_counts[cells->cell_nodes[cell * cells->corners + corner]]++;
  }
  for (int64_t node = 0; node < cells->node_count; node++) {
    if (cell_counts[node] == 0) rules[node] = RULE_UNUSED;
    if (cell_counts[node] > MOST_CELLS_AT_A_NODE && rules[node] == RULE_FREE)
      return FAIL(why, FAILURE_INPUT, "%d cells meet at %s, and at most %d may", cell_counts[node],
                  text_of_point(cells, cells->nodes[node]).text, MOST_CELLS_AT_A_NODE);
  }
  return true;
}

static int32_t root_of(int32_t *parents, int32_t node) {
  for (; parents[node] != node; node = parents[node]) parents[node] = parents[parents[node]];
  return node;
}

/* Joins the nodes of each cell into one set, whose root is a fixed node if it has any. */
static bool check_each_piece_is_held(const mesh *cells, const uint8_t *rules, int32_t *parents,
                                     failure *why) {
  for (int32_t node = 0; node < cells->node_count; node++) parents[node] = node;
  for (const int32_t *corners = cells->cell_nodes;
       corners < cells->cell_nodes + cells->cell_count * cells->corners; corners += cells->corners)
    for (int corner = 1; corner < cells->corners; corner++) {
      int32_t first = root_of(parents, corners[0]), other = root_of(parents, corners[corner]);
      bool first_stays = rules[first] != rules[other] ? rules[first] > rules[other] : first < other;
      parents[first_stays ? other : first] = first_stays ? first : other;
    }
  for (int32_t node = 0; node < cells->node_count; node++)
    if (parents[node] == node && rules[node] == RULE_FREE)
      return FAIL(
          why, FAILURE_INPUT,
          "the mesh around %s reaches no fixed boundary, so it has no single solution; add a line such as "
          "'default = fixed 0' to [boundary]",
          text_of_point(cells, cells->nodes[node]).text);
  return true;
}

const uint8_t *poisson_find_rules(const setup *job, failure *why) {
  const mesh *cells = job->elements;
  uint64_t key = ~job->hash;
  uint8_t *rules = shelf_find(key);
  if (rules) return rules;
  int32_t *scratch = calloc((size_t)cells->node_count, sizeof *scratch);
  rules = calloc((size_t)cells->node_count, 1);
  bool found = ((rules && scratch) || FAIL(why, FAILURE_INPUT, "out of memory")) &&
               mark_nodes(job, rules, scratch, why) && check_each_piece_is_held(cells, rules, scratch, why);
  free(scratch);
  if (found)
    shelf_keep(key, rules, free);
  else
    free(rules);
  return found ? rules : NULL;
}
