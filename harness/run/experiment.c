#include "harness/run/experiment.h"

#include "harness/measure/device_limits.h"
#include "harness/run/cut.h"
#include "harness/run/kept_groups.h"
#include "harness/workloads/workload.h"
#include "support/host.h"

#include <inttypes.h>
#include <unistd.h>

static bool same_device(const target *a, const target *b) {
  return a->kind == b->kind && a->index == b->index;
}

/* OpenMP parts share the cores, among ranks too where the launcher has not bound them. */
static void share_threads(trial *plan) {
  int sharing = 0,
      unbound_ranks = host_core_count() == sysconf(_SC_NPROCESSORS_ONLN) ? trial_node_ranks(plan) : 1;
  if (plan->settings.options.threads > 0) return;
  for (int i = 0; i < plan->local_parts; i++)
    sharing += plan->targets[i].kind == TARGET_OPENMP ? unbound_ranks : 0;
  for (int i = 0; i < plan->local_parts && sharing > 1; i++) {
    int *threads = &plan->targets[i].info.units;
    if (plan->targets[i].kind == TARGET_OPENMP)
      *threads = (int)least_index(*threads, most_index(host_core_count() / sharing, 1));
  }
}

static bool resolve_targets(laboratory *lab, trial *plan, failure *why) {
  for (int i = 0; i < plan->local_parts; i++) {
    int alike = 0, before = 0;
    for (int other = 0; other < plan->local_parts; other++) {
      alike += plan->targets[other].kind == plan->targets[i].kind;
      before += plan->targets[other].kind == plan->targets[i].kind && other < i;
    }
    if (!target_resolve(&lab->catalog, world()->node_rank * alike + before, &plan->targets[i], why))
      return false;
    plan->tolerant = plan->tolerant || plan->targets[i].claims_tolerance;
  }
  share_threads(plan);
  return true;
}

/* Enough cells to leave the caches and fill the device, but a few seconds' work even for the slowest. */
static int64_t benchmark_side(const trial *plan, const experiment *request) {
  const workload *kind = workload_of(request->flow, &request->changes);
  const target *first = &plan->targets[0];
  int dimensions = request->flow->dimensions;
  bool native = first->kind == TARGET_SERIAL || first->kind == TARGET_OPENMP;
  int64_t side = kind->benchmark_sides[first->info.is_gpu      ? 3
                                       : !native               ? 0
                                       : first->info.units < 8 ? 1
                                                               : 2][dimensions == 3];
  if (dimensions == 1) side *= side;
  side = divide_up(side, most_index(request->flow->refinement, 1));
  double box_bytes = kind->box_bytes(request->flow, &request->changes, plan->settings.variant);
  while (side > 4 && pow((double)side, dimensions) * box_bytes > 0.5 * (double)first->info.memory)
    side = side * 3 / 4;
  return side;
}

static bool create_job(const experiment *request, trial *plan, bool has_devices, failure *why) {
  overrides changes = request->changes;
  if (has_devices && request->flow->sized_by_device && changes.cell_counts == 0 && !changes.mesh_path &&
      !*request->flow->mesh_path && plan->settings.kind >= TRIAL_BENCH) {
    double side = (double)benchmark_side(plan, request);
    if (plan->ranks > 1) world_merge(&side, sizeof side, merge_minimum);
    changes.cell_counts = 1;
    changes.cells[0] = (int64_t)side;
  }
  if (!setup_create(request->flow, &changes, &plan->job, why)) return false;
  trial_settings *settings = &plan->settings;
  if (plan->job.kind->choose_layout &&
      !plan->job.kind->choose_layout(&plan->job, settings->variant, settings->layout_is_named,
                                     &settings->layout, why))
    return false;
  return plan->settings.kind < TRIAL_BENCH || plan->job.flow.steps != 0 ||
         FAIL(why, FAILURE_INPUT, "there is nothing to time in 0 steps");
}

static bool cut_grid(trial *plan, const double *weights, failure *why) {
  return cut_create(&plan->job, plan->ranks * plan->local_parts, plan->settings.split, weights,
                    plan->local_parts, &plan->cut, why);
}

static bool cut_by_given_weights(trial *plan, failure *why) {
  double weights[MOST_LOCAL_PARTS];
  for (int i = 0; i < plan->local_parts; i++)
    weights[i] = plan->targets[i].weight > 0 ? plan->targets[i].weight : 1;
  return cut_grid(plan, weights, why);
}

