/* The pointwise physics, a piece at a time, over arrays that fit in the first cache. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

enum { PIECE_CELLS = 256 };

typedef struct {
  const char *name; /* null ends the list */
  void (*run)(void);
} physics_piece;

extern const physics_piece physics_pieces[];

void pieces_prepare(void);

#ifdef __cplusplus
}
#endif
