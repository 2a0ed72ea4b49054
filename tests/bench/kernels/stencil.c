// Heat on a plate: floats, scaled addresses and loads that can be folded.

#include <stdio.h>

enum { SIDE = 128, STEPS = 3000 };

static float plates[2][SIDE * SIDE];

static void diffuse(const float *from, float *to, int side) {
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      int at = y * side + x;
      to[at] = 0.6f * from[at] + 0.1f * (from[at - 1] + from[at + 1] + from[at - side] + from[at + side]);
    }
}

int main(void) {
  for (int at = 0; at < SIDE * SIDE; at++) plates[0][at] = plates[1][at] = 1 + at * 37 % 101;
  for (int step = 0; step < STEPS; step++) diffuse(plates[step & 1], plates[~step & 1], SIDE);
  printf("%.5f\n", plates[0][SIDE * SIDE / 2 + 5]);
}
