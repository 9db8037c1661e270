/* What the tests share: cmocka, a shell to run the program in, and seeded random numbers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "harness/output/record.h"
#include "harness/verify/check.h"

#include <stdio.h>
#include <stdlib.h>

/* A failure jumps out of the test, which cmocka 1 does not tell the compiler. */
#undef fail
#define fail() (_fail(__FILE__, __LINE__), __builtin_unreachable())

/* The sanitizers make a run several times slower. */
#ifdef __SANITIZE_ADDRESS__
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

#define TEST(name) static void name(void **unused)
#define RUN_TESTS(...)                                                                                       \
  int main(void) {                                                                                           \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                                         \
    return cmocka_run_group_tests(tests, open_scratch, close_scratch);                                       \
  }
#define T cmocka_unit_test

#define assert_near(value, expected, slack)                                                                  \
  do {                                                                                                       \
    double got = (value), wanted = (expected);                                                               \
    if (!(fabs(got - wanted) <= (slack)))                                                                    \
      fail_msg("%s is %.17g, not within %g of %.17g", #value, got, (double)(slack), wanted);                 \
  } while (0)
#define assert_contains(text, part)                                                                          \
  do {                                                                                                       \
    if (!strstr(text, part)) fail_msg("no \"%s\" in:\n%s", part, text);                                      \
  } while (0)
#define skip_unless(condition, reason)                                                                       \
  do {                                                                                                       \
    if (!(condition)) {                                                                                      \
      printf("skipped: %s: %s\n", __func__, reason);                                                         \
      skip();                                                                                                \
    }                                                                                                        \
  } while (0)

/* These let Open MPI run as root, on few cores, in a container. Other MPIs ignore them. */
#define MPIRUN                                                                                               \
  "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "           \
  "OMPI_MCA_pml=ob1 "                                                                                        \
  "OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1 timeout 200 "       \
  "${MPIRUN:-mpirun} "
#define NEEDS_MPI()                                                                                          \
  skip_unless(succeeds("test -f $B/lib/network-mpi.so && command -v ${MPIRUN:-mpirun}"),                     \
              "MPI is not installed")

int open_scratch(void **unused);
int close_scratch(void **unused);

/* It lasts until the next command. `record` is the output, if that is JSON. */
typedef struct {
  char *out, *err;
  json_t *record;
} outcome;

/* Runs a shell command in which $E is the program, $B its build folder and $T a scratch folder, and fails the
 * test unless it ends with `status`. */
const outcome *expect(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool succeeds(const char *command);
bool has_backend(const char *name);

void write_scratch(const char *name, const char *text);

/* The caller frees it. */
char *read_scratch(const char *name, size_t *size);

const json_t *result_at(const outcome *ran, size_t index);

/* Follows a path such as "totals.mass". */
const json_t *member_at(const json_t *object, const char *path);
double number_at(const json_t *object, const char *path);
const char *text_at(const json_t *object, const char *path);
const json_t *kernel_named(const json_t *result, const char *name);

/* There are `count` results, and each has this verdict. */
void assert_verdicts(const outcome *ran, size_t count, const char *verdict);

/* They are all bitwise, and have this digest; an empty one is taken from the first. */
void assert_one_digest(const outcome *ran, size_t count, short_text *digest);

/* For a `check_log` whose context is an int: fails the test unless the check passed, and counts it. */
void require_pass(void *count, const check_outcome *check);

int random_below(int limit);
double random_between(double low, double high);
