/* Finds who lies across each face. Faces are dealt into buckets that fit a cache, and paired there by
 * hashing, so the time is linear whatever the order of the cells. */
#include "domain/mesh_internal.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKET_FACES = 1 << 13, MOST_BUCKETS = 1 << 11 };

/* `key` is the same from both sides: the nodes in order round the face, from the least towards its lesser
 * neighbour. */
typedef struct {
  int32_t key[4];
  uint32_t reversed : 1, owner : 31; /* a place in `across`, or beyond those a named face */
} face_record;

typedef struct {
  const char *fault;
  int64_t owner, other;
} face_fault;

typedef struct {
  mesh *cells;
  const mesh_source *source;
  int64_t *places, place_count, largest;
  int shift, buckets;
  face_record *records;             /* null while they are counted */
  int64_t (*cursors)[MOST_BUCKETS]; /* a row for each slice */
  int64_t starts[MOST_BUCKETS + 1];
  face_fault faults[MOST_HELPERS];
} match_job;

INLINE face_record record_of(const int32_t n[4], int size, int64_t owner) {
  if (size == 2)
    return (face_record){{n[0] < n[1] ? n[0] : n[1], n[0] < n[1] ? n[1] : n[0], -1, -1}, n[1] < n[0], owner};
  if (size == 3) {
    int64_t least = least_index(n[0], least_index(n[1], n[2])),
            most = most_index(n[0], most_index(n[1], n[2]));
    return (face_record){{(int32_t)least, (int32_t)(n[0] ^ n[1] ^ n[2] ^ least ^ most), (int32_t)most, -1},
                         (n[0] > n[1]) ^ (n[1] > n[2]) ^ (n[0] > n[2]),
                         owner};
  }
  int first = 0;
  for (int i = 1; i < 4; i++) first = n[i] < n[first] ? i : first;
  int32_t next = n[(first + 1) % 4], last = n[(first + 3) % 4];
  return (face_record){{n[first], next < last ? next : last, n[(first + 2) % 4], next < last ? last : next},
                       last < next,
                       owner};
}

INLINE void deal(const match_job *job, int64_t *cursors, face_record record) {
  int64_t at = cursors[record.key[0] >> job->shift]++;
  if (job->records) job->records[at] = record;
}

/* Items are the cells and then the named faces, and each bucket keeps that order. */
static void deal_slice(void *context, slice part) {
  const match_job *job = context;
  const mesh *cells = job->cells;
  int64_t *cursors = job->cursors[part.number];
  int32_t nodes[4] = {0};
  for (int64_t cell = part.first; cell < least_index(part.end, cells->cell_count); cell++) {
    int faces = SHAPES[cells->shapes[cell]].faces;
    for (int face = 0; face < faces; face++) {
      int size = face_nodes(cells, cell, face, nodes);
      deal(job, cursors, record_of(nodes, size, cell * cells->faces + face));
    }
    for (int face = 0; job->records && face < cells->faces; face++) {
      cells->across[cell * cells->faces + face] = face < faces ? FIRST_BOUNDARY : NO_FACE;
      cells->back[cell * cells->faces + face] = 0;
    }
  }
  for (int64_t item = most_index(part.first, cells->cell_count); item < part.end; item++) {
    const int32_t *named = job->source->named[item - cells->cell_count].nodes;
    deal(job, cursors,
         record_of(named,
                   named[2] < 0   ? 2
                   : named[3] < 0 ? 3
                                  : 4,
                   job->place_count + item - cells->cell_count));
  }
}

INLINE void link_face(mesh *cells, uint32_t place, uint32_t other) {
  cells->across[place] = (int32_t)(other / (uint32_t)cells->faces);
  cells->back[place] = (uint8_t)(other % (uint32_t)cells->faces);
}

static int table_bits(int64_t count) { return 64 - __builtin_clzll((uint64_t)(2 * count + 1)); }

