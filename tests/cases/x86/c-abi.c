#include <stdio.h>

struct big { long a, b, c; int d; } times_eleven(struct big);
struct point { float x, y; } shear(struct point);
__int128 wide(long, long, long, long, long, __int128, long, __int128);
void say(const char *, ...), pairs(int, ...);

struct big add_ten_times(struct big p, struct big q) {
  return (struct big){p.a + 10 * q.a, p.b + 10 * q.b, p.c + 10 * q.c, p.d + 10 * q.d};
}

__int128 wide_in_c(long a, long b, long c, long d, long e, __int128 x, long f, __int128 y) { return x - y + e + f; }

int main(void) {
  struct big big = {1, 2, 3, 4}, more = times_eleven(big);
  printf("%ld %ld %ld %d, %ld %ld %ld %d\n", more.a, more.b, more.c, more.d, big.a, big.b, big.c, big.d);
  struct point point = shear((struct point){2, 2.5});
  printf("%g %g\n", point.x, point.y);
  __int128 high = (__int128)1 << 64, result = wide(0, 0, 0, 0, 1, 3 * high + 5, 2, 8 * high + 9);
  printf("%ld %ld\n", (long)(result >> 64), (long)result);
  say("%d %s %g %d %d %d %d %g\n", 1, "two", 3.5, 4, 5, 6, 7, 8.5);
  pairs(9, 1.5, 2, 3.5, 4, 5.5, 6, 7.5, 8, 9.5, 10, 11.5, 12, 13.5, 14, 15.5, 16, 17.5, 18);
}
