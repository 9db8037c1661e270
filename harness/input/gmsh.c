/* The sections of Gmsh's formats 2.2 and 4.1: gmsh.info/doc/texinfo/gmsh.html#MSH-file-format. */
#include "harness/input/gmsh.h"

#include <stdlib.h>
#include <strings.h>

enum { INT = 4, MOST_PERIODIC_LINKS = 1 << 13 };

/* An element of higher order lists its corners first. */
static const struct {
  uint8_t kind, nodes;
} TYPES[] = {
    [15] = {SHAPE_POINT, 1},         [1] = {SHAPE_LINE, 2},           [8] = {SHAPE_LINE, 3},
    [26] = {SHAPE_LINE, 4},          [27] = {SHAPE_LINE, 5},          [28] = {SHAPE_LINE, 6},
    [2] = {CELL_TRIANGLE, 3},        [9] = {CELL_TRIANGLE, 6},        [20] = {CELL_TRIANGLE, 9},
    [21] = {CELL_TRIANGLE, 10},      [22] = {CELL_TRIANGLE, 12},      [23] = {CELL_TRIANGLE, 15},
    [24] = {CELL_TRIANGLE, 15},      [25] = {CELL_TRIANGLE, 21},      [3] = {CELL_QUADRILATERAL, 4},
    [16] = {CELL_QUADRILATERAL, 8},  [10] = {CELL_QUADRILATERAL, 9},  [36] = {CELL_QUADRILATERAL, 16},
    [37] = {CELL_QUADRILATERAL, 25}, [38] = {CELL_QUADRILATERAL, 36}, [4] = {CELL_TETRAHEDRON, 4},
    [11] = {CELL_TETRAHEDRON, 10},   [29] = {CELL_TETRAHEDRON, 20},   [30] = {CELL_TETRAHEDRON, 35},
    [31] = {CELL_TETRAHEDRON, 56},   [7] = {CELL_PYRAMID, 5},         [19] = {CELL_PYRAMID, 13},
    [14] = {CELL_PYRAMID, 14},       [118] = {CELL_PYRAMID, 30},      [119] = {CELL_PYRAMID, 55},
    [6] = {CELL_PRISM, 6},           [18] = {CELL_PRISM, 15},         [13] = {CELL_PRISM, 18},
    [90] = {CELL_PRISM, 40},         [91] = {CELL_PRISM, 75},         [5] = {CELL_HEXAHEDRON, 8},
    [17] = {CELL_HEXAHEDRON, 20},    [12] = {CELL_HEXAHEDRON, 27},    [92] = {CELL_HEXAHEDRON, 64},
    [93] = {CELL_HEXAHEDRON, 125},
};

/* Finds a node by its tag. Tags that lie close together are slots, and others are hashed. */
typedef struct {
  LIST(int64_t) tags;
  int64_t least;
  int bits;
  bool is_hashed;
  int32_t *slots; /* one more than the node */
} node_index;

typedef struct {
  scanner *scan;
  mesh_draft *draft;
  gmsh_file file;
  int size; /* the bytes of a tag or a count */
  node_index nodes;
} gmsh_reader;

/* `tag` is within the table's range, unless it is hashed. */
INLINE int32_t *slot_of(const node_index *index, int64_t tag) {
  if (!index->is_hashed) return &index->slots[tag - index->least];
  uint64_t at = (uint64_t)tag * 0x9e3779b97f4a7c15U;
  for (at = (at ^ at >> 32) * 0x9e3779b97f4a7c15U >> (64 - index->bits);
       index->slots[at] && index->tags.items[index->slots[at] - 1] != tag;)
    at = (at + 1) & ((1ULL << index->bits) - 1);
  return &index->slots[at];
}

