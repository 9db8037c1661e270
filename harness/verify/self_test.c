#include "harness/verify/self_test.h"

#include "harness/verify/faults.h"
#include "harness/workloads/workload.h"

#include <inttypes.h>

static const char ROUGH[] = "[grid]\ncells=64x40\n[time]\nsteps=6\n[boundary]\ndefault=periodic\n"
                            "[state gas]\ndensity=1\npressure=1\n[noise]\namplitude=0.25\nperiod=13\n";
static const char FAINT_WIND[] =
    "[grid]\ncells=64x40\n[time]\nsteps=6\n[state gas]\ndensity=1\nvelocity=1e-310 0\npressure=1\n";

typedef enum {
  PLAIN,
  FUSED,
  TWO_PARTS,
  TOLERANT,
  TOLERANT_FP32,
  TIMED,
  BY_TILING,
  BY_CONES,
  BY_RELAY,
  FAINT
} setting;

/* The report of each must hold `address`; with none, the run must pass. */
typedef struct {
  const char *name;
  fault planted;
  setting how;
  const char *address, *kernel;
} planting;

static const planting PLANTED[] = {
    {"no fault", FAULT_NONE, PLAIN, NULL},
    {"no fault, timed", FAULT_NONE, TIMED, NULL},
    {"no fault, in two parts", FAULT_NONE, TWO_PARTS, NULL},
    {"no fault, by tolerance", FAULT_NONE, TOLERANT, NULL},
    {"one ulp in one cell", FAULT_ONE_ULP, PLAIN,
     "step 3, stage 2, kernel update_later, energy at (17, 9), 1 ulps; 1 cells"},
    {"a stale ghost layer", FAULT_STALE_GHOSTS, PLAIN, "step 3, stage 1, kernel muscl_minmod, x slope"},
    {"a skipped last row", FAULT_SKIPPED_ROW, PLAIN,
     "step 1, stage 2, kernel update_later, density at (0, 39)"},
    {"an empty kernel", FAULT_EMPTY_KERNEL, PLAIN, "step 3, stage 1, kernel hllc_y"},
    {"NaN in one cell", FAULT_NAN, PLAIN, "step 3, stage 2, kernel update_later, energy at (17, 9)"},
    {"an unwritten output", FAULT_UNWRITTEN_OUTPUT, PLAIN, "step 0, energy at (0, 0)"},
    {"contraction", FAULT_CONTRACTION, PLAIN, "kernel primitives, primitive pressure at"},
    {"flushed subnormals", FAULT_FLUSHED_SUBNORMALS, FAINT,
     "step 1, stage 2, kernel update_later, momentum_x at (0, 0)"},
    {"fp32 for fp64", FAULT_FP32, PLAIN, "step 1, stage 2, kernel update_later, density at (0, 0)"},
    {"a wrong time step", FAULT_WRONG_TIME_STEP, PLAIN, "step 1, time step"},
    {"a skipped step", FAULT_SKIPPED_STEP, PLAIN, "step 3, stage 2, kernel update_later"},
    {"work deferred into the read-back", FAULT_DEFERRED_WORK, TIMED,
     "deferred into the read-back after step 200"},
    {"an error at a tile seam", FAULT_TILE_SEAM, FUSED, "40 cells, at a tile seam"},
    {"a dropped halo message", FAULT_DROPPED_HALO, TWO_PARTS, "at a part's edge"},
    {"swapped halo messages", FAULT_SWAPPED_HALO, TWO_PARTS, "at a part's edge"},
    {"fp32 for fp64, by tolerance", FAULT_FP32, TOLERANT, "step 1, density at (0, 0)"},
    {"a wrong limiter, by tolerance in fp32", FAULT_WRONG_LIMITER, TOLERANT_FP32, "step 1, density at"},
    {"one ulp, by tiling", FAULT_ONE_ULP, BY_TILING,
     "step 3, stage 2, kernel update_later, energy at (17, 9)"},
    {"one ulp, by relay", FAULT_ONE_ULP, BY_RELAY, "step 3, stage 2, kernel update_later, energy at (17, 9)"},
    {"a skipped last row, by cones", FAULT_SKIPPED_ROW, BY_CONES,
     "step 1, stage 2, kernel update_later, density at (0, 39)"},
    {"a crash", FAULT_CRASH, PLAIN, "it crashed"},
    {"a hang", FAULT_HANG, PLAIN, "it did not end"},
    {"a changed rounding mode", FAULT_ROUNDING_MODE, PLAIN, "changed the floating-point mode"},
};

