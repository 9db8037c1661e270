#include "harness/output/preview.h"

#include "harness/output/gather.h"
#include "harness/output/picture.h"
#include "harness/output/record.h"
#include "harness/run/worker.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <stdlib.h>

enum {
  MOST_PREVIEWS = 256,
  MOST_OF_A_CASE = 4,
  MOST_FRAMES = 64,
  LONGEST_CURVE = 2048,
  TOP_CURVE_LEVEL = 65535
};
enum { FRAME_PIXELS = 40000, FINAL_PIXELS = 270000, LONGEST_SIDE = 1024 };

struct preview_store {
  int count;
  struct {
    uint64_t digest;
    char case_name[sizeof((flow_case *)0)->name];
  } known[MOST_PREVIEWS];
  size_t length;      /* of the last preview, until the record has it */
  char text[8 << 20]; /* more than the frames can fill, even with noise */
};

preview_store *preview_store_shared(void) {
  static preview_store *store;
  failure unused;
  if (!store) store = worker_share(sizeof *store, &unused);
  return store;
}

void preview_move_to_record(preview_store *store, uint64_t digest, const char *key, json_t *record) {
  if (store->length == 0 || store->known[store->count - 1].digest != digest) return;
  if (!json_object_get(record, "previews")) json_object_set_new(record, "previews", json_object());
  json_object_set_new(json_object_get(record, "previews"), key,
                      json_loadb(store->text, store->length, 0, NULL));
  store->length = 0;
}

static json_t *base64(const uint8_t *bytes, size_t count) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  char *text = malloc(count / 3 * 4 + 4);
  size_t length = 0;
  for (size_t i = 0; text && i < count; i += 3) {
    int three = bytes[i] << 16 | (i + 1 < count ? bytes[i + 1] << 8 : 0) | (i + 2 < count ? bytes[i + 2] : 0);
    for (size_t k = 0; k < 4; k++)
      text[length++] = (char)(i + k <= count ? digits[three >> (18 - 6 * k) & 63] : '=');
  }
  json_t *encoded = text ? json_stringn_nocheck(text, length) : NULL;
  free(text);
  return encoded;
}

static json_t *describe_range(const raster *image, const char *key, json_t *levels) {
  return json_pack("{so so so}", "least", json_number_or_null(image->least), "most",
                   json_number_or_null(image->most), key, levels);
}

static json_t *describe_curve(const raster *image) {
  uint8_t bytes[LONGEST_CURVE][2] = {{0}};
  for (int x = 0; x < image->width; x++) {
    int level = raster_level(image, image->values[x], TOP_CURVE_LEVEL);
    bytes[x][0] = (uint8_t)level;
    bytes[x][1] = (uint8_t)(level >> 8);
  }
  return describe_range(image, "levels", base64(*bytes, image->width * sizeof *bytes));
}

static json_t *describe_map(const raster *image, failure *why) {
  size_t bytes = 0;
  uint8_t *png = NULL;
#ifdef HAVE_PNG
  png = picture_of_levels(image, &bytes, why);
#endif
  json_t *described = png ? describe_range(image, "png", base64(png, bytes)) : NULL;
  free(png);
  return described;
}

static bool can_preview(const setup *job) {
#ifndef HAVE_PNG
  if (job->flow.dimensions > 1) return false;
#endif
  /* In 1D only the gas is a flow. */
  return job->flow.dimensions > 1 || job->kind->has_schemes;
}

static json_t *describe_quantity(column_reader *reader, int group, double pixels, failure *why) {
  raster image = {view_of(&reader->source), LONGEST_CURVE, 1, group};
  if (reader->source.job->flow.dimensions > 1) {
    image.width = image.height = LONGEST_SIDE;
    view_fit(image.seen, &image.width, &image.height);
    double shrink = fmin(1, sqrt(pixels / image.width / image.height));
    image.width = (int)ceil(shrink * image.width);
    image.height = (int)ceil(shrink * image.height);
  }
  json_t *described = !raster_take(&image, reader, why) ? NULL
                      : image.is_curve                  ? describe_curve(&image)
                                                        : describe_map(&image, why);
  free(image.values);
  return described;
}

