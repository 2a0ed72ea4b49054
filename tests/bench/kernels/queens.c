// Placing queens by backtracking: recursion, and values that live across calls.

#include <stdio.h>

static long count(unsigned all, unsigned columns, unsigned rising, unsigned falling) {
  if (columns == all) return 1;
  long ways = 0;
  for (unsigned open = all & ~(columns | rising | falling); open; open &= open - 1) {
    unsigned square = open & -open;
    ways += count(all, columns | square, (rising | square) << 1, (falling | square) >> 1);
  }
  return ways;
}

int main(void) { printf("%ld\n", count((1 << 13) - 1, 0, 0, 0)); }
