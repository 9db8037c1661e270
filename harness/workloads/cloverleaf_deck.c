/* Reads the input decks of the original CloverLeaf: words between the lines *clover and *endclover. */
#include "harness/workloads/cloverleaf_case.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\f\v=,"
#define LINE_ENDS "\r\n"
#define COMMENT_MARKS "!;"

/* The first error sticks, and then no more words come. */
typedef struct {
  const char *at;
  int line;
  short_text word;
  flow_case *flow;
  failure *why;
} deck;

#define REJECT(d, ...)                                                                                       \
  (void)((d)->why->kind == FAILURE_NONE && (failure_set((d)->why, FAILURE_INPUT, __VA_ARGS__), blame(d)))

static bool blame(deck *d) { return FAIL_WITHIN(d->why, "%s:%d", d->flow->source, d->line); }

static bool next_line(deck *d) {
  d->at += strcspn(d->at, LINE_ENDS);
  if (!*d->at) return false;
  d->at += strncmp(d->at, "\r\n", 2) == 0 ? 2 : 1;
  d->line++;
  return true;
}

/* A lone backslash joins the next line to this one. */
static bool next_word(deck *d, bool crosses_lines) {
  while (d->why->kind == FAILURE_NONE) {
    d->at += strspn(d->at, BLANKS);
    size_t length = strcspn(d->at, BLANKS LINE_ENDS COMMENT_MARKS);
    bool continues = length == 1 && *d->at == '\\';
    if (length >= sizeof d->word.text) {
      REJECT(d, "'%.20s...' is too long for a word", d->at);
    } else if (length > 0 && !continues) {
      TEXT_FORMAT(d->word.text, "%.*s", (int)length, d->at);
      d->at += length;
      return true;
    } else if (!(crosses_lines || continues) || !next_line(d)) {
      break;
    }
  }
  return false;
}

/* Moves past the line *clover. */
static bool find_start(deck *d) {
  const char mark[] = "*clover", byte_order_mark[] = "\xef\xbb\xbf";
  if (strncmp(d->at, byte_order_mark, strlen(byte_order_mark)) == 0) d->at += strlen(byte_order_mark);
  do {
    d->at += strspn(d->at, BLANKS);
    if (strcspn(d->at, BLANKS LINE_ENDS COMMENT_MARKS) != strlen(mark) ||
        strncasecmp(d->at, mark, strlen(mark)) != 0)
      continue;
    d->at += strlen(mark);
    return true;
  } while (next_line(d));
  return false;
}

bool cloverleaf_is_deck(const char *text) { return find_start(&(deck){.at = text}); }

static bool next_value(deck *d, const char *key) {
  int line = d->line;
  if (next_word(d, true) && *d->word.text != '*') return true;
  d->line = line;
  REJECT(d, "%s needs a value", key);
  return false;
}

static void blame_key(deck *d, const char *key) { (void)(FAIL_WITHIN(d->why, "%s", key) || blame(d)); }

static void read_number(deck *d, const char *key, double *value) {
  if (!next_value(d, key)) return;
  char *exponent = strpbrk(d->word.text, "dD"); /* Fortran's mark of a double */
  if (exponent && exponent > d->word.text && !isalpha((unsigned char)exponent[-1])) *exponent = 'e';
  if (!text_to_number(d->word.text, value, d->why)) blame_key(d, key);
}

static void read_positive(deck *d, const char *key, double *value) {
  read_number(d, key, value);
  if (*value <= 0) REJECT(d, "%s must be greater than 0, not %s", key, d->word.text);
}

static void read_integer(deck *d, const char *key, int64_t least, int64_t most, int64_t *value) {
  if (next_value(d, key) && !text_to_integer(d->word.text, least, most, value, d->why)) blame_key(d, key);
}

static int choose(deck *d, const char *what, const char *const *names) {
  int choice = -1;
  if (!text_choose(d->word.text, what, names, &choice, d->why)) blame(d);
  return choice;
}