static experiment arrange(const laboratory *lab, const planting *row, const flow_case *flow,
                          placement *place) {
  setting how = row->how;
  *place = (placement){
      how == TWO_PARTS ? 2 : 1, {{TARGET_SERIAL, -1, .weight = 0}, {TARGET_SERIAL, -1, .weight = 0}}, true};
  experiment request = {
      flow,
      NO_OVERRIDES,
      place,
      {how == TIMED ? TRIAL_BENCH : TRIAL_VERIFY,
       how == FUSED || flow->kind != &EULER_WORKLOAD || case_has_mesh(flow) ? VARIANT_FUSED : VARIANT_STAGED,
       lab->catalog.options, .group = {how == FUSED ? 32 : 0}, .repeats = 5,
       .timeout = row->planted == FAULT_HANG ? 0.2 : 0,
       .check = how == BY_TILING  ? CHECK_TILING
                : how == BY_CONES ? CHECK_CONES
                : how == BY_RELAY ? CHECK_RELAY
                                  : CHECK_AUTO,
       .planted = fault_plant(row->planted, row->kernel)}};
  request.changes.fast_math = how == TOLERANT || how == TOLERANT_FP32;
  if (how == TOLERANT_FP32) {
    request.changes.real_bytes = 4;
    request.changes.limiter = EULERMARK_VAN_LEER;
    request.settings.planted.wrap_backend = NULL;
  }
  if (how == TIMED) request.changes.steps = 200;
  if (how == BY_TILING || how == BY_RELAY) request.changes.steps = FAULT_STEP;
  return request;
}

static void describe(const trial *plan, const result *found, check_outcome *check) {
  const mismatch *first = &found->first;
  if (!first->found) {
    TEXT_FORMAT(check->detail, "%s",
                found->verdict <= VERDICT_SKIPPED ? found->why.message : VERDICT_NAMES[found->verdict]);
    return;
  }
  TEXT_FORMAT(check->detail, "step %" PRId64 ", ", first->step);
  if (first->stage) TEXT_APPEND(check->detail, "stage %d, kernel %s, ", first->stage, first->kernel);
  TEXT_APPEND(check->detail, "%s%s%s, %.3g ulps; %" PRId64 " cells, %s", first->field,
              first->has_cell ? " at " : "",
              first->has_cell ? text_of_cell(first->cell, plan->job.points.dimensions).text : "",
              ulps_between(first->expected, first->value, plan->job.real_bytes), first->extent.differing,
              comparison_cluster(&first->extent));
}

static bool can_contract(const trial *plan) {
#ifdef __x86_64__
  return strcmp(plan->targets[0].info.architecture, "base") != 0;
#else
  return true;
#endif
}

static void try_fault(laboratory *lab, const check_log *log, const char *text, const planting *row) {
  flow_case flow;
  placement place;
  trial plan;
  result found;
  case_parse(text, "self-test", &flow, &found.why);
  experiment request = arrange(lab, row, &flow, &place);
  experiment_run(lab, &request, &plan, &found);

  check_outcome check = {
      .bound = 1, .is_least = true, .skipped = row->planted == FAULT_CONTRACTION && !can_contract(&plan)};
  if (plan.job.kind != &EULER_WORKLOAD) TEXT_FORMAT(check.name, "%s: ", plan.job.kind->name);
  TEXT_APPEND(check.name, "%s%s%s", row->address ? "catches " : "passes ", row->name,
              row->kernel ? row->kernel : "");
  describe(&plan, &found, &check);
  check.value = row->address ? found.verdict == VERDICT_FAILED && strstr(check.detail, row->address)
                             : result_is_verified(&found);
  if (check.skipped) TEXT_FORMAT(check.detail, "this ISA level has no fused multiply-add to contract into");
  log->note(log->context, &check);
}

/* Faults that need no knowledge of a workload's arrays. */
static void try_workload(laboratory *lab, const check_log *log, const workload *kind) {
  const char *text = kind->self_test_case;
  try_fault(lab, log, text, &(planting){"no fault, in two parts", FAULT_NONE, TWO_PARTS, NULL, NULL});
  try_fault(lab, log, text,
            &(planting){"one ulp in one value", FAULT_WRONG_READ, PLAIN, ", 1 ulps; 1 cells", NULL});
  for (const char *const *kernel = kind->self_test_kernels; *kernel; kernel++) {
    /* The last stage also finds the signal speeds, so the next step has no length without it. */
    const char *address = strcmp(*kernel, "stage_last") == 0 ? "inf as the length of step 4" : " ulps; ";
    try_fault(lab, log, text,
              &(planting){"missed launches of ", FAULT_MISSED_LAUNCH,
                          strcmp(*kernel, "unpack") == 0 ? TWO_PARTS : PLAIN, address, *kernel});
  }
}

void self_test_run(laboratory *lab, const check_log *log) {
  for (const planting *row = PLANTED; row < PLANTED + COUNT_OF(PLANTED); row++)
    try_fault(lab, log, row->how == FAINT ? FAINT_WIND : ROUGH, row);
  for (int i = 0; workload_at(i); i++)
    if (workload_at(i)->self_test_case) try_workload(lab, log, workload_at(i));
}
