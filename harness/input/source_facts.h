/* What tools/source-facts found in the sources of this build. */
#pragma once

/* SHA-256 of all the C that the program and its backends are made from. */
extern const char source_hash[];

/* JSON: for each port, its "lines" of code, and those "changed" from its serial code. */
extern const char source_lines[];
