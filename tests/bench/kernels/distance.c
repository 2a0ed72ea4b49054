// Edit distance by dynamic programming: minima that want conditional moves.

#include <stdio.h>

enum { LENGTH = 5000 };

static char first[LENGTH], second[LENGTH];
static int rows[2][LENGTH + 1];

int main(void) {
  unsigned seed = 11;
  for (int i = 0; i < LENGTH; i++) {
    seed = seed * 69069 + 1;
    first[i] = "acgt"[seed >> 30];
    second[i] = "acgt"[seed >> 20 & 3];
    rows[0][i + 1] = i + 1;
  }
  for (int i = 0; i < LENGTH; i++) {
    int *above = rows[i % 2], *row = rows[1 - i % 2];
    row[0] = i + 1;
    for (int j = 0; j < LENGTH; j++) {
      int replace = above[j] + (first[i] != second[j]), insert = row[j] + 1, delete = above[j + 1] + 1;
      int best = insert < delete ? insert : delete;
      row[j + 1] = replace < best ? replace : best;
    }
  }
  printf("%d\n", rows[LENGTH % 2][LENGTH]);
}
