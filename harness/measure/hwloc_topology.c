#include "harness/measure/topology.h"

#include <hwloc.h>

static void read_topology(hwloc_topology_t tree, topology *machine) {
  static const hwloc_obj_type_t levels[] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE};
  *machine = (topology){
      hwloc_get_nbobjs_by_type(tree, HWLOC_OBJ_PACKAGE), hwloc_get_nbobjs_by_type(tree, HWLOC_OBJ_NUMANODE),
      hwloc_get_nbobjs_by_type(tree, HWLOC_OBJ_CORE), hwloc_get_nbobjs_by_type(tree, HWLOC_OBJ_PU)};
  for (int level = 0; level < 3; level++) {
    hwloc_obj_t cache = hwloc_get_obj_by_type(tree, levels[level], 0);
    if (cache) machine->cache_bytes[level] = (int64_t)cache->attr->cache.size;
  }
  hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
  if (allowed && hwloc_get_cpubind(tree, allowed, HWLOC_CPUBIND_PROCESS) == 0)
    hwloc_bitmap_list_snprintf(machine->binding, sizeof machine->binding, allowed);
  hwloc_bitmap_free(allowed);
}

static bool describe(topology *machine) {
  hwloc_topology_t tree;
  if (hwloc_topology_init(&tree) != 0) return false;
  bool loaded = hwloc_topology_load(tree) == 0;
  if (loaded) read_topology(tree, machine);
  hwloc_topology_destroy(tree);
  return loaded;
}

const topology_plugin topology_entry = {describe};
