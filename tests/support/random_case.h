#pragma once

#include <stdbool.h>

/* Writes $T/random.ini: a rough flow with random boundaries and perhaps obstacles and patches, on cells that
 * are not square. */
void write_random_case(int dimensions, const int cells[3], bool with_options);
