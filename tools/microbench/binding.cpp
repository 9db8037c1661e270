// Hands the pieces to Google Benchmark, which has no C interface. An item is one cell or face.
#include "tools/microbench/pieces.h"

#include <benchmark/benchmark.h>

static void time_piece(benchmark::State &state, const physics_piece *piece) {
  while (state.KeepRunning()) piece->run();
  state.SetItemsProcessed(state.iterations() * PIECE_CELLS);
}

int main(int argc, char **argv) {
  pieces_prepare();
  for (const physics_piece *piece = physics_pieces; piece->name; piece++)
    benchmark::RegisterBenchmark(piece->name, time_piece, piece);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
