#include <complex.h>
#include <stdio.h>

typedef _Float16 Half;
typedef _Float128 Quad;

long double spilled(long, long, long, long, long, long, long, long double, long, double);
long double complex rotated(long double, long double);
Half vectors(Half, Quad, Half, Quad, Half, Quad, Half, Quad, Half, Quad, Half);
long double variadic(long, long, long, long, long, long, long, ...);
void fibonacci(void);
Half add_atomically(Half *, Half);

long double c_spilled(long a, long b, long c, long d, long e, long f, long g, long double x, long h, double y) {
  printf("%ld %ld %ld %ld %ld %ld %ld %.22Lg %ld %g\n", a, b, c, d, e, f, g, x, h, y);
  return x;
}

long double complex c_complex(long double real, long double imaginary) { return CMPLXL(real, imaginary); }

Quad c_vectors(Half a, Quad b, Half c, Quad d, Half e, Quad f, Half g, Quad h, Half i, Quad j, Half k) {
  int all[] = {a, b, c, d, e, f, g, h, i, j, k};
  for (int position = 0; position < 11; position++) printf("%d%c", all[position], position < 10 ? ' ' : '\n');
  return j + k;
}

int main(void) {
  printf("%.22Lg\n", spilled(1, 2, 3, 4, 5, 6, 7, 0.1L, 8, 0.25));
  long double complex number;
  for (int trip = 0; trip < 9; trip++) number = rotated(3, 4);
  printf("%Lg %Lg\n", creall(number), cimagl(number));
  printf("%g\n", (double)vectors(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  printf("%Lg\n", variadic(1, 2, 3, 4, 5, 6, 7, 8.0L, 0.25L));
  fibonacci();
  Half cell = 1.5;
  Half old = add_atomically(&cell, 2);
  printf("%g %g\n", (double)old, (double)cell);
}
