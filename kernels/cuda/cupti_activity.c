/* The true start and end of each kernel and copy, and page migrations, from CUPTI's activity records. */
#include "kernels/cuda/cupti_plugin.h"

#include <cupti.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 4 << 20, MOST_RECORDS = 1 << 21 };

typedef struct {
  uint32_t stream, call;
  uint64_t start, end;
} call_record;

/* CUPTI is one for each process, and hands over its buffers from a thread of its own. */
static struct {
  pthread_mutex_t records_lock, users_lock;
  call_record *records;
  int count, users;
  timing_notes migrations;
} seen = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};

static const CUpti_ActivityKind KINDS[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                           CUPTI_ACTIVITY_KIND_MEMCPY2};

bool cupti_succeeded(int code, const char *call, failure *why) {
  const char *text = "an unknown error";
  if (code == CUPTI_SUCCESS) return true;
  if (code == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES)
    return FAIL(why, FAILURE_UNAVAILABLE,
                "this user may not read GPU counters (see NVreg_RestrictProfilingToAdminUsers)");
  cuptiGetResultString((CUptiResult)code, &text);
  return FAIL(why, FAILURE_UNAVAILABLE, "%s gave %s", call, text);
}

static void keep(call_record record) {
  if (seen.records && seen.count < MOST_RECORDS) seen.records[seen.count++] = record;
}

static void count_migration(const CUpti_ActivityUnifiedMemoryCounter2 *record) {
  timing_notes *sum = &seen.migrations;
  switch (record->counterKind) {
  case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD:
    sum->bytes_to_device += (int64_t)record->value;
    break;
  case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH:
    sum->bytes_to_host += (int64_t)record->value;
    break;
  case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT:
    sum->device_faults += (int64_t)record->value;
    break;
  case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT:
    sum->host_faults++;
    break; /* its value is an address */
  default: break;
  }
}

/* Later versions of each record only add members, so the versions that CUDA 12 and 13 share are read. */
static void read_record(const CUpti_Activity *record) {
  const CUpti_ActivityKernel9 *kernel = (const void *)record;
  const CUpti_ActivityMemcpy5 *copy = (const void *)record;
  const CUpti_ActivityMemcpyPtoP4 *peer = (const void *)record;
  switch (record->kind) {
  case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
    keep((call_record){kernel->streamId, kernel->correlationId, kernel->start, kernel->end});
    break;
  case CUPTI_ACTIVITY_KIND_MEMCPY:
    keep((call_record){copy->streamId, copy->correlationId, copy->start, copy->end});
    break;
  case CUPTI_ACTIVITY_KIND_MEMCPY2:
    keep((call_record){peer->streamId, peer->correlationId, peer->start, peer->end});
    break;
  case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER: count_migration((const void *)record); break;
  default: break;
  }
}

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
  *buffer = malloc(BUFFER_BYTES);
  *size = *buffer ? BUFFER_BYTES : 0;
  *most_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  pthread_mutex_lock(&seen.records_lock);
  for (CUpti_Activity *record = NULL;
       used > 0 && cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;)
    read_record(record);
  pthread_mutex_unlock(&seen.records_lock);
  free(buffer);
}

static void prepare_once(void) {
  static const CUpti_ActivityUnifiedMemoryCounterKind kinds[] = {
      CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
      CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH,
      CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT,
      CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT};
  CUpti_ActivityUnifiedMemoryCounterConfig counters[COUNT_OF(kinds)];
  for (int i = 0; i < COUNT_OF(kinds); i++)
    counters[i] = (CUpti_ActivityUnifiedMemoryCounterConfig){
        CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES, kinds[i], 0, true};
  seen.migrations.counts_migrations =
      !cuptiActivityRegisterCallbacks(lend_buffer, take_buffer) &&
      !cuptiActivityConfigureUnifiedMemoryCounter(counters, COUNT_OF(kinds)) &&
      !cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
}

static void prepare(bool managed) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (managed) pthread_once(&once, prepare_once);
}

static bool enable(failure *why) {
  if (!CUPTI_CALL(cuptiActivityRegisterCallbacks, lend_buffer, take_buffer)) return false;
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  pthread_mutex_lock(&seen.records_lock);
  if (!seen.records) seen.records = malloc(MOST_RECORDS * sizeof *seen.records);
  seen.count = 0;
  seen.migrations = (timing_notes){.counts_migrations = seen.migrations.counts_migrations};
  pthread_mutex_unlock(&seen.records_lock);
  for (int i = 0; i < COUNT_OF(KINDS); i++)
    if (!CUPTI_CALL(cuptiActivityEnable, KINDS[i])) return false;
  return true;
}

static bool start_activity(failure *why) {
  pthread_mutex_lock(&seen.users_lock);
  bool enabled = seen.users > 0 || enable(why);
  seen.users += enabled;
  pthread_mutex_unlock(&seen.users_lock);
  return enabled;
}

static int by_call(const void *a, const void *b) {
  uint32_t x = ((const call_record *)a)->call, y = ((const call_record *)b)->call;
  return (x > y) - (x < y);
}

/* Calls are numbered as they are made, and one copy may leave several records. Null `spans` only counts. */
static int match_calls(const uint32_t streams[QUEUES], time_span *spans, int count) {
  int calls = 0;
  const call_record *first = NULL, *last = NULL;
  for (const call_record *record = seen.records; record < seen.records + seen.count; record++) {
    if (record->stream != streams[0] && record->stream != streams[1]) continue;
    bool is_new = !last || last->call != record->call;
    if (is_new && calls == count) return count == MOST_TIMED_CALLS ? count : count + 1;
    calls += is_new;
    first = first ? first : record;
    last = record;
    time_span span = {1e-9 * (double)(int64_t)(record->start - first->start),
                      1e-9 * (double)(int64_t)(record->end - first->start)};
    if (spans)
      spans[calls - 1] = is_new ? span
                                : (time_span){fmin(span.start, spans[calls - 1].start),
                                              fmax(span.end, spans[calls - 1].end)};
  }
  return calls;
}

static bool stop_activity(const CUstream streams[QUEUES], time_span *spans, int count, timing_notes *notes,
                          failure *why) {
  CUcontext context = NULL;
  uint32_t ids[QUEUES] = {0};
  cuCtxGetCurrent(&context);
  pthread_mutex_lock(&seen.users_lock);
  bool flushed = CUPTI_CALL(cuptiGetStreamIdEx, context, streams[0], 0, &ids[0]) &&
                 CUPTI_CALL(cuptiGetStreamIdEx, context, streams[1], 0, &ids[1]) &&
                 CUPTI_CALL(cuptiActivityFlushAll, seen.users == 1 ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  if (--seen.users == 0)
    for (int i = 0; i < COUNT_OF(KINDS); i++) cuptiActivityDisable(KINDS[i]);
  pthread_mutex_lock(&seen.records_lock);
  if (seen.count > 0) qsort(seen.records, (size_t)seen.count, sizeof *seen.records, by_call);
  int found = match_calls(ids, NULL, count);
  if (flushed && found == count) match_calls(ids, spans, count);
  if (seen.users == 0) *notes = seen.migrations; /* which are the whole process's */
  pthread_mutex_unlock(&seen.records_lock);
  pthread_mutex_unlock(&seen.users_lock);
  return flushed && (found == count ||
                     FAIL(why, FAILURE_UNAVAILABLE, "CUPTI's records do not match the %d calls made", count));
}

const cupti_plugin cupti_entry = {prepare, start_activity, stop_activity, counters_start, counters_stop};