static void index_nodes(node_index *index, scanner *scan) {
  int64_t most = 0, count = index->tags.count;
  if (count >= INT32_MAX) scan_fail(scan, "a mesh may have at most %d nodes", INT32_MAX - 1);
  if (scan->failed) return;
  index->least = count ? INT64_MAX : 0;
  for (int64_t i = 0; i < count; i++) {
    index->least = least_index(index->least, index->tags.items[i]);
    most = most_index(most, index->tags.items[i]);
  }
  index->bits = 64 - __builtin_clzll((uint64_t)(2 * count + 1));
  index->is_hashed = (most - index->least) >> index->bits != 0;
  index->slots = calloc(1ULL << index->bits, sizeof *index->slots);
  if (!index->slots) scan_fail(scan, "the mesh is too large for the memory");
  for (int64_t i = 0; index->slots && i < count && !scan->failed; i++) {
    int32_t *slot = slot_of(index, index->tags.items[i]);
    if (*slot)
      scan_fail(scan, "two of the nodes that end here have the tag %lld", (long long)index->tags.items[i]);
    *slot = (int32_t)i + 1;
  }
}

/* Gives -1 for a tag that no node has. */
INLINE int32_t find_node(const node_index *index, int64_t tag) {
  bool in_range =
      index->slots && tag >= index->least && (index->is_hashed || (tag - index->least) >> index->bits == 0);
  return in_range ? *slot_of(index, tag) - 1 : -1;
}

static void read_node_tag(gmsh_reader *reader) {
  int64_t tag = scan_between(reader->scan, reader->size, 0, INT64_MAX, "a node's tag");
  APPEND(reader->nodes.tags, reader->scan, tag);
}

static void read_coordinates(gmsh_reader *reader, int64_t parameters) {
  for (int i = 0; i < 3 + parameters; i++) {
    double coordinate = scan_real(reader->scan, "a coordinate");
    if (i < 3) APPEND(reader->draft->coordinates, reader->scan, coordinate);
  }
  scan_end_line(reader->scan);
}

/* In version 2 a section's count is text, even in a binary file. */
static int64_t read_text_count(scanner *scan, int numbers, const char *things) {
  scan->binary = false;
  int64_t count = scan_count(scan, INT, numbers, things);
  scan_end_line(scan);
  scan->binary = scan->has_bytes;
  return count;
}

static void read_nodes_2(gmsh_reader *reader) {
  for (int64_t left = read_text_count(reader->scan, 4, "nodes"); left > 0 && !reader->scan->failed; left--) {
    scan_begin_line(reader->scan);
    read_node_tag(reader);
    read_coordinates(reader, 0);
  }
}

/* Returns the count of blocks. */
static int64_t read_totals(gmsh_reader *reader, int numbers, const char *things, int64_t *total) {
  int64_t blocks = scan_count(reader->scan, reader->size, 4, "blocks");
  *total = scan_count(reader->scan, reader->size, numbers, things);
  for (int i = 0; i < 2; i++) scan_integer(reader->scan, reader->size, "the range of the tags");
  return blocks;
}

static void read_nodes_4(gmsh_reader *reader) {
  scanner *scan = reader->scan;
  int64_t left;
  for (int64_t blocks = read_totals(reader, 4, "nodes", &left); blocks > 0 && !scan->failed; blocks--) {
    int64_t dimensions = scan_between(scan, INT, 0, 3, "a dimension");
    scan_integer(scan, INT, "an entity's tag");
    int64_t parameters = dimensions * scan_between(scan, INT, 0, 1, "a flag");
    int64_t count = scan_between(scan, reader->size, 0, left, "a count of nodes");
    for (int64_t i = 0; i < count && !scan->failed; i++) read_node_tag(reader);
    for (int64_t i = 0; i < count && !scan->failed; i++) {
      scan_begin_line(scan);
      read_coordinates(reader, parameters);
    }
    left -= count;
  }
  if (left > 0)
    scan_fail(scan, "the blocks hold %lld nodes fewer than the section's first line says", (long long)left);
}

