#include "harness/output/watch.h"

#include "harness/output/gather.h"
#include "harness/output/raster.h"
#include "support/host.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SPARE_ROWS = 4, MOST_COLUMNS = 400, MOST_ROWS = 200, CURVE_ROWS = 20 };

typedef struct {
  int columns, rows;
  bool is_terminal, has_colours, has_all_colours;
} screen;

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

static screen find_screen(void) {
  struct winsize size = {0};
  bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && strcmp(variable("TERM"), "dumb") != 0;
  return (screen){size.ws_col ? (int)least_index(size.ws_col, MOST_COLUMNS) : 80,
                  size.ws_row ? (int)least_index(size.ws_row, MOST_ROWS) : 24, is_terminal,
                  is_terminal && !*variable("NO_COLOR"),
                  strcmp(variable("COLORTERM"), "truecolor") == 0 ||
                      strcmp(variable("COLORTERM"), "24bit") == 0};
}

/* What `set_colour` takes: 24 bits, or the one of xterm's 256 that is most like it. */
static int colour_code(const screen *shown, int level) {
  static const uint8_t ramp[] = {17, 18, 19, 25, 26, 31, 37, 36, 72, 78, 114, 150, 186, 228, 229};
  if (level == PAPER) return PAPER;
  if (!shown->has_all_colours) return level == BLANK ? 238 : ramp[(level - 1) * COUNT_OF(ramp) / TOP_LEVEL];
  colour shade = colour_of_level(level);
  return shade.red << 16 | shade.green << 8 | shade.blue;
}

/* Only a change is sent, which keeps a frame small over ssh. PAPER is the terminal's own background. */
static void set_colour(FILE *text, const screen *shown, bool of_background, int level, int *current) {
  int code = colour_code(shown, level), layer = of_background ? 48 : 38;
  if (code == *current) return;
  *current = code;
  if (code == PAPER)
    fprintf(text, "\033[%dm", layer + 1);
  else if (shown->has_all_colours)
    fprintf(text, "\033[%d;2;%d;%d;%dm", layer, code >> 16, code >> 8 & 255, code & 255);
  else
    fprintf(text, "\033[%d;5;%dm", layer, code);
}

/* A character is two pixels, one above the other. */
static void print_colours(FILE *text, const screen *shown, const int16_t *upper, const int16_t *lower,
                          int width) {
  int foreground = PAPER, background = PAPER;
  for (int x = 0; x < width; x++) {
    bool is_flipped = upper[x] == PAPER,
         is_plain = colour_code(shown, upper[x]) == colour_code(shown, lower[x]);
    set_colour(text, shown, true, is_flipped ? upper[x] : lower[x], &background);
    if (!is_plain) set_colour(text, shown, false, is_flipped ? lower[x] : upper[x], &foreground);
    fputs(is_plain ? " " : is_flipped ? "\u2584" : "\u2580", text);
  }
  fputs("\033[0m", text);
}

static void print_characters(FILE *text, bool is_curve, const int16_t *upper, const int16_t *lower,
                             int width) {
  static const char ramp[] = ".:-=+*#%@";
  for (int x = 0; x < width; x++) {
    int level = (int)most_index(upper[x], lower[x]);
    fputc(level <= BLANK ? ' ' : is_curve ? '*' : ramp[(level - 1) * (COUNT_OF(ramp) - 1) / TOP_LEVEL], text);
  }
}

static void print_caption(FILE *text, const screen *shown, const raster *image, const char *name,
                          const instance *part) {
  char caption[200];
  TEXT_FORMAT(caption, "step %" PRId64 ", t = %.4g", part->clock.steps, instance_time(part));
  if (part->job->flow.end > 0) TEXT_APPEND(caption, " of %.4g", part->job->flow.end);
  TEXT_APPEND(caption, ", %s %.4g to %.4g", name, image->least, image->most);
  if (part->job->flow.dimensions == 3) TEXT_APPEND(caption, " at z = %.3g", image->seen.slice);
  /* A line that wraps would spoil the count of lines. */
  fprintf(text, "%.*s%s\n", shown->is_terminal ? shown->columns - 1 : (int)sizeof caption, caption,
          shown->is_terminal ? "\033[J" : "");
}

typedef struct {
  watcher *self;
  const instance *part;
} frame_work;

/* One write, which leaves the terminal as it found it, so that an interrupt has nothing to put back. */
static bool print_frame(const frame_work *work, const screen *shown, const raster *image, const char *name,
                        int width, int height, failure *why) {
  watcher *self = work->self;
  char *frame = NULL;
  size_t length = 0;
  int16_t *levels = host_allocate((int64_t)width * height * (int64_t)sizeof *levels, why);
  FILE *text = levels ? open_memstream(&frame, &length) : NULL;
  if (text) {
    raster_paint(image, width, height, levels);
    if (shown->is_terminal && self->columns == shown->columns && self->rows == shown->rows)
      fprintf(text, "\r\033[%dA", self->lines);
    for (const int16_t *row = levels; row < levels + (int64_t)width * height; row += 2L * width) {
      if (shown->has_colours)
        print_colours(text, shown, row, row + width, width);
      else
        print_characters(text, image->is_curve, row, row + width, width);
      fputc('\n', text);
    }
    print_caption(text, shown, image, name, work->part);
    fclose(text);
    fflush(stdout);
    for (ssize_t sent = 0, more = 1; sent < (ssize_t)length && more > 0; sent += more)
      more = write(STDOUT_FILENO, frame + sent, length - (size_t)sent);
    self->lines = height / 2 + 1;
    self->columns = shown->columns;
    self->rows = shown->rows;
  }
  free(frame);
  free(levels);
  return text || FAIL(why, FAILURE_INPUT, "out of memory");
}

static bool draw(const field_source *whole, void *context, failure *why) {
  screen shown = find_screen();
  int width = (int)most_index(shown.columns - 1, 1), rows = (int)most_index(shown.rows - SPARE_ROWS, 1),
      height = 2 * (whole->job->flow.dimensions == 1 ? (int)least_index(rows, CURVE_ROWS) : rows);
  view seen = view_of(whole);
  view_fit(seen, &width, &height);
  height += height % 2;
  raster image = {seen, width, height, .every_cell = false};
  column_reader reader;
  bool drawn = columns_open(&reader, whole, why) && raster_take(&image, &reader, why) &&
               print_frame(context, &shown, &image, reader.groups[0].name, width, height, why);
  free(image.values);
  columns_close(&reader);
  return drawn;
}

bool watch_draw(watcher *self, instance *part, failure *why) {
  const double shortest_pause = 0.08, pause_over_cost = 30;
  double started = host_seconds(), steps = (double)(part->clock.steps - self->last_step);
  bool drawn = gather_for(part, draw, &(frame_work){self, part}, why);
  double ended = host_seconds(), pause = fmax(shortest_pause, pause_over_cost * (ended - started));
  /* The first steps are a poor guide to the speed, so the stride grows by degrees. */
  self->stride = fmax(1, steps * fmin(pause / (started - self->last_ended), 16));
  self->last_step = part->clock.steps;
  self->last_ended = ended;
  return drawn;
}

bool watch_next_step(const watcher *self, instance *part, int64_t *step, failure *why) {
  double stride = part->member->part == 0 && find_screen().is_terminal ? self->stride : INFINITY;
  bool agreed = team_agree(part->member, team_minimum(part->member, &stride), why);
  *step = stride < 1e15 ? part->clock.steps + (int64_t)stride : INT64_MAX;
  return agreed;
}
