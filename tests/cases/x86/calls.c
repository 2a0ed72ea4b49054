#include <stdbool.h>
#include <stdio.h>

typedef long function(long);
struct pair { long quotient, remainder; } divide(long, long);
struct mixed { long n; double x; } mixed(double, long);
struct four { int a; double b; long c; signed char d; } four(int, double, long, signed char);
void forward(int, signed char, long, long, long, long, long, long, double, float, double, double, double, double,
             double, double, double, double);
double sum_of_four(void);
long twice(function *, long);
function *pick(bool);

void receive(long a, long b, long c, long d, long e, long f, int g, int h, double x0, double x1, double x2,
             double x3, double x4, double x5, double x6, double x7, float x8, double x9, int flag) {
  printf("received %ld %ld %ld %ld %ld %ld %d %d, ", a, b, c, d, e, f, g, h);
  printf("%g %g %g %g %g %g %g %g %g %g, %s\n", x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, flag == 1 ? "true" : "?");
}

struct four four_from_c(void) { return four(1, 2.5, 3, 4); }

int main(void) {
  forward(8, -7, 6, 5, 4, 3, 2, 1, 9.5, 8.5, 7.5, 6.5, 5.5, 4.5, 3.5, 2.5, 1.5, 0.5);
  printf("%ld %ld\n", divide(100, 7).quotient, divide(100, 7).remainder);
  printf("%ld %g\n", mixed(1.5, 3).n, mixed(1.5, 3).x);
  struct four all = four_from_c();
  printf("%d %g %ld %d\n", all.a, all.b, all.c, all.d);
  printf("%g\n", sum_of_four());
  printf("%ld %ld\n", twice(pick(true), 3), twice(pick(false), -9));
}
