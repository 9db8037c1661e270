#include "harness/run/kept_groups.h"

#include "harness/workloads/workload.h"
#include "support/safe_file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_SIDE = 1 << 16 };

typedef struct {
  char text[256];
} group_key;

groups_path kept_groups_path(void) {
  const char *named = getenv("EULERMARK_GROUPS"), *folder = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
  groups_path path = {""};
  if (named)
    TEXT_FORMAT(path.text, "%s", named);
  else if (folder && *folder)
    TEXT_FORMAT(path.text, "%s/eulermark/groups.json", folder);
  else if (home && *home)
    TEXT_FORMAT(path.text, "%s/.config/eulermark/groups.json", home);
  return path;
}

short_text text_of_group(const int group[3]) {
  const int64_t sides[3] = {group[0], group[1], group[2]};
  return group[0] ? text_of_extents(sides, group[2] ? 3 : group[1] ? 2 : 1) : (short_text){"default"};
}

bool kept_groups_cover(const trial *plan) {
  const target *first = &plan->targets[0];
  for (int i = 1; i < plan->local_parts; i++)
    if (plan->targets[i].kind != first->kind || strcmp(plan->targets[i].info.name, first->info.name) != 0)
      return false;
  return plan->job.kind == &EULER_WORKLOAD && plan->settings.variant == VARIANT_FUSED &&
         target_is_backend(first);
}

static group_key key_of(const trial *plan) {
  group_key key;
  TEXT_FORMAT(key.text, "%s, %s, %dD, fp%d, %s", BACKEND_NAMES[plan->targets[0].kind],
              plan->targets[0].info.name, plan->job.mesh.dimensions, 8 * plan->job.real_bytes,
              plan->job.flow.integrator == EULERMARK_HANCOCK ? "hancock" : "runge-kutta");
  return key;
}

/* A file that is not there is an empty object. */
static json_t *load(const char *path, failure *why) {
  json_error_t error = {0};
  json_t *kept = access(path, F_OK) == 0 ? json_load_file(path, 0, &error) : json_object();
  if (json_is_object(kept)) return kept;
  failure_set(why, FAILURE_INPUT, "%s:%d: %s; remove the file, and tune again", path, kept ? 1 : error.line,
              kept ? "it is not a JSON object" : error.text);
  json_decref(kept);
  return NULL;
}

static bool take_group(const json_t *value, int group[3], failure *why) {
  int64_t sides[3];
  int count = 0;
  if (!json_is_string(value)) return FAIL(why, FAILURE_INPUT, "it is not a string such as \"32x12\"");
  if (!text_to_extents(json_string_value(value), sides, &count, why)) return false;
  for (int axis = 0; axis < count; axis++) group[axis] = (int)least_index(sides[axis], LONGEST_SIDE);
  return true;
}

bool kept_groups_apply(trial *plan, failure *why) {
  if (plan->settings.group[0] || !kept_groups_cover(plan)) return true;
  groups_path path = kept_groups_path();
  json_t *kept = load(path.text, why);
  if (!kept) return false;
  const json_t *value = json_object_get(kept, key_of(plan).text);
  bool taken = !value || take_group(value, plan->settings.group, why) ||
               FAIL_WITHIN(why, "%s: '%s'", path.text, key_of(plan).text);
  json_decref(kept);
  return taken;
}

/* What fails here shows when the file is opened. */
static void make_folders(const char *path) {
  groups_path folder;
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    TEXT_FORMAT(folder.text, "%.*s", (int)(slash - path), path);
    mkdir(folder.text, 0777);
  }
}

bool kept_groups_store(const char *path, const trial *plan, failure *why) {
  json_t *kept = load(path, why);
  if (!kept) return false;
  if (plan->settings.group[0])
    json_object_set_new(kept, key_of(plan).text, json_string(text_of_group(plan->settings.group).text));
  else
    json_object_del(kept, key_of(plan).text);
  make_folders(path);
  safe_file file;
  bool opened = safe_file_open(&file, path, why);
  if (opened) {
    json_dumpf(kept, file.stream, JSON_INDENT(2) | JSON_SORT_KEYS);
    fputc('\n', file.stream);
  }
  json_decref(kept);
  return opened && safe_file_close(&file, true, why);
}
