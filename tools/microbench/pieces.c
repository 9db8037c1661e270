#include "tools/microbench/pieces.h"

#include "kernels/cpu/dialect.h"
#include "reference/physics/hllc.h"
#include "reference/physics/muscl.h"
#include "reference/physics/update.h"

enum { SPACING = PIECE_CELLS + 16 };

static _Alignas(64) real input[VARIABLES * SPACING], output[VARIABLES * SPACING];
static scheme method;

/* The numbers are physical whether they are read as conserved or as primitive. */
void pieces_prepare(void) {
  method = (scheme){{(real)1.4, (real)0.4, (real)2.5}, {1, 1, 1}};
  for (unsigned i = 0; i < VARIABLES * SPACING; i++) {
    real noise = (real)(i * 2654435761U >> 24) / 512;
    input[i] = i / SPACING == DENSITY || i / SPACING == ENERGY ? 1 + noise : noise - (real)0.25;
  }
}

#define AT(offset) load_state(input, SPACING, i + (offset))
#define PIECE(name, value)                                                                                   \
  static void run_##name(void) {                                                                             \
    EACH_LANE (i, 0, PIECE_CELLS) store_state(output, SPACING, i, value);                                    \
    __asm__ volatile("" ::"r"(output) : "memory");                                                           \
  }

PIECE(hllc, hllc_flux(AT(0), AT(1), 0, method.gas, 0))
PIECE(minmod, limited_slope(AT(0), AT(1), AT(2), 0, EULERMARK_MINMOD, 0))
PIECE(van_leer, limited_slope(AT(0), AT(1), AT(2), 0, EULERMARK_VAN_LEER, 0))
PIECE(mc, limited_slope(AT(0), AT(1), AT(2), 0, EULERMARK_MC, 0))
PIECE(primitive, primitive(AT(0), method.gas, 0))
PIECE(signal_speed, (state){{signal_speed(AT(0), AT(0), method, 0)}})

const physics_piece physics_pieces[] = {{"hllc", run_hllc},
                                        {"minmod", run_minmod},
                                        {"van_leer", run_van_leer},
                                        {"mc", run_mc},
                                        {"primitive", run_primitive},
                                        {"signal_speed", run_signal_speed},
                                        {0}};