static int read_type(scanner *scan) {
  int64_t type = scan_integer(scan, INT, "an element's type");
  if (type >= 0 && type < COUNT_OF(TYPES) && TYPES[type].nodes) return (int)type;
  scan_fail(scan, "elements of type %lld are not read; save the mesh with elements of order 1 to 4",
            (long long)type);
  return 1;
}

static int32_t read_tag(scanner *scan) {
  return (int32_t)scan_between(scan, INT, -INT32_MAX, INT32_MAX, "a tag");
}

static void read_element_nodes(gmsh_reader *reader, int type, int64_t number, int32_t group) {
  scanner *scan = reader->scan;
  int kind = TYPES[type].kind, corners = corners_of(kind);
  element_list *list =
      &reader->file.elements[kind < CELL_SHAPES ? SHAPES[kind].dimensions : kind == SHAPE_LINE];
  bool has_middles = kind == CELL_TRIANGLE && TYPES[type].nodes == 6;
  int32_t ends[3] = {0};
  for (int i = 0; i < TYPES[type].nodes; i++) {
    int64_t tag = scan_integer(scan, reader->size, "a node's tag");
    if (i >= corners && !has_middles) continue;
    int32_t node = find_node(&reader->nodes, tag);
    if (node < 0)
      scan_fail(scan, "element %lld names node %lld, which is not under $Nodes", (long long)number,
                (long long)tag);
    if (i < 3) ends[i] = node;
    if (i < corners)
      APPEND(list->cells.corners, scan, node);
    else
      APPEND(reader->draft->middles, scan,
             (edge_middle){{(int32_t)least_index(ends[i % 3], ends[(i + 1) % 3]),
                            (int32_t)most_index(ends[i % 3], ends[(i + 1) % 3])},
                           node});
  }
  APPEND(list->cells.shapes, scan, (uint8_t)kind);
  APPEND(list->cells.numbers, scan, number);
  APPEND(list->groups, scan, group);
  scan_end_line(scan);
}

static void read_elements_2(gmsh_reader *reader) {
  scanner *scan = reader->scan;
  int64_t in_block = 0, tags = 0;
  int type = 1;
  for (int64_t left = read_text_count(scan, 4, "elements"); left > 0 && !scan->failed; left--, in_block--) {
    while (scan->binary && in_block == 0 && !scan->failed) {
      type = read_type(scan);
      in_block = scan_between(scan, INT, 0, left, "a count of elements");
      tags = scan_count(scan, INT, 1, "tags");
    }
    scan_begin_line(scan);
    int64_t number = scan_integer(scan, INT, "an element's number");
    if (!scan->binary) {
      type = read_type(scan);
      tags = scan_count(scan, INT, 1, "tags");
    }
    int32_t physical = tags > 0 ? abs(read_tag(scan)) : 0;
    for (int64_t i = 1; i < tags && !scan->failed; i++) scan_integer(scan, INT, "a tag");
    read_element_nodes(reader, type, number, physical);
  }
}

static void read_elements_4(gmsh_reader *reader) {
  scanner *scan = reader->scan;
  int64_t left;
  for (int64_t blocks = read_totals(reader, 2, "elements", &left); blocks > 0 && !scan->failed; blocks--) {
    scan_between(scan, INT, 0, 3, "a dimension");
    int32_t entity = read_tag(scan);
    int type = read_type(scan);
    int64_t count = scan_between(scan, reader->size, 0, left, "a count of elements");
    for (int64_t i = 0; i < count && !scan->failed; i++) {
      scan_begin_line(scan);
      read_element_nodes(reader, type, scan_integer(scan, reader->size, "an element's number"), entity);
    }
    left -= count;
  }
  if (left > 0)
    scan_fail(scan, "the blocks hold %lld elements fewer than the section's first line says",
              (long long)left);
}

static void skip_tags(gmsh_reader *reader, int each) {
  for (int64_t left = each * scan_count(reader->scan, reader->size, each, "tags");
       left > 0 && !reader->scan->failed; left--)
    read_tag(reader->scan);
}