static bool route_halos(trial *plan, failure *why) {
  const target *first = &plan->targets[0];
  bool is_amd = architecture_is_amd(first->info.architecture);
  bool possible = plan->ranks == 1 || (is_amd ? world()->takes_rocm_memory : world()->takes_cuda_memory),
       alike = true;
  for (int i = 0; i < plan->local_parts; i++)
    alike = alike && plan->targets[i].kind == first->kind && plan->targets[i].info.has_addresses;
  plan->direct_halos = possible && alike && plan->settings.halos != HALOS_HOST;
  if (plan->direct_halos || plan->settings.halos != HALOS_DEVICE) return true;
  return FAIL(why, FAILURE_UNAVAILABLE, "--halos device needs %s",
              alike ? "an MPI that takes device memory" : "every part on CUDA, or every part on HIP");
}

/* Parts that share a device, or the host, must fit in it together. */
static bool check_memory(const trial *plan, failure *why) {
  double bytes[MOST_LOCAL_PARTS], on_host = 0;
  for (int i = 0; i < plan->local_parts; i++) {
    const target *place = &plan->targets[i];
    instance part;
    device_choice choice = trial_choice(plan, i);
    const workload *kind = plan->job.kind;
    instance_outline(&part, &plan->job, &plan->cut,
                     (plan->ranks > 1 ? world()->rank : 0) * plan->local_parts + i);
    if (target_is_backend(place) && !kind->tuned->fits(&part.problem, &choice, why)) return false;
    bytes[i] = (double)(place->kind == TARGET_REFERENCE ? kind->reference_bytes(&part.problem)
                                                        : kind->tuned->bytes(&part.problem, &choice));
    double on_device = 0;
    for (int other = 0; other <= i; other++)
      on_device += same_device(&plan->targets[other], place) ? bytes[other] : 0;
    /* A GPU's tables are made on the host too. */
    double described = plan->job.host_bytes * (double)box_size(part.cells);
    on_host += (described + (place->info.is_gpu && described == 0 ? 0 : bytes[i])) * trial_node_ranks(plan);
    if (place->info.is_gpu && on_host > (double)host_available_memory())
      return FAIL(why, FAILURE_INPUT,
                  "too large for the memory: preparing it needs %s, and the host has %s free",
                  text_of_bytes(on_host).text, text_of_bytes((double)host_available_memory()).text);
    double needed = place->info.is_gpu ? on_device : on_host;
    if (needed > (double)place->info.memory && place->kind != TARGET_PORT)
      return FAIL(why, FAILURE_INPUT, "too large for the memory: it needs %s, and %s has %s free",
                  text_of_bytes(needed).text, place->info.name,
                  text_of_bytes((double)place->info.memory).text);
  }
  return true;
}

static bool check_job(const setup *job, failure *why) {
  return !job->kind->check || job->kind->check(job, why);
}

static void start_plan(const experiment *request, trial *plan) {
  *plan = (trial){.settings = request->settings,
                  .ranks = request->ranks ? request->ranks : world()->ranks,
                  .local_parts = request->place->count,
                  .tolerant = request->changes.fast_math,
                  .method = CHECK_NONE};
  memcpy(plan->targets, request->place->targets, sizeof plan->targets);
}

bool experiment_plan_without_device(const experiment *request, trial *plan, failure *why) {
  start_plan(request, plan);
  return create_job(request, plan, true, why) && cut_by_given_weights(plan, why) && check_memory(plan, why);
}

bool experiment_plan(laboratory *lab, const experiment *request, trial *plan, failure *why) {
  start_plan(request, plan);
  failure absent;
  bool has_devices = world_agree(resolve_targets(lab, plan, &absent), &absent);
  if (!world_agree(create_job(request, plan, has_devices, why) &&
                       (cut_by_given_weights(plan, why) || FAIL_WITHIN(why, "%s", request->flow->source)),
                   why))
    return false;
  if (!has_devices) *why = absent;
  if (has_devices &&
      world_agree(kept_groups_apply(plan, why) && route_halos(plan, why) && check_memory(plan, why) &&
                      check_job(&plan->job, why),
                  why) &&
      world_agree(choose_check(lab, plan, why), why))
    return true;
  return why->kind == FAILURE_INPUT && has_devices
             ? FAIL_WITHIN(why, "%s on %s", request->flow->source, target_name(&plan->targets[0]))
             : false;
}

