#include "harness/output/timeline.h"

#include "support/host.h"
#include "support/safe_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PHASE_TRACK = QUEUES };

static void write_event(FILE *stream, const char *name, int part, int track, time_span span, double origin) {
  fprintf(stream, ",\n{\"ph\":\"X\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f", name,
          part + 1, track + 1, 1e6 * (span.start - origin), 1e6 * (span.end - span.start));
}

/* Parts start together, so each one's times count from its own first call. The names are all the program's
 * own. */
static void write_part(FILE *stream, int part, const trace_entry *entries, int count) {
  static const char *const tracks[] = {"compute queue", "transfer queue", "phase"};
  fprintf(stream, "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"part %d\"}}",
          part ? ",\n" : "", part + 1, part);
  for (int track = 0; track < COUNT_OF(tracks); track++)
    fprintf(stream,
            ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"%s\"}}",
            part + 1, track + 1, tracks[track]);
  for (int i = 0, phase_start = 0; i < count; i++) {
    write_event(stream, entries[i].name, part, (int)entries[i].queue, entries[i].span, entries->span.start);
    fprintf(stream, ",\"args\":{\"%s\":%" PRId64 "}}", entries[i].is_copy ? "bytes" : "indices",
            entries[i].amount);
    if (i + 1 < count && entries[i + 1].phase == entries[i].phase) continue;
    write_event(stream, PHASE_NAMES[entries[i].phase], part, PHASE_TRACK,
                (time_span){entries[phase_start].span.start, entries[i].span.end}, entries->span.start);
    fputc('}', stream);
    phase_start = i + 1;
  }
}

/* Each part in turn shows its entries to all, and the first writes them. */
static bool pass_around(FILE *stream, member *self, const trace_entry *entries, int count,
                        trace_entry *shown) {
  for (int part = 0; part < self->parts; part++) {
    uint64_t length = part == self->part ? (uint64_t)count : 0;
    if (!team_merge(self, &length, sizeof length, merge_sum)) return false;
    memset(shown, 0, length * sizeof *shown);
    if (part == self->part && count > 0) memcpy(shown, entries, length * sizeof *shown);
    if (length > 0 && !team_merge(self, shown, length * sizeof *shown, merge_bits)) return false;
    if (stream) write_part(stream, part, shown, (int)length);
  }
  return true;
}

bool timeline_write(const char *path, member *self, const trace_entry *entries, int count, failure *why) {
  safe_file file = {0};
  trace_entry *shown = host_allocate(MOST_TIMED_CALLS * (int64_t)sizeof *shown, why);
  bool written =
      team_agree(self, shown && (self->part > 0 || safe_file_open(&file, path, why)), why) && shown;
  if (file.stream) fputs("{\"traceEvents\":[\n", file.stream);
  written = written && pass_around(file.stream, self, entries, count, shown);
  if (file.stream) fputs("\n]}\n", file.stream);
  if (file.stream) written = safe_file_close(&file, written, why);
  free(shown);
  return team_agree(self, written, why);
}
