#pragma once

/* A loop that is unrolled, so that the arrays it indexes can live in registers. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares n */
#define EACH(n, count) UNROLL for (int n = 0; n < (count); n++)
