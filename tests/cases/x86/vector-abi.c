#include <stdarg.h>
#include <stdio.h>

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));
typedef struct { _Alignas(16) long words[4]; } i256;
typedef struct { _Alignas(128) int lanes[32]; } long_vector;

ints many(ints, ints, ints, ints, ints, ints, ints, ints, double, ints);
doubles variadic(doubles);
ints odd_shapes(ints low, ints high, ints mask, floats three, long one, long x, long y, long z);
i256 wide(long a, long b, long w0, long w1, long w2, long w3);
long_vector in_memory(int lane);
short three_shorts(short, short, short);

ints c_many(ints a, ints b, ints c, ints d, ints e, ints f, ints g, ints h, double x, ints i) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + (int)x * i;
}

doubles c_variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  doubles sum = {0, 0};
  while (count--) sum += va_arg(list, doubles);
  va_end(list);
  return sum;
}

void c_odd_shapes(ints low, ints high, ints mask, floats three, long one, long x, long y, long z) {
  mask &= 1;
  printf("%d %d, %d%d%d%d, %g, %ld, %ld %ld %ld\n", low[1], high[3], mask[0], mask[1], mask[2], mask[3], three[2], one,
         x, y, z);
}

i256 c_wide(long a, long b, long w0, long w1, long w2, long w3) { return (i256){{w0 + a, w1 - b, w2, w3}}; }

int main(void) {
  ints v = {1, 10, 100, 1000};
  ints r = many(v, v + 1, v * v, v - 3, -v, v * 7, v ^ 5, v << 2, 20, v + 9);
  printf("%d %d %d %d\n", r[0], r[1], r[2], r[3]);
  doubles d = variadic((doubles){1, 2});
  printf("%g %g\n", d[0], d[1]);
  r = odd_shapes(v, v + 1, (ints){-1, 0, 0, 1}, (floats){1, 2, 3}, 41, 2, 3, 4) & 1;
  printf("%d%d%d%d\n", r[0], r[1], r[2], r[3]);
  i256 w = wide(100, 2000, 2, 3, 5, 7);
  printf("%ld %ld %ld %ld\n", w.words[0], w.words[1], w.words[2], w.words[3]);
  long_vector m = in_memory(30);
  printf("%d %d %d\n", m.lanes[0], m.lanes[30], m.lanes[31]);
  printf("%d\n", three_shorts(5, 6, 7));
}
