#include <stdio.h>

struct grid { int *base; long rows, columns; } numbered(long, long);
#define SPREAD(grid) grid.base, grid.rows, grid.columns
void release(int *, long, long), odd_columns(int *, long, long, int *);
int through_a_shelf(int *, long, long, long), copied(int *, long, long);
long swapped(int *, long, long, int *, long, long, long, long);

int main(void) {
  struct grid grid = numbered(3, 5), other = numbered(7, 2);
  int out[6];
  printf("%ldx%ld %d\n", grid.rows, grid.columns, (long)grid.base % 64 ? -1 : grid.base[13]);
  printf("%d %d\n", through_a_shelf(SPREAD(grid), 0), through_a_shelf(SPREAD(grid), 1));
  odd_columns(SPREAD(grid), out);
  printf("%d %d %d %d %d %d\n", out[0], out[1], out[2], out[3], out[4], out[5]);
  printf("%ld %d\n", swapped(SPREAD(grid), SPREAD(other), 3, 1), copied(SPREAD(grid)));
  release(SPREAD(grid));
}
