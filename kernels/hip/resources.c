/* Registers, spills and occupancy of kernels for AMD GPUs, from the code object's metadata, with no GPU. */
#include "kernels/gpu/compile.h"
#include "support/text.h"

#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#else
#include <amd_comgr.h>
#endif
#include <stdlib.h>
#include <string.h>

typedef amd_comgr_metadata_node_t node;

static short_text text_in(node map, const char *key) {
  short_text value = {""};
  node entry;
  if (amd_comgr_metadata_lookup(map, key, &entry) != AMD_COMGR_STATUS_SUCCESS) return value;
  size_t size = 0;
  if (amd_comgr_get_metadata_string(entry, &size, NULL) == AMD_COMGR_STATUS_SUCCESS &&
      size <= sizeof value.text)
    amd_comgr_get_metadata_string(entry, &size, value.text);
  amd_comgr_destroy_metadata(entry);
  return value;
}

static int number_in(node map, const char *key) { return (int)strtol(text_in(map, key).text, NULL, 10); }

/* A compute unit of CDNA 2 or 3: four SIMDs, each with 8 wave slots and 512 registers given in eights, and
 * 64 KiB of local memory. Other families are left unknown. */
static void find_occupancy(const char *architecture, kernel_resources *kernel) {
  enum { SIMDS = 4, SLOTS = 8, REGISTERS = 512, GRAIN = 8, WAVE = 64, LOCAL_BYTES = 65536 };
  if (strncmp(architecture, "gfx90a", 6) != 0 && strncmp(architecture, "gfx94", 5) != 0) return;
  int64_t waves = divide_up(kernel->group_size, WAVE), by_slots = (int64_t)SIMDS * SLOTS / waves;
  int64_t by_registers =
      SIMDS * (REGISTERS / (divide_up(most_index(kernel->registers, 1), GRAIN) * GRAIN)) / waves;
  int64_t groups =
      least_index(least_index(by_slots, by_registers), LOCAL_BYTES / most_index(kernel->local_bytes, 1));
  kernel->occupancy = (double)(groups * waves) / (SIMDS * SLOTS);
  TEXT_FORMAT(kernel->occupancy_limit, "%s",
              groups == by_slots       ? "warps"
              : groups == by_registers ? "registers"
                                       : "shared memory");
}

static void read_kernels(node list, const char *architecture, kernel_resources *kernels, int count) {
  size_t size = 0;
  amd_comgr_get_metadata_list_size(list, &size);
  node map;
  for (size_t index = 0;
       index < size && amd_comgr_index_list_metadata(list, index, &map) == AMD_COMGR_STATUS_SUCCESS;
       index++) {
    for (kernel_resources *kernel = kernels; kernel < kernels + count; kernel++) {
      if (strcmp(text_in(map, ".name").text, kernel->name) != 0) continue;
      kernel->registers = number_in(map, ".vgpr_count");
      kernel->scalar_registers = number_in(map, ".sgpr_count");
      kernel->spill_bytes = 4 * number_in(map, ".vgpr_spill_count");
      kernel->private_bytes = number_in(map, ".private_segment_fixed_size");
      kernel->local_bytes = number_in(map, ".group_segment_fixed_size");
      find_occupancy(architecture, kernel);
    }
    amd_comgr_destroy_metadata(map);
  }
}

static void read_code_object(const compiled_program *compiled, const char *architecture,
                             kernel_resources *kernels, int count) {
  amd_comgr_data_t data;
  node root, list;
  if (amd_comgr_create_data(AMD_COMGR_DATA_KIND_EXECUTABLE, &data) != AMD_COMGR_STATUS_SUCCESS) return;
  if (amd_comgr_set_data(data, compiled->image_bytes, compiled->image) == AMD_COMGR_STATUS_SUCCESS &&
      amd_comgr_get_data_metadata(data, &root) == AMD_COMGR_STATUS_SUCCESS) {
    if (amd_comgr_metadata_lookup(root, "amdhsa.kernels", &list) == AMD_COMGR_STATUS_SUCCESS) {
      read_kernels(list, architecture, kernels, count);
      amd_comgr_destroy_metadata(list);
    }
    amd_comgr_destroy_metadata(root);
  }
  amd_comgr_release_data(data);
}

static bool resources(const kernel_source *source, const char *architecture, kernel_resources *kernels,
                      int count, failure *why) {
  compiled_program compiled;
  if (!gpu_compile(source, architecture, &compiled, why)) return false;
  read_code_object(&compiled, architecture, kernels, count);
  free(compiled.image);
  free(compiled.log);
  for (int i = 0; i < count; i++)
    if (kernels[i].registers < 0)
      return FAIL(why, FAILURE_CHECK, "the code object does not describe kernel %s", kernels[i].name);
  return true;
}

const compiler compiler_entry = {BACKEND_VERSION, resources};
