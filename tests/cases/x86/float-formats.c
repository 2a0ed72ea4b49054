#define _GNU_SOURCE
#include <math.h>
#include <stdint.h>
#include <stdio.h>

struct Facts {
  _Bool oeq, one, olt, oge, ugt, ule, uno, normal;
  int64_t integer;
  uint64_t natural;
  double rounded;
};

static const _Float128 values[] = {0,     -0.0,   1,       -2.5,     0.1f128,      1e-6f128, 65504,    -1e9, 0x1p63,
                                   0x1p64, -0x1p63, 1e300,   1e4000f128, 1e-4940f128, INFINITY, -INFINITY, NAN};
enum { COUNT = sizeof values / sizeof *values };

static int same(_Float128 a, _Float128 b) { return a == b ? !signbit(a) == !signbit(b) : a != a && b != b; }

static _Float128 maximum(_Float128 a, _Float128 b) { return a != a || b > a || (a == b && signbit(a)) ? b : a; }

static int64_t saturated(_Float128 a) { return a != a ? 0 : a >= 0x1p63 ? INT64_MAX : a < -0x1p63 ? INT64_MIN : (int64_t)a; }

static uint64_t saturated_unsigned(_Float128 a) { return !(a > 0) ? 0 : a >= 0x1p64 ? UINT64_MAX : (uint64_t)a; }

// `libm` is the suffix of the C library's functions that are precise enough for `T`.
#define CHECK(name, T, suffix, libm, least_normal)                                                          \
  do {                                                                                                      \
    T compute_##suffix(int, T, T, __int128);                                                                \
    void inspect_##suffix(T, T, struct Facts *);                                                            \
    int wrong = 0;                                                                                          \
    for (int pair = 0; pair < COUNT * COUNT; pair++) {                                                      \
      T a = values[pair / COUNT], b = values[pair % COUNT];                                                 \
      __int128 n = (__int128)((unsigned __int128)-0x123456789abcdef1 * pair << 64 | pair) >> pair % 128;    \
      T wanted[] = {a + b, a - b, a * b, a / b, fmod##libm(a, b), -a, sqrt##libm(a), floor##libm(a),        \
                    copysign##libm(a, b), ldexp##libm(a, -3), maximum(a, b), (int64_t)n, (uint64_t)n, n};   \
      for (int op = 0; op < 14; op++) wrong += !same(compute_##suffix(op, a, b, n), wanted[op]);            \
      struct Facts is;                                                                                      \
      inspect_##suffix(a, b, &is);                                                                          \
      wrong += is.oeq != (a == b) || is.one != (a < b || a > b) || is.olt != (a < b) || is.oge != (a >= b); \
      wrong += is.ugt == (a <= b) || is.ule == (a > b) || is.uno != (a != a || b != b);                     \
      wrong += is.normal != (fabsf128(a) >= least_normal && fabsf128(a) < INFINITY);                        \
      wrong += is.integer != saturated(a) || is.natural != saturated_unsigned(a);                           \
      wrong += !same(is.rounded, (double)a);                                                                \
    }                                                                                                       \
    printf("%s: %d wrong\n", name, wrong);                                                                  \
  } while (0)

int main(void) {
  CHECK("long double", long double, f80, l, 0x1p-16382L);
  CHECK("fp128", _Float128, f128, f128, 0x1p-16382L);
  CHECK("half", _Float16, f16, f, 0x1p-14);
}