/* A few unchecked steps of the same case, on a grid that is small enough for any one device. */
static double measure_speed(const trial *plan, int local_part) {
  trial alone = {.job = plan->job,
                 .ranks = 1,
                 .local_parts = 1,
                 .targets = {plan->targets[local_part]},
                 .method = CHECK_NONE,
                 .settings = {TRIAL_BENCH, plan->settings.variant, plan->settings.options,
                              .layout = plan->settings.layout, .repeats = 2}};
  overrides changes = NO_OVERRIDES;
  double shrink = fmin(1, pow((alone.targets[0].info.is_gpu ? 0x1p23 : 0x1p19) / (double)plan->job.cells,
                              1.0 / plan->job.mesh.dimensions));
  for (; !*plan->job.flow.mesh_path && changes.cell_counts < plan->job.mesh.dimensions; changes.cell_counts++)
    changes.cells[changes.cell_counts] =
        (int64_t)ceil(shrink * (double)plan->job.mesh.cells[changes.cell_counts]);
  changes.steps = 4;
  changes.real_bytes = plan->job.real_bytes;
  result found = {0};
  if (setup_create(&plan->job.flow, &changes, &alone.job, &found.why) &&
      cut_by_given_weights(&alone, &found.why))
    trial_run(&alone, &found);
  return found.repeats.count > 0 ? (double)alone.job.cells / estimate_of(&found.repeats).low : 1;
}

/* Parts on unlike backends get cells in proportion to their speeds, but never fewer layers than a halo. */
static bool cut_by_measured_weights(trial *plan, failure *why) {
  bool unlike = false;
  for (int i = 0; i < plan->local_parts; i++) {
    if (plan->targets[i].weight > 0) return true;
    unlike = unlike || plan->targets[i].kind != plan->targets[0].kind;
  }
  const int *split = plan->settings.split;
  const int64_t *cells = plan->job.points.cells;
  int64_t layers = split[0] ? cells[split[2] > 1 ? 2 : split[1] > 1]
                            : most_index(cells[0], most_index(cells[1], cells[2]));
  double least_share = (plan->job.halo.depth + 1.0) * plan->ranks / (double)layers,
         spare = 1 - least_share * plan->local_parts;
  if (!unlike || spare <= 0 || (split[0] > 1) + (split[1] > 1) + (split[2] > 1) > 1) return true;

  double weights[MOST_LOCAL_PARTS], total = 0;
  for (int i = 0; i < plan->local_parts; i++) {
    weights[i] = measure_speed(plan, i);
    world_merge(&weights[i], sizeof *weights, merge_minimum);
    total += weights[i];
  }
  for (int i = 0; i < plan->local_parts; i++)
    plan->targets[i].weight = weights[i] = least_share + spare * weights[i] / total;
  return world_agree(cut_grid(plan, weights, why) && check_memory(plan, why), why);
}

/* Registers are a nicety here: a profile without them is still a profile. */
static void describe_device(laboratory *lab, const trial *plan, result *found) {
  const device_info *info = &plan->targets[0].info;
  failure unused;
  limits_apply(lab, plan, found);
  if (found->kernels.row_count > 0 && info->has_addresses && world()->rank == 0)
    limits_describe_kernels(plan, info->architecture, &found->kernels, &unused);
}

void experiment_run(laboratory *lab, const experiment *request, trial *plan, result *found) {
  *found = (result){0};
  if (experiment_plan(lab, request, plan, &found->why) && cut_by_measured_weights(plan, &found->why) &&
      world_agree(provide_oracle(lab, plan, &found->why), &found->why)) {
    plan->devices = &lab->devices;
    device_census(plan->targets, plan->local_parts, &lab->devices);
    trial_run(plan, found);
    describe_device(lab, plan, found);
  } else if (found->why.kind == FAILURE_UNAVAILABLE) {
    found->verdict = VERDICT_SKIPPED;
  }
  if (found->verdict == VERDICT_BITWISE && request->golden && found->digest != request->golden) {
    found->verdict = VERDICT_FAILED;
    failure_set(&found->why, FAILURE_CHECK,
                "it agrees with this build's reference, but the golden digest is %016" PRIx64,
                request->golden);
  }
}

void laboratory_release(laboratory *lab) {
  oracle_release(lab->expected);
  lab->expected = NULL;
}