static void read_entity(gmsh_reader *reader, int dimensions, bool partitioned) {
  scanner *scan = reader->scan;
  int32_t tag = read_tag(scan);
  /* A cut between partitions takes on the groups of the entity that it cuts, which are of another dimension.
   */
  bool is_cut = partitioned && read_tag(scan) != dimensions;
  if (partitioned) {
    read_tag(scan);
    skip_tags(reader, 1);
  }
  for (int i = 0; i < (dimensions ? 6 : 3); i++) scan_past_real(scan);
  for (int64_t left = scan_between(scan, reader->size, 0, MOST_GROUPS_OF_ENTITY, "a count of physical tags");
       left > 0; left--) {
    int32_t physical = abs(read_tag(scan));
    if (!is_cut) APPEND(reader->file.memberships[dimensions], scan, (membership){tag, physical});
  }
  if (dimensions) skip_tags(reader, 1);
}

static void read_entities(gmsh_reader *reader, bool partitioned) {
  int64_t counts[4];
  if (partitioned) {
    scan_integer(reader->scan, reader->size, "a count of partitions");
    skip_tags(reader, 2);
  }
  for (int i = 0; i < 4; i++) counts[i] = scan_count(reader->scan, reader->size, 5, "entities");
  for (int dimensions = 0; dimensions < 4; dimensions++)
    for (int64_t i = 0; i < counts[dimensions] && !reader->scan->failed; i++)
      read_entity(reader, dimensions, partitioned);
}

static void read_names(gmsh_reader *reader) {
  scanner *scan = reader->scan;
  scan->binary = false;
  for (int64_t left = scan_count(scan, INT, 3, "names"); left > 0 && !scan->failed; left--) {
    scan_begin_line(scan);
    int64_t dimensions = scan_between(scan, INT, 0, 3, "a dimension");
    group_name name = {abs(read_tag(scan))};
    scan_name(scan, 0, name.group.name, sizeof name.group.name);
    APPEND(reader->file.names[dimensions], scan, name);
  }
}

/* The transformation is passed over, since the faces show it. */
static void read_periodic(gmsh_reader *reader) {
  scanner *scan = reader->scan;
  mesh_draft *draft = reader->draft;
  scan->binary &= reader->file.version == 4;
  for (int64_t links = scan_count(scan, reader->size, 4, "links"); links > 0 && !scan->failed; links--) {
    if (draft->sides.count == 2L * MOST_PERIODIC_LINKS)
      scan_fail(scan, "a mesh may have at most %d periodic links", MOST_PERIODIC_LINKS);
    int64_t dimensions = scan_between(scan, INT, 0, 3, "a dimension");
    for (int i = 0; i < 2; i++) read_tag(scan);
    int64_t affine = reader->file.version == 4 ? scan_between(scan, reader->size, 0, 16, "a count")
                                               : 16L * scan_takes(scan, "Affine");
    while (affine-- > 0) scan_past_real(scan);
    int64_t pairs = scan_count(scan, reader->size, 2, "pairs of nodes");
    scanner start = *scan;
    for (int side = 0; side < 2 && !scan->failed; side++) {
      int64_t first = draft->side_nodes.count;
      *scan = start;
      for (int64_t i = 0; i < 2 * pairs && !scan->failed; i++) {
        /* Gmsh also pairs the nodes that it leaves out for being in no physical group. */
        int32_t node = find_node(&reader->nodes, scan_integer(scan, reader->size, "a node's tag"));
        if (i % 2 == side && node >= 0) APPEND(draft->side_nodes, scan, node);
      }
      APPEND(draft->sides, scan, (periodic_side){draft->side_nodes.count - first});
      APPEND(reader->file.side_dimensions, scan, (uint8_t)dimensions);
    }
  }
}

