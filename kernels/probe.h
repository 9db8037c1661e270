/* The start-up check that a device rounds as IEEE 754 says. */
#pragma once

#include "kernels/session.h"

/* Leaves an error in the session that names the operation at fault. */
void probe_arithmetic(session *self);
