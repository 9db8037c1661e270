#pragma once

#define EULERMARK_VERSION "0.2.0"

/* The build makes these. */
extern const char build_commit[], build_compiler[], build_flags[];