/* A slot holds one more than the number of the first record with its key, negated once that has a partner. */
static face_fault match_bucket(const match_job *job, const face_record *records, int64_t count,
                               int32_t *slots) {
  int bits = table_bits(count);
  uint64_t mask = (1ULL << bits) - 1;
  memset(slots, 0, sizeof *slots << bits);
  for (int64_t i = 0; i < count; i++) {
    face_record own = records[i];
    uint64_t at = ((uint32_t)own.key[0] * 0x9e3779b97f4a7c15U + (uint32_t)own.key[1] * 0xc2b2ae3d27d4eb4fU +
                   ((uint32_t)own.key[2] + ((uint64_t)own.key[3] << 32)) * 0x165667b19e3779f9U) >>
                  (64 - bits);
    while (slots[at] && memcmp(records[abs(slots[at]) - 1].key, own.key, sizeof own.key) != 0)
      at = (at + 1) & mask;
    face_record other = slots[at] ? records[abs(slots[at]) - 1] : own;

    if (own.owner >= job->place_count) {
      job->places[own.owner - job->place_count] = slots[at] ? (int64_t)other.owner : -1;
      continue;
    }
    if (!slots[at]) {
      slots[at] = (int32_t)i + 1;
      continue;
    }

    if (slots[at] < 0)
      return (face_fault){"share a face with a third cell, so the mesh is non-manifold", own.owner,
                          other.owner};
    slots[at] = -slots[at];
    link_face(job->cells, own.owner, other.owner);
    link_face(job->cells, other.owner, own.owner);
    if (own.reversed == other.reversed)
      return (face_fault){"lie on the same side of their face, so the mesh is tangled or non-manifold",
                          own.owner, other.owner};
  }
  return (face_fault){0};
}

/* A slice of the records takes the buckets that start in it. */
static void match_slice(void *context, slice part) {
  match_job *job = context;
  int32_t *slots = malloc(sizeof *slots << table_bits(job->largest));
  face_fault fault = {slots ? NULL : "cannot be matched in this much memory"};
  for (int i = 0; !fault.fault && i < job->buckets; i++)
    if (job->starts[i] >= part.first && job->starts[i] < part.end)
      fault = match_bucket(job, job->records + job->starts[i], job->starts[i + 1] - job->starts[i], slots);
  job->faults[part.number] = fault;
  free(slots);
}

static bool deal_faces(match_job *job, failure *why) {
  int64_t items = job->cells->cell_count + job->source->named_count, total = 0;
  int64_t wanted = least_index(job->place_count / BUCKET_FACES + 1, MOST_BUCKETS);
  while (job->cells->node_count >> job->shift >= wanted) job->shift++;
  job->buckets = (int)(job->cells->node_count >> job->shift) + 1;
  if (!ALLOCATE(job->cursors, MOST_HELPERS, why)) return false;
  for (int row = 0; row < MOST_HELPERS; row++)
    memset(job->cursors[row], 0, (size_t)job->buckets * sizeof(int64_t));
  each_slice(items, LEAST_SLICE, deal_slice, job);
  for (int i = 0; i < job->buckets; i++) {
    for (int row = 0; row < MOST_HELPERS; row++) {
      int64_t count = job->cursors[row][i];
      job->cursors[row][i] = total;
      total += count;
    }
    job->starts[i + 1] = total;
    job->largest = most_index(job->largest, total - job->starts[i]);
  }
  if (!ALLOCATE(job->records, total, why)) return false;
  each_slice(items, LEAST_SLICE, deal_slice, job);
  return true;
}

static bool check_named_faces(const mesh_source *source, failure *why) {
  for (int64_t i = 0; i < source->named_count; i++) {
    const named_face *face = &source->named[i];
    bool sound = face->boundary >= 0 && face->boundary < source->boundary_count;
    for (int n = 0; n < 4; n++)
      sound &= face->nodes[n] >= (n < 2 ? 0 : -1) && face->nodes[n] < source->node_count;
    if (!sound)
      return FAIL(why, FAILURE_INPUT, "named face %lld has a node or a boundary that the mesh lacks",
                  (long long)i);
  }
  return true;
}

bool match_faces(mesh *cells, const mesh_source *source, int64_t *places, failure *why) {
  match_job job = {cells, source, places, cells->cell_count * cells->faces};
  bool matched = check_named_faces(source, why) && ALLOCATE(cells->across, job.place_count, why) &&
                 ALLOCATE(cells->back, job.place_count, why) && deal_faces(&job, why);
  if (matched) each_slice(job.starts[job.buckets], LEAST_SLICE, match_slice, &job);
  for (int i = 0; matched && i < MOST_HELPERS; i++)
    if (job.faults[i].fault)
      matched = FAIL(why, FAILURE_INPUT, "%s and %s %s",
                     name_cell(cells, source->numbers, job.faults[i].other / cells->faces).text,
                     name_cell(cells, source->numbers, job.faults[i].owner / cells->faces).text,
                     job.faults[i].fault);
  free(job.cursors);
  free(job.records);
  return matched;
}
