// Conway's Life on a torus: byte arrays in two dimensions, and remainders by a constant.

#include <stdio.h>

enum { SIDE = 90, GENERATIONS = 1500 };

static unsigned char boards[2][SIDE][SIDE];

static void advance(unsigned char from[SIDE][SIDE], unsigned char to[SIDE][SIDE]) {
  for (int row = 0; row < SIDE; row++) {
    int up = (row + SIDE - 1) % SIDE, down = (row + 1) % SIDE;
    for (int column = 0; column < SIDE; column++) {
      int left = (column + SIDE - 1) % SIDE, right = (column + 1) % SIDE;
      int around = from[up][left] + from[up][column] + from[up][right] + from[row][left] + from[row][right] +
                   from[down][left] + from[down][column] + from[down][right];
      to[row][column] = around == 3 || (around == 2 && from[row][column]);
    }
  }
}

int main(void) {
  unsigned seed = 7, alive = 0;
  for (int cell = 0; cell < SIDE * SIDE; cell++) {
    seed = seed * 69069 + 1;
    boards[0][cell / SIDE][cell % SIDE] = seed >> 30 == 0;
  }
  for (int generation = 0; generation < GENERATIONS; generation++)
    advance(boards[generation & 1], boards[~generation & 1]);
  for (int cell = 0; cell < SIDE * SIDE; cell++) alive += boards[0][cell / SIDE][cell % SIDE];
  printf("%u\n", alive);
}