static json_t *describe_exact(const exact_solution *exact, int group) {
  double values[LONGEST_CURVE];
  int64_t cells = exact->job->mesh.cells[0];
  raster image = {.width = (int)least_index(cells, LONGEST_CURVE), .values = values, INFINITY, -INFINITY};
  for (int x = 0; x < image.width; x++) {
    gas_state w = exact_solution_at(exact, (const int64_t[3]){middle_cell(x, image.width, cells)});
    values[x] = group == 0 ? w.density : group == 1 ? w.velocity[0] : w.pressure;
    image.least = fmin(image.least, values[x]);
    image.most = fmax(image.most, values[x]);
  }
  return describe_curve(&image);
}

static json_t *describe_lines(column_reader *reader, failure *why) {
  exact_solution exact = exact_solution_of(reader->source.job, reader->source.time);
  json_t *lines = json_array();
  for (int group = 0; group < reader->group_count; group++) {
    json_t *values = describe_quantity(reader, group, 0, why);
    if (!values) break;
    json_array_append_new(lines, json_pack("{ss so so?}", "name", reader->groups[group].name, "values",
                                           values, "exact",
                                           exact.kind == EXACT_NONE ? NULL : describe_exact(&exact, group)));
  }
  return lines;
}

static json_t *describe_corner(const double corner[3], int dimensions) {
  json_t *numbers = json_array();
  for (int axis = 0; axis < dimensions; axis++) json_array_append_new(numbers, json_real(corner[axis]));
  return numbers;
}

typedef struct {
  preview *self;
  int64_t step;
  preview_store *store; /* null until the final state */
  uint64_t digest;
} frame_work;

static void store_preview(const frame_work *work, column_reader *reader, failure *why) {
  const flow_case *flow = &reader->source.job->flow;
  preview_store *store = work->store;
  view seen = view_of(&reader->source);
  json_t *whole = json_pack(
      "{ss so so so? sO so*}", "quantity", reader->groups[0].name, "lower",
      describe_corner(seen.lower, flow->dimensions), "upper", describe_corner(seen.upper, flow->dimensions),
      "slice", flow->dimensions == 3 ? json_real(seen.slice) : NULL, "frames", work->self->frames, "lines",
      flow->dimensions == 1 ? describe_lines(reader, why) : NULL);
  size_t length = json_dumpb(whole, store->text, sizeof store->text, JSON_COMPACT);
  store->known[store->count].digest = work->digest;
  TEXT_FORMAT(store->known[store->count].case_name, "%s", flow->name);
  store->count++;
  store->length = length <= sizeof store->text ? length : 0;
  json_decref(whole);
}

static bool add_frame(const field_source *whole, void *context, failure *why) {
  const frame_work *work = context;
  column_reader reader;
  why->kind = FAILURE_NONE;
  json_t *frame = columns_open(&reader, whole, why)
                      ? describe_quantity(&reader, 0, work->store ? FINAL_PIXELS : FRAME_PIXELS, why)
                      : NULL;
  if (frame) {
    json_object_update_new(frame, json_pack("{sI sf}", "step", (json_int_t)work->step, "time", whole->time));
    if (!work->self->frames) work->self->frames = json_array();
    json_array_append_new(work->self->frames, frame);
    if (work->store) store_preview(work, &reader, why);
  }
  columns_close(&reader);
  return !why->kind;
}

bool preview_offer_frame(preview *self, instance *part, failure *why) {
  if (self->offered == (int64_t)MOST_FRAMES << self->halvings) {
    self->halvings++;
    for (size_t i = 1; i < json_array_size(self->frames); i++) json_array_remove(self->frames, i);
  }
  bool is_kept = self->offered++ % (1L << self->halvings) == 0 && can_preview(part->job);
  return !is_kept || gather_for(part, add_frame, &(frame_work){self, part->clock.steps}, why);
}

static bool is_wanted(const preview_store *store, const setup *job, uint64_t digest) {
  int of_case = 0;
  for (int i = 0; i < store->count; i++) {
    if (store->known[i].digest == digest) return false;
    of_case += strcmp(store->known[i].case_name, job->flow.name) == 0;
  }
  return store->count < MOST_PREVIEWS && of_case < MOST_OF_A_CASE && can_preview(job);
}

bool preview_finish(preview *self, preview_store *store, instance *part, uint64_t digest, failure *why) {
  double wanted = part->member->part == 0 && is_wanted(store, part->job, digest);
  return team_agree(part->member, team_maximum(part->member, &wanted), why) &&
         (wanted == 0 ||
          gather_for(part, add_frame, &(frame_work){self, part->clock.steps, store, digest}, why));
}

void preview_release(preview *self) { json_decref(self->frames); }
