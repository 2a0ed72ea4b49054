#include <stdio.h>

long scoped(long, long), repeated(long, long), kept(long);
void aligned(long, long, long, long, long, long, long, long, long);

void touch(long *cells, long size) { cells[0] = cells[size - 1] = -1; }

void report(char *fixed, char *sized, long size, long a, long b, long c, long d, long e, long f, long g, long h) {
  int sized_is_right = (long)sized % 64 == 0 && size == 5 && *sized == 42;
  printf("aligned %d %d, sum %ld\n", (long)fixed % 128 == 0, sized_is_right, a + b + c + d + e + f + g + h);
}

int main(void) {
  printf("scoped %ld\n", scoped(1000000, 501));
  printf("repeated %ld\n", repeated(1000000, 77));
  printf("kept %ld\n", kept(3));
  aligned(5, 1, 2, 3, 4, 5, 6, 7, 8);
}