static void read_state(deck *d) {
  static const char *const keys[] = {"density", "energy", "xvel",   "yvel",     "xmin", "ymin",
                                     "xmax",    "ymax",   "radius", "geometry", NULL};
  cloverleaf_case *own = cloverleaf_case_of(d->flow);
  int64_t number = 1;
  read_integer(d, "state", 1, MOST_STATES, &number);
  if (d->why->kind) return;
  cloverleaf_state *state = &own->states[number - 1];
  double *const values[] = {&state->density,     &state->energy,   &state->velocity[0],
                            &state->velocity[1], &state->lower[0], &state->lower[1],
                            &state->upper[0],    &state->upper[1], &state->radius};
  if (state->line) REJECT(d, "state %d was already given on line %d", (int)number, state->line);
  state->line = d->line;
  own->state_count = (int)most_index(own->state_count, number);
  while (next_word(d, false)) {
    int key = choose(d, "keyword of a state", keys);
    if (key >= 0 && key < COUNT_OF(values))
      read_number(d, keys[key], values[key]);
    else if (next_value(d, "geometry"))
      state->kind =
          (geometry)(GEOMETRY_RECTANGLE + choose(d, "geometry", KEYS("rectangle", "circle", "point")));
  }
  const char *fault = cloverleaf_state_fault(state, (int)number - 1);
  if (fault) REJECT(d, "state %d %s", (int)number, fault);
}

/* Those from UNUSED_NUMBERS on choose the original's output and kernels, and change no result. */
enum {
  STATE,
  X_CELLS,
  X_MIN = X_CELLS + 2,
  X_MAX = X_MIN + 2,
  INITIAL = X_MAX + 2,
  RISE,
  LONGEST,
  END_TIME,
  END_STEP,
  UNUSED_NUMBERS,
  UNUSED_FLAGS = UNUSED_NUMBERS + 5
};

static const char *const KEYWORDS[] = {"state",
                                       "x_cells",
                                       "y_cells",
                                       "xmin",
                                       "ymin",
                                       "xmax",
                                       "ymax",
                                       "initial_timestep",
                                       "timestep_rise",
                                       "max_timestep",
                                       "end_time",
                                       "end_step",
                                       "test_problem",
                                       "visit_frequency",
                                       "summary_frequency",
                                       "tiles_per_chunk",
                                       "tiles_per_problem",
                                       "use_fortran_kernels",
                                       "use_c_kernels",
                                       "use_oa_kernels",
                                       "use_cuda_kernels",
                                       "use_opencl_kernels",
                                       "use_vector_loops",
                                       "profiler_on",
                                       NULL};

static void read_keyword(deck *d, int key) {
  flow_case *flow = d->flow;
  step_bounds *steps = &cloverleaf_case_of(flow)->steps;
  const char *name = KEYWORDS[key];
  int64_t unused;
  switch (key) {
  case STATE: read_state(d); break;
  case X_CELLS:
  case X_CELLS + 1: read_integer(d, name, 1, INT32_MAX, &flow->cells[key - X_CELLS]); break;
  case X_MIN:
  case X_MIN + 1: read_number(d, name, &flow->lower[key - X_MIN]); break;
  case X_MAX:
  case X_MAX + 1: read_number(d, name, &flow->upper[key - X_MAX]); break;
  case INITIAL: read_positive(d, name, &steps->initial); break;
  case RISE: read_positive(d, name, &steps->rise); break;
  case LONGEST: read_positive(d, name, &steps->longest); break;
  case END_TIME: read_positive(d, name, &flow->end); break;
  case END_STEP: read_integer(d, name, 0, INT64_MAX, &flow->steps); break;
  default:
    if (key < UNUSED_FLAGS) read_integer(d, name, 0, INT64_MAX, &unused);
  }
}

static void check_whole(deck *d, const int lines[]) {
  const cloverleaf_case *own = cloverleaf_case_of(d->flow);
  for (int number = 0; number == 0 || number < own->state_count; number++)
    if (!own->states[number].line) REJECT(d, "the deck has no state %d", number + 1);
  for (int axis = 0; axis < 2; axis++) {
    d->line = (int)most_index(lines[X_MIN + axis], lines[X_MAX + axis]);
    if (d->flow->upper[axis] <= d->flow->lower[axis])
      REJECT(d, "%s must be greater than %s", KEYWORDS[X_MAX + axis], KEYWORDS[X_MIN + axis]);
  }
}

bool cloverleaf_parse_deck(const char *text, flow_case *flow, failure *why) {
  deck d = {text, 1, .flow = flow, .why = why};
  int lines[COUNT_OF(KEYWORDS)] = {0};
  *why = (failure){0};
  flow->dimensions = 2;
  flow->cells[0] = flow->cells[1] = 10;
  flow->upper[0] = flow->upper[1] = 100;
  find_start(&d);
  while (next_word(&d, true)) {
    if (strcasecmp(d.word.text, "*endclover") == 0) {
      check_whole(&d, lines);
      return why->kind == FAILURE_NONE;
    }
    int key = choose(&d, "keyword", KEYWORDS);
    if (key < 0) break;
    lines[key] = d.line;
    read_keyword(&d, key);
  }
  REJECT(&d, "the deck ends without *endclover; is it cut short?");
  return false;
}
