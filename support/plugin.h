/* Shared objects that are loaded on demand, so that the program starts without their libraries. */
#pragma once

#include "support/failure.h"

/* Finds `symbol` in NAME.so, in the folder lib/ beside the executable. Plugins stay loaded. */
const void *plugin_load(const char *name, const char *symbol, int dlopen_flags, failure *why);

const void *plugin_load_file(const char *path, const char *symbol, int dlopen_flags, failure *why);