static void read_format(gmsh_reader *reader) {
  scanner *scan = reader->scan;
  scan->binary = false;
  double version = scan_real(scan, "a version");
  if (version != 4.1 && (version < 2 || version > 2.2))
    scan_fail(scan, "format %g is not read; save the mesh as version 4.1 or 2.2", version);
  bool is_binary = scan_between(scan, INT, 0, 1, "a file type");
  int64_t size = scan_integer(scan, INT, "a data size");
  if (is_binary && size != 8 && (size != 4 || version < 4))
    scan_fail(scan, "a data size of %lld is not read", (long long)size);
  scan_end_line(scan);
  reader->file.version = version > 4 ? 4 : 2;
  reader->size = version > 4 && size == 8 ? 8 : INT;
  scan->binary = scan->has_bytes = is_binary;
  if (is_binary && scan_integer(scan, INT, "the number 1") != 1)
    scan_fail(scan, "the file has another machine's byte order, or was changed as text; save it as ASCII");
}

static void read_nodes(gmsh_reader *reader) {
  if (reader->nodes.slots)
    scan_fail(reader->scan, "$Nodes comes twice; merge the meshes in Gmsh and save them again");
  (reader->file.version == 2 ? read_nodes_2 : read_nodes_4)(reader);
  index_nodes(&reader->nodes, reader->scan);
}

/* Returns false for a section that does not bear on the mesh. */
static bool read_section(gmsh_reader *reader, const char *name) {
  enum { FORMAT, NAMES, NODES, ELEMENTS, PERIODIC, ENTITIES, PARTITIONED, PARAMETRIC, OLD_NODES, OTHER };
  static const char *const SECTIONS[] = {
      "MeshFormat", "PhysicalNames",       "Nodes",           "Elements", "Periodic",
      "Entities",   "PartitionedEntities", "ParametricNodes", "NOD"};
  int section = 0, version = reader->file.version;
  while (section < OTHER && strcasecmp(name, SECTIONS[section]) != 0) section++;
  if (section == OTHER || (section == ENTITIES && version == 2)) return false;
  if (section >= PARAMETRIC)
    scan_fail(reader->scan, "$%s is not read; save the mesh as version 4.1", name);
  else if ((section == FORMAT) != (version == 0))
    scan_fail(reader->scan, "$MeshFormat must come first, and once");
  else if (section == FORMAT)
    read_format(reader);
  else if (section == NAMES)
    read_names(reader);
  else if (section == NODES)
    read_nodes(reader);
  else if (section == ELEMENTS)
    (version == 2 ? read_elements_2 : read_elements_4)(reader);
  else if (section == PERIODIC && !reader->nodes.slots)
    scan_fail(reader->scan, "$Nodes must come before $Periodic");
  else if (section == PERIODIC)
    read_periodic(reader);
  else
    read_entities(reader, section == PARTITIONED);
  return true;
}

void gmsh_read(scanner *scan, mesh_draft *draft) {
  gmsh_reader reader = {scan, draft};
  for (scan_blanks(scan); scan->at < scan->end; scan_blanks(scan)) {
    char name[64], last[80];
    if (*scan->at != '$') scan_fail_expecting(scan, "a section such as $Nodes");
    scan->at += !scan->failed;
    scan_name(scan, 0, name, sizeof name);
    TEXT_FORMAT(last, "$End%s", name);
    scan->binary = scan->has_bytes;
    bool is_known = read_section(&reader, name), has_ended;
    scan->binary = scan->within_line = false;
    while (!(has_ended = scan_takes(scan, last)) && !is_known && scan->at < scan->end) scan_skip_line(scan);
    if (!has_ended) scan_fail_expecting(scan, last);
  }
  free(reader.nodes.tags.items);
  free(reader.nodes.slots);
  if (!scan->failed) gmsh_sort_out(&reader.file, scan, draft);
  for (int i = 0; i < 4; i++) {
    cell_list_release(&reader.file.elements[i].cells);
    free(reader.file.elements[i].groups.items);
    free(reader.file.memberships[i].items);
    free(reader.file.names[i].items);
  }
  free(reader.file.side_dimensions.items);
}
